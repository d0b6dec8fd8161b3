"""What a command starts from: a context, a table or a stored lattice."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import fca

if TYPE_CHECKING:
    from fca import Context, Lattice


class Source(NamedTuple):
    context: Context
    stored: Lattice | None

    def support(self, asked: str | None = None) -> str:
        """A stored iceberg keeps its minimum support unless another is asked for."""
        kept = 0 if self.stored is None else self.stored.min_support
        return str(kept) if asked is None else asked


def is_stored_lattice(path: Path) -> bool:
    return path.suffix.lower() == ".lattice"


def read_source(path: Path, reading: dict[str, Any]) -> Source:
    if is_stored_lattice(path):
        stored = fca.Lattice.open(path)
        return Source(stored.context, stored)
    return Source(fca.Context.read(path, **reading), None)


def read_context(path: Path, reading: dict[str, Any]) -> Context:
    return read_source(path, reading).context
