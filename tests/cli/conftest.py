import pytest

from builders.schema import pack
from builders.text import build
from support.small_models import INVALID, STALE, VALID


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in ("valid", VALID), ("stale", STALE), ("invalid", INVALID):
        (tmp_path / f"{name}.tflite").write_bytes(pack(build(text)))
    monkeypatch.chdir(tmp_path)
    return tmp_path
