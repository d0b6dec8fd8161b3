"""Line diagrams of lattices."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from fca.errors import InputError, LimitError
from fca.files import StrPath, write_text

if TYPE_CHECKING:
    from fca.lattice import Lattice

_LIMITS = {".svg": 1000, ".dot": 1000}


def check_suffix(path: StrPath) -> None:
    """Refuse a file name that names no diagram format."""
    if Path(path).suffix.lower() not in _LIMITS:
        raise InputError(f"{path}: name a diagram format by its suffix: {', '.join(_LIMITS)}.")


def max_concepts(path: StrPath) -> int | None:
    """The most concepts that the file's format takes."""
    check_suffix(path)
    return _LIMITS[Path(path).suffix.lower()]


def export(lattice: Lattice, path: StrPath) -> None:
    """Write the lattice in the format that the file's suffix names."""
    from fca.drawing.plain import dot, svg

    limit = max_concepts(path)
    if limit is not None and len(lattice) > limit:
        raise LimitError(f"{path}: a drawing takes {limit:,} concepts; raise --min-support.")
    write_text(path, (svg if Path(path).suffix.lower() == ".svg" else dot)(lattice))
