"""Context files, one module per format. Only the module that a file needs is imported."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from fca.errors import InputError
from fca.files import StrPath, write_text

if TYPE_CHECKING:
    from fca.context import Context
    from fca.formats.parsed import Parsed

_SUFFIXES = {".cxt": "cxt", ".ctx": "cxt", ".dat": "fimi"}


def read(path: StrPath) -> Parsed:
    return _module(Path(path)).read(Path(path))


def write(context: Context, path: StrPath) -> None:
    write_text(path, _module(Path(path)).render(context))


def _module(path: Path) -> ModuleType:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path} has no known suffix; use one of {', '.join(_SUFFIXES)}.")
    return import_module(f"fca.formats.{_SUFFIXES[path.suffix.lower()]}")
