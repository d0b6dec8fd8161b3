"""Spelling many rows of sets and numbers at once."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fca import families
from fca.incidence import Bytes, Incidence, Offsets, offsets
from fca.kernels import spelling as kernels


class Pool(NamedTuple):
    """Texts end to end, as UTF-8."""

    data: Bytes
    starts: Offsets

    @classmethod
    def of(cls, texts: Iterable[str], ending: str = kernels.SEPARATOR) -> Self:
        encoded = [(text + ending).encode(errors="backslashreplace") for text in texts]
        sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets(sizes))


class Field(NamedTuple):
    """One set of `names` for each row, written with commas between `before` and `after`."""

    names: Pool
    sets: Incidence
    before: str = ""
    after: str = ""
    if_empty: str | None = None

    @classmethod
    def of_numbers(
        cls, values: NDArray[Any], spell: Callable[[Any], str], before: str = ""
    ) -> Self:
        """Supports and their ratios repeat, so each is spelled once."""
        distinct, codes = np.unique(values, return_inverse=True)
        names = Pool.of(map(spell, distinct.tolist()))
        return cls(names, families.singletons(codes.astype(np.int32), len(distinct)), before)

    @property
    def frame(self) -> Pool:
        empty = self.before + self.after if self.if_empty is None else self.if_empty
        return Pool.of([self.before, self.after, empty], "")


def spell_rows(fields: Sequence[Field], ending: str = "") -> str:
    """Row after row, each made of its part of every field.

    >>> sets = Field(Pool.of("ab"), Incidence([0, 2, 2], [0, 1], 2), "{", "}", "none")
    >>> spell_rows([sets, Field.of_numbers(np.array([7, 0]), str, " has ")], ". ")
    '{a, b} has 7. none has 0. '
    """
    rows = len(fields[0].sets)
    fields = [*fields, Field(Pool.of([]), Incidence(np.zeros(rows + 1), [], 0), ending)]
    lengths = np.zeros(rows, np.int64)
    for field in fields:
        lists = field.sets.starts, field.sets.items
        kernels.add_lengths(field.names.starts, *lists, field.frame.starts, lengths)
    cursors = offsets(lengths)
    page = np.empty(cursors[-1], np.uint8)
    for field in fields:
        lists = field.sets.starts, field.sets.items
        kernels.write_field(*field.names, *lists, *field.frame, cursors[:-1], page)
    return str(page.data, "utf-8")
