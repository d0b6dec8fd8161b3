"""The scales of Ganter and Wille's Formal Concept Analysis (1999), section 1.3, and bins.

Each scale orders its attributes so that those of any one value are consecutive. A scaled column
is then just a first attribute and a count for each row. A column of lists takes one such run for
each of their places.
"""

import logging
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fca.cells import MISSING, MISSING_NUMBER, as_crosses, category, cell_text, is_mark
from fca.errors import InputError
from fca.formats.text import shown
from fca.listing.set_table import plain
from fca.scaling.cuts import ISO_DATE, date_cuts, dates, day, even_cuts, finite
from fca.scaling.lists import items, list_runs
from fca.scaling.runs import Runs
from fca.table import Column, Numbers

KINDS = (
    "cross",
    "nominal",
    "dichotomic",
    "multiple",
    "ordinal",
    "interordinal",
    "binned",
    "ignored",
)
DEFAULT_BINS = 4
MAX_BINS = 10_000
_SHOWN_VALUES = 6


@dataclass(frozen=True)
class Scale:
    """How one column becomes attributes.

    `values` are the categories, the thresholds in ascending order, or the cuts between bins.
    Left out, they are taken from the table: all that occur, or the cuts for `bins` equally full
    bins. An ordinal scale gives `>=` attributes, or `<=` ones if `descending`. `missing` lists
    further spellings of a missing value, which has no attribute unless `mark_missing` is set.
    The cells under a multiple scale list values with a `separator` between, by default a comma.
    """

    kind: str
    values: Sequence[str] | Sequence[float] | None = None
    bins: int | None = None
    descending: bool = False
    missing: Sequence[str | float] = ()
    mark_missing: bool = False
    separator: str = ","

    def __post_init__(self) -> None:
        for field in ("values", "missing"):
            if isinstance(given := getattr(self, field), np.ndarray | range | list | tuple):
                object.__setattr__(self, field, tuple(map(_unboxed, given)))
        if problem := self._problem():
            raise InputError(problem)

    def _problem(self) -> str | None:
        if self.kind not in KINDS:
            return f"There is no scale {shown(self.kind)}; choose from {', '.join(KINDS)}."
        if not (isinstance(self.descending, bool) and isinstance(self.mark_missing, bool)):
            return "Give descending and mark_missing as true or false."
        if not isinstance(self.missing, tuple) or not all(
            isinstance(value, str | int | float) for value in self.missing
        ):
            return "Give missing as a list of values."
        if not (isinstance(self.separator, str) and self.separator):
            return "Give the separator as a text in quotation marks."
        if self.separator != "," and self.kind != "multiple":
            return "Only a multiple scale has a separator; leave that out."
        if self.descending and self.kind != "ordinal":
            return "Only an ordinal scale can be descending; leave that out."
        if self.bins is not None:
            if self.kind not in ("binned", "ordinal", "interordinal") or self.values is not None:
                return "Give bins only to a binned, ordinal or interordinal scale without values."
            if type(self.bins) is not int or not 2 <= self.bins <= MAX_BINS:
                return f"Give bins as a whole number from 2 to {MAX_BINS:,}."
        return None if self.values is None else self._problem_of(self.values)

    def _problem_of(self, values: Sequence[Any]) -> str | None:
        if self.kind in ("cross", "ignored"):
            return f"The scale {self.kind!r} has no values; leave them out."
        if not isinstance(values, tuple) or not (
            all(isinstance(value, str) for value in values) or all(map(_is_number, values))
        ):
            return "Give values as a list of numbers, or as a list of texts in quotation marks."
        if self.kind == "multiple" and self._is_numeric:
            return "Give the values of a multiple scale in quotation marks."
        if len(set(values)) < len(values):
            return "A value is listed twice; remove one."
        if self.kind == "dichotomic" and len(values) != 2:
            return f"A dichotomic scale has 2 values, not {len(values)}; make it nominal."
        if self.kind == "binned" and not (self._is_numeric or self._is_dated):
            return "Give a binned scale the numbers between its bins, or ascending ISO dates."
        if self._is_numeric and self._is_ordered and list(values) != sorted(values):
            return "List the values in ascending order."
        return None

    @property
    def _is_numeric(self) -> bool:
        return bool(self.values and not isinstance(self.values[0], str))

    @property
    def _is_dated(self) -> bool:
        texts = list(map(str, self.values or ()))
        are_days = all(ISO_DATE.fullmatch(text) and text == day(text) for text in texts)
        return self._is_ordered and bool(texts) and are_days and texts == sorted(texts)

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
        is_cut = self.kind == "binned" or self.bins
        if self._is_ordered and not column.is_numeric:
            if not (days := dates(column)):
                raise InputError(
                    f"{column.source.name} has more than numbers or ISO dates in column "
                    f"{shown(column.name)}; correct it, or list its values from least to greatest "
                    "in an ordinal scale."
                )
            values = date_cuts(days, self.bins or DEFAULT_BINS) if is_cut else sorted(set(days))
        elif is_cut:
            values = even_cuts(column.numbers(), self.bins or DEFAULT_BINS)
        elif self.kind == "multiple":
            listed = {item for cell in column.levels.values for item in items(cell, self.separator)}
            values = sorted(listed.difference(map(cell_text, self.missing)))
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

    def apply(self, column: Column) -> list[Runs]:
        """Scale `column`; the scale must be fitted."""
        return self._list_runs(column) if self.kind == "multiple" else [self._run(column)]

    def _list_runs(self, column: Column) -> list[Runs]:
        values, codes = column.levels
        places = {category(str(value)): place for place, value in enumerate(self.values or ())}
        missing = set(map(cell_text, self.missing))
        lists = [items(cell, self.separator) - missing for cell in values]
        _report_unlisted(column, np.array([not own <= places.keys() for own in lists], bool)[codes])
        attributes = [f"{column.name}={value}" for value in self.values or ()]
        blank = [len(attributes)] * self.mark_missing
        attributes += [f"{column.name} missing"] * self.mark_missing
        chosen = [sorted(places[i] for i in own if i in places) if own else blank for own in lists]
        return list_runs(column, attributes, chosen)

    def _run(self, column: Column) -> Runs:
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
        if self._is_dated:  # a date between two of the scale's lies halfway between their ranks
            days = list(map(str, self.values or ()))
            listed = {
                text: (bisect_left(days, day(text)) + bisect_right(days, day(text)) - 1) / 2
                for text in filter(ISO_DATE.fullmatch, values)
            } | listed
        ranks = np.array(
            [listed.get(category(v), np.nan if v.lower() in MISSING else -1) for v in values]
        )
        if self._is_ordered and (ranks == -1).any():
            remedy = "write it as YYYY-MM-DD" if self._is_dated else "add it to the values"
            raise column.level_error(
                int(np.argmax(ranks == -1)), f"has no place in its scale; {remedy}"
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


def _unboxed(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    return day(value.isoformat()) if isinstance(value, date) else value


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
