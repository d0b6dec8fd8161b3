"""Choosing a scale for each column, and the column that names the objects."""

import re
from typing import Literal

import numpy as np

from fca.cells import MISSING_NUMBER, as_crosses, decimal_marks
from fca.scaling.scales import DEFAULT_BINS, Scale, categories, even_cuts, finite
from fca.table import Column, Table

NameColumn = str | Literal[False] | None
"""The column that names the objects: its name, False for none, or None to have it found."""

MAX_STEPS = 7
MAX_UNIQUE_TEXTS = 50

_NAME_HEADER = re.compile(r"(?i)|#|(.*[ _])?(id|name|object|title)s?|no\.?|nr\.?|index")
_SAMPLE = 1000


def choose_scale(column: Column) -> Scale:
    if column.crosses is not None:
        return Scale("cross")
    if column.is_numeric:
        numbers = column.numbers()
        few = len(np.unique(finite(numbers[:_SAMPLE]))) <= MAX_STEPS
        if few and len(steps := np.unique(finite(numbers)).tolist()) <= MAX_STEPS:
            return Scale({1: "nominal", 2: "dichotomic"}.get(len(steps), "ordinal"), steps)
        return Scale("binned", even_cuts(numbers, DEFAULT_BINS))
    filled = [value for value in column.levels.values if value.lower() not in MISSING_NUMBER]
    if len(filled) < len(column.levels.values) and len(filled) <= 2 and as_crosses(filled):
        return Scale("cross")
    _require_no_slip(column, filled)
    if len(filled) > max(MAX_UNIQUE_TEXTS, len(column) // 2):
        return Scale("ignored")  # identifiers or free text, which rows do not share
    values = categories(column)
    return Scale("dichotomic" if len(values) == 2 else "nominal", values)


def _require_no_slip(column: Column, values: list[str]) -> None:
    """A column of nearly all numbers has a typing error, and is not a set of categories."""
    sample = values[:_SAMPLE]
    others = [value for value in sample if not decimal_marks(value)]
    if not others or (len(sample) > MAX_STEPS and len(others) <= max(1, len(sample) // 10)):
        if not any(map(str.isdigit, others)):  # codes, of which some start with 0
            column.numbers()


def name_column(table: Table, names: NameColumn) -> Column | None:
    """The column that `names` asks for, or else the first if it seems to name the rows."""
    if names is not None:
        return None if names is False else table[names]
    if table.index is not None or len(table.columns) < 2:
        return None
    first, *others = table.columns
    if not first.name:
        return first
    cells = first.cells(_SAMPLE)
    distinct = len(set(cells))
    cross_table = all(column.crosses is not None for column in others)
    if _NAME_HEADER.fullmatch(first.name) and (cross_table or 2 * distinct > len(cells)):
        return first
    if first.crosses is not None or 5 * distinct < 4 * len(cells):
        return None
    if first.is_numeric:
        if not all(map(str.isdigit, cells)):
            return None
        counting = cells == [str(int(cells[0]) + row) for row in range(len(cells))]
        return first if counting or (cross_table and distinct == len(cells)) else None
    return first
