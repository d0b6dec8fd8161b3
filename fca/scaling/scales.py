"""The scales of Ganter and Wille's Formal Concept Analysis (1999), section 1.3, and bins.

Each scale orders its attributes so that those of any one value are consecutive. A scaled column
is then just a first attribute and a count for each row.
"""

import logging
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fca.cells import MISSING, MISSING_NUMBER, as_crosses, category, cell_text, is_mark
from fca.errors import InputError
from fca.formats.text import shown
from fca.set_table import plain
from fca.table import Column, Numbers

KINDS = ("cross", "nominal", "dichotomic", "ordinal", "interordinal", "binned", "ignored")
DEFAULT_BINS = 4
_MAX_BINS = 10_000
_SHOWN_VALUES = 6


class Runs(NamedTuple):
    """Row `i` has `counts[i]` consecutive attributes, from `firsts[i]` on."""

    attributes: list[str]
    firsts: NDArray[np.int32]
    counts: NDArray[np.int32]


@dataclass(frozen=True)
class Scale:
    """How one column becomes attributes.

    `values` are the categories, the thresholds in ascending order, or the cuts between bins.
    Left out, they are taken from the table: all that occur, or the cuts for `bins` equally full
    bins. An ordinal scale gives `>=` attributes, or `<=` ones if `descending`. `missing` lists
    further spellings of a missing value, which has no attribute unless `mark_missing` is set.
    """

    kind: str
    values: Sequence[str] | Sequence[float] | None = None
    bins: int | None = None
    descending: bool = False
    missing: Sequence[str | float] = ()
    mark_missing: bool = False

    def __post_init__(self) -> None:
        for field in ("values", "missing"):
            if isinstance(given := getattr(self, field), np.ndarray | range | list | tuple):
                unboxed = tuple(v.item() if isinstance(v, np.generic) else v for v in given)
                object.__setattr__(self, field, unboxed)
        if problem := self._problem():
            raise InputError(problem)

    def _problem(self) -> str | None:
        if self.kind not in KINDS:
            return f"There is no scale {shown(self.kind)}; choose from {', '.join(KINDS)}."
        if not (isinstance(self.descending, bool) and isinstance(self.mark_missing, bool)):
            return "Give descending and mark_missing as true or false."
        if not isinstance(self.missing, tuple):
            return "Give missing as a list of values."
        if self.descending and self.kind != "ordinal":
            return "Only an ordinal scale can be descending; leave that out."
        if self.bins is not None:
            if self.kind not in ("binned", "ordinal", "interordinal") or self.values is not None:
                return "Give bins only to a binned, ordinal or interordinal scale without values."
            if type(self.bins) is not int or not 2 <= self.bins <= _MAX_BINS:
                return f"Give bins as a whole number from 2 to {_MAX_BINS:,}."
        return None if self.values is None else self._problem_of(self.values)

    def _problem_of(self, values: Sequence[Any]) -> str | None:
        if self.kind in ("cross", "ignored"):
            return f"The scale {self.kind!r} has no values; leave them out."
        if not isinstance(values, tuple) or not (
            all(isinstance(value, str) for value in values) or all(map(_is_number, values))
        ):
            return "Give values as a list of numbers, or as a list of texts in quotation marks."
        if len(set(values)) < len(values):
            return "A value is listed twice; remove one."
        if self.kind == "dichotomic" and len(values) != 2:
            return f"A dichotomic scale has 2 values, not {len(values)}; make it nominal."
        if self.kind == "binned" and not (values and self._is_numeric):
            return "Give a binned scale the numbers between its bins as values."
        if self._is_numeric and self._is_ordered and list(values) != sorted(values):
            return "List the values in ascending order."
        return None

    @property
    def _is_numeric(self) -> bool:
        return bool(self.values and not isinstance(self.values[0], str))

    @property
    def _is_ordered(self) -> bool:
        return self.kind in ("ordinal", "interordinal", "binned")

    def __str__(self) -> str:
        values = [plain(cell_text(value)) for value in self.values or ()]
        if len(values) > _SHOWN_VALUES:
            values[_SHOWN_VALUES - 1 :] = [f"and {len(values) - _SHOWN_VALUES + 1:,} more"]
        listed = ("cut at " if self.kind == "binned" else "") + ", ".join(values)
        missing = "".join(f", {plain(cell_text(value))} is missing" for value in self.missing)
        return (f"{self.kind} ({listed})" if values else self.kind) + missing

    def fitted(self, column: Column) -> Self:
        """The scale with its values, taken from `column` if it has none."""
        if self.values is not None or self.kind in ("cross", "ignored"):
            return self
        if column.order and self.kind in ("ordinal", "interordinal") and not self.bins:
            return replace(self, values=column.order)
        column = self._cleared(column)
        values: list[Any]
        if self._is_ordered and not column.is_numeric:
            raise InputError(
                f"{column.source.name} has more than numbers in column {shown(column.name)}; "
                "correct it, or list its values from least to greatest in an ordinal scale."
            )
        if self.kind == "binned" or self.bins:
            values = even_cuts(column.numbers(), self.bins or DEFAULT_BINS)
        elif column.is_numeric:
            values = np.unique(finite(column.numbers())).tolist()
        else:
            values = categories(column)
        try:
            return replace(self, values=values, bins=None)
        except InputError as error:
            raise InputError(
                f"{column.source.name}, column {shown(column.name)}: {error}"
            ) from None

    def apply(self, column: Column) -> Runs:
        """Scale `column`; the scale must be fitted."""
        if self.kind == "cross" or self._is_numeric:
            column = self._cleared(column)
        rows: slice | NDArray[np.int32] = slice(None)
        if self.kind == "cross":
            attributes, firsts = [column.name], np.zeros(len(column), np.int32)
            counts, missing = _crosses(column, self.mark_missing)
        else:
            if self._is_numeric:
                positions, steps = self._number_positions(column)
            else:  # each distinct text is scaled once
                positions, steps = self._text_positions(column)
                rows = column.levels.codes
            missing = np.isnan(positions)
            below = np.searchsorted(steps, positions, "left")
            reached = np.searchsorted(steps, positions, "right")
            attributes, firsts, counts = self._runs(column.name, below, reached)
            if not self._is_ordered:
                _report_unlisted(column, ((counts == 0) & ~missing)[rows])
        counts = np.where(missing, self.mark_missing, counts).astype(np.int32)[rows]
        firsts = np.where(missing, len(attributes), firsts).astype(np.int32)[rows]
        return Runs(attributes + [f"{column.name} missing"] * self.mark_missing, firsts, counts)

    def _cleared(self, column: Column) -> Column:
        return column.without(list(map(cell_text, self.missing))) if self.missing else column

    def _number_positions(self, column: Column) -> tuple[Numbers, Numbers]:
        """Each row, NaN if it is missing, and the scale's values, on one ascending axis."""
        steps, numbers = np.array(self.values, np.float64), column.numbers()
        if self._is_ordered:
            return numbers, steps
        order = np.argsort(steps)
        places = order[np.searchsorted(steps[order], numbers).clip(max=len(steps) - 1)]
        ranks = np.where(steps[places] == numbers, places, -1.0)
        return np.where(np.isnan(numbers), np.nan, ranks), np.arange(len(steps), dtype=float)

    def _text_positions(self, column: Column) -> tuple[Numbers, Numbers]:
        """The same for each distinct text."""
        listed: dict[str, float] = {
            category(str(value)): rank for rank, value in enumerate(self.values or ())
        }
        listed |= {category(cell_text(value)): np.nan for value in self.missing}
        values = column.levels.values
        ranks = np.array(
            [listed.get(category(v), np.nan if v.lower() in MISSING else -1) for v in values]
        )
        if self._is_ordered and (ranks == -1).any():
            raise column.level_error(
                int(np.argmax(ranks == -1)), "has no place in its scale; add it to the values"
            )
        return ranks.astype(float), np.arange(len(self.values or ()), dtype=float)

    def _runs(self, name: str, below: NDArray[Any], reached: NDArray[Any]) -> Runs:
        """`below` counts the scale's values under each row's, and `reached` those up to it."""
        values = [cell_text(value) for value in self.values or ()]
        at_most = [f"{name}<={value}" for value in values]
        at_least = [f"{name}>={value}" for value in values]
        match self.kind:
            case "ordinal" if self.descending:
                return Runs(at_most, below, len(values) - below)
            case "ordinal":
                return Runs(at_least, np.zeros_like(reached), reached)
            case "interordinal":
                return Runs(at_most + at_least, below, len(values) - below + reached)
            case "binned":
                between = [f"{low}<={name}<{high}" for low, high in pairwise(values)]
                bins = [f"{name}<{values[0]}", *between, at_least[-1]]
                return Runs(bins, reached, np.ones_like(reached))
            case _:
                return Runs([f"{name}={value}" for value in values], below, reached - below)


def categories(column: Column) -> list[str]:
    """The texts in `column`, sorted so that the order of its rows does not matter."""
    return sorted(
        {category(value) for value in column.levels.values if value.lower() not in MISSING}
    )


def finite(numbers: Numbers) -> Numbers:
    return numbers[np.isfinite(numbers)]


def even_cuts(numbers: Numbers, bins: int) -> list[float]:
    """Round numbers that cut `numbers` into at most `bins` bins, about equally full."""
    ordered = np.sort(finite(numbers))
    if not len(ordered) or ordered[0] == ordered[-1]:
        return ordered[:1].tolist()
    cuts = set()
    slack = len(ordered) // (10 * bins)  # the rows that may change bins, for a rounder cut
    second = np.searchsorted(ordered, ordered[0], "right")  # no cut may leave the first bin empty
    for part in range(1, bins):
        middle = max(part * len(ordered) // bins, second)
        start = np.searchsorted(ordered, ordered[max(middle - slack, second)])
        cuts.add(_roundest(ordered[start - 1], ordered[min(middle + slack, len(ordered) - 1)]))
    return sorted(cuts)


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and at most `high`."""
    middle = float(low / 2 + high / 2)
    coarsest = -math.floor(math.log10(max(abs(low), abs(high)))) - 1
    for digits in range(coarsest, coarsest + 17):
        for number in (middle, float(high)):
            with suppress(OverflowError):
                if low < round(number, digits) <= high:
                    return round(number, digits) + 0.0
    return float(high)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e308


def _crosses(column: Column, find_missing: bool) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Which rows have a cross, and which have no value."""
    if column.crosses is not None and not find_missing:
        return column.crosses, np.zeros(len(column), bool)
    values, codes = column.levels
    missing = [value.lower() in MISSING_NUMBER - {"-", "–", "."} for value in values]
    marks = ["" if absent else value for value, absent in zip(values, missing, strict=True)]
    crosses = as_crosses(marks)
    if crosses is None:
        odd = next((level for level, mark in enumerate(marks) if not is_mark(mark)), len(marks) - 1)
        raise column.level_error(odd, "is neither yes nor no; correct it, or choose another scale")
    return np.array(crosses, bool)[codes], np.array(missing, bool)[codes]


def _report_unlisted(column: Column, unlisted: NDArray[np.bool_]) -> None:
    if unlisted.any():
        problem = f"is not in its scale, so has no attribute ({unlisted.sum():,} such cells in all)"
        logging.getLogger("fca").warning("%s", column.error(int(unlisted.argmax()), problem))
