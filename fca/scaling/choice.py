"""Choosing a scale for each column, and the column that names the objects."""

import logging
import re
from collections.abc import Iterable
from typing import Literal
from unicodedata import normalize

import numpy as np

from fca.cells import MISSING_NUMBER, as_crosses, decimal_marks
from fca.formats.text import shown
from fca.scaling.scales import DEFAULT_BINS, Scale, categories, even_cuts, finite
from fca.table import Column, Table

NameColumn = str | Literal[False] | None
"""The column that names the objects: its name, False for none, or None to have it found."""

MAX_STEPS = 7
MAX_UNIQUE_TEXTS = 20

_NAME_HEADER = re.compile(r"(?i)#|(.*[ _])?(id|name|object|title)s?|no\.?|nr\.?|index")
_SAMPLE = 1000

_log = logging.getLogger("fca")


def choose_scale(column: Column) -> Scale:
    if column.crosses is not None or _holds_answers(column):
        return Scale("cross")
    if column.is_numeric:
        numbers = column.numbers()
        few = len(np.unique(finite(numbers[:_SAMPLE]))) <= MAX_STEPS
        if few and len(steps := np.unique(finite(numbers)).tolist()) <= MAX_STEPS:
            return Scale({1: "nominal", 2: "dichotomic"}.get(len(steps), "ordinal"), steps)
        return Scale("binned", even_cuts(numbers, DEFAULT_BINS))
    filled = [value for value in column.levels.values if value.lower() not in MISSING_NUMBER]
    _require_no_slip(column, filled)
    if len(filled) > max(MAX_UNIQUE_TEXTS, len(column) // 2):
        return Scale("ignored")  # identifiers or free text, which rows do not share
    values = categories(column)
    _report_look_alikes(column, values)
    return Scale("dichotomic" if len(values) == 2 else "nominal", values)


def _holds_answers(column: Column) -> bool:
    """Whether the column holds yes and no, besides missing values."""

    def answered(values: Iterable[str]) -> list[str]:
        return [value for value in values if value.lower() not in MISSING_NUMBER]

    if as_crosses(answered(set(column.cells(_SAMPLE)))) is None:
        return False
    return bool(as_crosses(answered(column.levels.values)))


def _require_no_slip(column: Column, values: list[str]) -> None:
    """A column of nearly all numbers has a typing error, and is not a set of categories."""
    sample = values[:_SAMPLE]
    others = sum(not decimal_marks(value) for value in sample)
    codes = any(re.match("0[0-9]", value) for value in sample)
    tolerated = max(1, len(sample) // 10) if len(sample) > MAX_STEPS else 0
    if others <= tolerated and not codes:
        column.numbers()


def _report_look_alikes(column: Column, values: list[str]) -> None:
    """`Blue` and `blue` may be a slip, but `Aa` and `aa` are two genotypes."""
    seen: dict[str, str] = {}
    for value in values:
        other = seen.setdefault(normalize("NFKC", value).casefold().rstrip("."), value)
        if other != value:
            _log.warning(
                "%s: %s and %s count as two values in column %s; respell one if they are the same.",
                column.source.name,
                *map(shown, (other, value, column.name)),
            )
            return


def name_column(table: Table, names: NameColumn) -> Column | None:
    """The column that `names` asks for, or else the one that seems to name the rows."""
    if names is not None:
        return None if names is False else table[names]
    if table.index is not None or len(table.columns) < 2:
        return None
    first, *others = table.columns
    if not first.name or _names_rows(first, all(c.crosses is not None for c in others)):
        return first
    titled = (c for c in others if _NAME_HEADER.fullmatch(c.name) and c.crosses is None)
    return next((column for column in titled if _distinct_share(column) == 1), None)


def _names_rows(first: Column, of_cross_table: bool) -> bool:
    share = _distinct_share(first)
    if _NAME_HEADER.fullmatch(first.name) and share > 0.5:
        return True
    if of_cross_table and first.name.lower() in ("name", "object", "id"):
        return True
    if first.crosses is not None or share < 0.8:
        return False
    if not first.is_numeric:
        return True
    cells = first.cells(_SAMPLE)
    if not all(map(str.isdecimal, cells)):
        return False
    counting = cells == [str(int(cells[0]) + row) for row in range(len(cells))]
    return counting or (of_cross_table and share == 1)


def _distinct_share(column: Column) -> float:
    cells = column.cells(_SAMPLE)
    return len(set(cells) - {""}) / len(cells)
