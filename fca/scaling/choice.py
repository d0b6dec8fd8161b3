"""Choosing a scale for each column, and the column that names the objects."""

import logging
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal
from unicodedata import normalize

import numpy as np

from fca.cells import MISSING_NUMBER, as_crosses, decimal_marks
from fca.formats.text import shown
from fca.scaling.cuts import even_cuts, finite
from fca.scaling.lists import list_separator
from fca.scaling.scales import DEFAULT_BINS, Scale, categories
from fca.table import Column, Table

NameColumn = str | Literal[False] | None
"""The column that names the objects: its name, False for none, or None to have it found."""

MAX_STEPS = 7
MAX_UNIQUE_TEXTS = 20

_KEY = r"(?i:(.*[ _.])?id)|.*[a-z]I[dD]"
_IDENTIFIER = rf"{_KEY}|(?i:|#|name|no\.?|nr\.?|index|unnamed: 0)"
_NAME_HEADER = re.compile(rf"{_IDENTIFIER}|(?i:(.*[ _])?(id|name|object|title)s?)")
_CODE = re.compile("[A-Z]{2,5}")
_SAMPLE = 1000
_FEWEST_TO_TELL = 10
_LONGEST_LABEL = 60

_log = logging.getLogger("fca")


def choose_scale(column: Column) -> Scale:
    if column.crosses is not None or _holds_answers(column):
        return Scale("cross")
    if column.order:
        return Scale("ordinal", column.order)
    if re.fullmatch(_IDENTIFIER, column.name) and len(column) > 1 and _identifies(column):
        return Scale("ignored")
    if (
        column.is_numeric
        and re.fullmatch(_KEY, column.name)
        and not (column.numbers() % 1 > 0).any()
    ):
        keys = np.unique(finite(column.numbers())).tolist()  # their size means nothing
        return Scale("nominal", keys) if len(keys) <= MAX_UNIQUE_TEXTS else Scale("ignored")
    if column.is_numeric:
        numbers = column.numbers()
        few = len(np.unique(finite(numbers[:_SAMPLE]))) <= MAX_STEPS
        if few and len(steps := np.unique(finite(numbers)).tolist()) <= MAX_STEPS:
            return Scale({1: "nominal", 2: "dichotomic"}.get(len(steps), "ordinal"), steps)
        return Scale("binned", even_cuts(numbers, DEFAULT_BINS))
    filled = [value for value in column.levels.values if value.lower() not in MISSING_NUMBER]
    _require_no_slip(column, filled)
    if separator := list_separator(filled):
        return Scale("multiple", separator=separator).fitted(column)
    if _is_free_text(column, filled):
        return Scale("ignored")
    values = categories(column)
    _report_look_alikes(column, values)
    return _unordered(values)


def with_na_settled(scale: Scale, column: Column, table: Table) -> Scale:
    """NA among categories is R's missing value, but beside EU or APAC it is a place."""
    if "NA" not in (scale.values or ()) or column.order:
        return scale
    others = [str(value) for value in scale.values or () if value != "NA"]
    if table.source.has_bare_na or (table.na_is_missing and not any(map(_CODE.fullmatch, others))):
        kind = scale.kind if scale.kind == "multiple" else _unordered(others).kind
        return replace(scale, kind=kind, values=others, missing=["NA"])
    _log.warning(
        "%s: NA counts as a value in column %s; if it means missing, clear those cells, or give "
        'its scale missing = ["NA"].',
        column.source.name,
        shown(column.name),
    )
    return scale


def _is_free_text(column: Column, filled: list[str]) -> bool:
    """Whether the column holds identifiers or remarks, which rows do not share."""
    values, codes = column.levels
    rows = np.array([value.lower() not in MISSING_NUMBER for value in values], bool)[codes].sum()
    return bool(len(filled) > max(MAX_UNIQUE_TEXTS, rows // 2))


def _unordered(values: list[str]) -> Scale:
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
    if len(table.columns) < 2 or not (table.index is None or isinstance(table.index, range)):
        return None
    first, *others = table.columns
    titled = [c for c in table.columns if _NAME_HEADER.fullmatch(c.name) and _identifies(c)]
    worded = next((column for column in titled if not column.is_numeric), None)
    if table.index is None and (
        not first.name or _names_rows(first, all(c.crosses is not None for c in others))
    ):
        # Names say more than a row's number, such as the one that pandas and R put first.
        numbering = first.is_numeric and _NAME_HEADER.fullmatch(first.name)
        return worded if numbering and worded and len(worded.levels.values) == len(table) else first
    return worded or next(iter(titled), None) or _only_distinct_texts(table)


def _only_distinct_texts(table: Table) -> Column | None:
    """The one column in which every row has a text of its own, if that cannot be chance."""
    if len(table) < _FEWEST_TO_TELL:
        return None
    found = [c for c in table.columns if _identifies(c) and not c.is_numeric]
    is_label = len(found) == 1 and max(map(len, found[0].cells(_SAMPLE))) <= _LONGEST_LABEL
    return found[0] if is_label else None


def _identifies(column: Column) -> bool:
    """Whether each row has a text or whole number of its own."""
    if column.crosses is not None or _distinct_share(column) < 1 or "" in column:
        return False
    return not column.is_numeric or all(map(str.isdecimal, column.cells(_SAMPLE)))


def _names_rows(first: Column, of_cross_table: bool) -> bool:
    share = _distinct_share(first)
    if _NAME_HEADER.fullmatch(first.name) and share > 0.5:
        return True
    if of_cross_table and first.name.lower() in ("name", "object", "id"):
        return True
    if first.crosses is not None or share < (0.8 if of_cross_table else 0.9):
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
