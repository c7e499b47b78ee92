"""The calls that only read a model."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from ._arguments import Names, PathLike, c_name, c_path, each
from ._errors import ModelError, OptionError
from ._library import library, pointers
from ._listing import open_listing
from ._objects import (
    Model,
    ModelSource,
    capture,
    check_model,
    described,
    open_graph,
    open_model,
    open_report,
    owned,
    printed,
)
from ._options import InputShapes, Size, make_options, refuse_misused_sizes, target_names
from ._reports import Needs, Report


def check(
    model: ModelSource,
    target: str | None = None,
    *,
    strict: bool = False,
    lenient: bool = False,
    no_delegates: bool = False,
    ignore: Names = (),
    accept: Names = (),
    resolver: PathLike | Iterable[PathLike] = (),
    arena_size: int | None = None,
    pointer_bits: int | None = None,
    npu: str | None = None,
    tosa_profile: Names = (),
    tosa_extension: Names = (),
    tosa_level: str | None = None,
    input_shape: InputShapes | None = None,
    size: Mapping[str, Size] | None = None,
    **sizes: Size,
) -> Report:
    """Checks a model for a target, such as "tflm" or "ort@1.17", or else for its format's default.

    The options are those of the command. A file that is missing or damaged raises nothing: the
    report gives the cause.

    Any other keyword sets a dynamic size, as in `seq=128` or `seq=range(1, 513)`. `size` does so
    for any name, and `input_shape` maps inputs to shapes, or is the only input's shape.
    """
    with (
        make_options(
            target,
            strict=strict,
            lenient=lenient,
            no_delegates=no_delegates,
            ignore=ignore,
            accept=accept,
            resolver=resolver,
            arena_size=arena_size,
            pointer_bits=pointer_bits,
            npu=npu,
            tosa_profile=tosa_profile,
            tosa_extension=tosa_extension,
            tosa_level=tosa_level,
            input_shape=input_shape,
            size={**(size or {}), **sizes},
        ) as options,
        open_model(model) as opened,
    ):
        return refuse_misused_sizes(check_model(opened, options))


def _suits(model: Model, target: str) -> bool:
    with make_options(target) as options:
        return bool(library.nnvet_model_suits(model.pointer, options))


def _targets_of(model: Model) -> list[str]:
    names = [name for name in target_names() if _suits(model, name)]
    if not names:
        raise ModelError(check_model(model, None))
    return names


def targets(model: ModelSource | None = None) -> list[str]:
    """The names of all targets, or of those that read a model's format, with its default first.

    Raises ModelError if no target reads it.
    """
    if model is None:
        return target_names()
    with open_model(model) as opened:
        return _targets_of(opened)


def skipped_files(folder: PathLike) -> dict[Path, str]:
    """The files in a folder that `find_models` leaves out, and what each of them is.

    Of a bundle's members, only those that may be or hold a model are among them.
    """
    with open_listing(folder) as entries:
        if not entries:
            # This raises what fits a path that is missing, forbidden or no folder.
            os.scandir(folder).close()
        return {entry.path: entry.skipped for entry in entries if entry.skipped}


def find_models(folder: PathLike) -> list[Path]:
    """The models that the command would check in a folder or a bundle, in the same order.

    Raises ModelError if there is none, so that a loop over them cannot pass by mistake.
    """
    with open_listing(folder) as entries:
        found = [entry.path for entry in entries if not entry.skipped]
    if found:
        return found
    if not os.path.isdir(folder) and library.nnvet_path_looks_like_model(c_path(folder)):
        return [Path(folder)]
    os.stat(folder)
    raise ModelError(check(folder))


def needs(
    model: ModelSource,
    *,
    input_shape: InputShapes | None = None,
    size: Mapping[str, int] | None = None,
    **sizes: int,
) -> Needs:
    """The operators, oldest release, resolver, TOSA profile and memory that a model needs.

    Sizes are given as in `check`, and turn the formulas for memory into numbers.
    """
    given = {**(size or {}), **sizes}
    with make_options(input_shape=input_shape, size=given) as options, open_graph(model) as opened:
        if given or input_shape is not None:
            refuse_misused_sizes(check_model(opened, options))
        made = library.nnvet_needs_new(opened.pointer, options)
        with owned(made, library.nnvet_needs_free) as found:
            return Needs._from_json(described(library.nnvet_needs_write, found, opened.name))


def show(model: ModelSource) -> str:
    """The model in the text form."""
    with open_graph(model) as opened:
        return printed(library.nnvet_model_write_text, opened.pointer)


def draw(
    model: ModelSource,
    target: Names = (),
    *,
    format: Literal["html", "dot"] = "html",
    strict: bool = False,
    no_delegates: bool = False,
    ignore: Names = (),
    accept: Names = (),
) -> str:
    """The model with its findings, as an offline page or as a graph for Graphviz.

    It covers every target that reads the model, unless some are given.
    """
    writers = {"html": library.nnvet_write_html, "dot": library.nnvet_write_dot}
    if format not in writers:
        raise OptionError(f"unsupported format {format!r}; use 'html' or 'dot'")
    named: list[str] = [] if target == "all" else list(each(target))
    ignored: list[str] = list(each(ignore))
    accepted: list[str] = list(each(accept))
    with open_model(model) as opened, ExitStack() as stack:
        reports = []
        for name in named or _targets_of(opened):
            with make_options(
                name, strict=strict, no_delegates=no_delegates, ignore=ignored, accept=accepted
            ) as options:
                if not library.nnvet_model_suits(opened.pointer, options):
                    raise ModelError(check_model(opened, options))
                reports.append(stack.enter_context(open_report(opened.pointer, options)))
        return printed(writers[format], pointers(reports), len(reports), opened.name)


def explain(name: str | int) -> str:
    """Explains a rule, such as "CONV_2D/bias-length", a code of the gate, or an operator."""
    text = capture(library.nnvet_write_explanation, c_name(str(name)))
    if text is None:
        raise OptionError(f"unknown rule or operator {name!r}")
    return text
