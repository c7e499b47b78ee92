"""Lists the models of folders and bundles, and opens them in turn."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ._arguments import PathLike, c_path
from ._errors import ModelError
from ._library import library, listed
from ._objects import Model, Pointer, check_model, open_model, owned


@dataclass(frozen=True)
class Listed:
    name: bytes
    skipped: str | None = None
    folder: Pointer | None = None
    index: int = 0

    @property
    def path(self) -> Path:
        return Path(os.fsdecode(self.name))

    @contextmanager
    def open(self) -> Iterator[Model]:
        if self.folder:
            pointer = library.nnvet_folder_open_model(self.folder, self.index)
        else:
            pointer = library.nnvet_model_open(self.name)
        with owned(pointer, library.nnvet_model_free):
            yield Model(pointer, self.name)


@contextmanager
def open_listing(path: PathLike) -> Iterator[list[Listed]]:
    """The list is empty unless the path is a folder with files, or a bundle with models."""
    with owned(library.nnvet_folder_open(c_path(path)), library.nnvet_folder_free) as folder:
        entries: list[Listed] = []
        for index, entry in enumerate(listed(partial(library.nnvet_folder_entry, folder))):
            reason = entry.contents.skipped
            entries.append(Listed(entry.contents.path, reason and reason.decode(), folder, index))
        yield entries


@contextmanager
def open_listings(paths: Iterable[PathLike]) -> Iterator[list[Listed]]:
    """Each file, and the models of each folder and bundle. A folder must have one."""
    with ExitStack() as stack:
        models: list[Listed] = []
        for given in paths:
            # To the library, "-" is a model with no path.
            path = "./-" if os.fspath(given) == "-" else given
            found = [each for each in stack.enter_context(open_listing(path)) if not each.skipped]
            if not found and os.path.isdir(path):
                with open_model(path) as model:
                    raise ModelError(check_model(model, None))
            models += found or [Listed(c_path(path))]
        yield models
