"""From a table's named columns to the numbers that a detector takes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal
from unicodedata import normalize

import numpy as np

from fca.cells import MISSING, MISSING_NUMBER, as_crosses, decimal_marks, is_mark
from fca.errors import InputError, LimitError
from fca.formats.text import shown
from fca.scaling.choice import choose_scale, name_column
from fca.scaling.lists import items, list_separator
from fca.table import Column, Table
from symbols.ocrf.domain import Numbers
from symbols.ocrf.identifiers import is_identifier

MAX_CATEGORIES = 200


@dataclass(frozen=True)
class Feature:
    """How one column becomes numbers."""

    name: str
    kind: Literal["number", "yes/no", "category"]
    usual: float = 0
    """What stands in for a missing number or answer."""
    categories: Sequence[str] = ()
    separator: str | None = None
    """What stands between the categories of a cell that lists several."""

    @property
    def width(self) -> int:
        """A category has one indicator per value, and one for values never seen."""
        return len(self.categories) + 1

    def encode(self, column: Column, fill_missing: bool) -> Numbers:
        if self.kind == "category":
            places = {value: place for place, value in enumerate(self.categories)}
            indicators = np.zeros((len(column.levels.values), self.width))
            for row, value in zip(indicators, column.levels.values, strict=True):
                row[[places.get(each, -1) for each in _categories(value, self.separator)]] = 1
            return indicators[column.levels.codes]
        numbers = column.numbers() if self.kind == "number" else _answers(column)
        if (missing := np.isnan(numbers)).any() and not fill_missing:
            raise column.source.error(
                int(missing.argmax()),
                f"column {shown(column.name)} has no value; fill it in, or give --fill-missing "
                "to use the column's median",
            )
        if (infinite := np.isinf(numbers)).any():
            raise column.error(int(infinite.argmax()), "is not a finite number; correct it")
        return np.where(missing, self.usual, numbers)[:, None]


def find_columns(table: Table, names: Iterable[str]) -> list[Column]:
    """The column of each name, or else the only one that differs in case, `_` or spaces."""
    alike = defaultdict(list)
    for column in table.columns:
        alike[_plain(column.name)].append(column)
    return [
        found[0] if len(found := alike[_plain(name)]) == 1 else table[name]
        for name in ([names] if isinstance(names, str) else names)
    ]


def choose_features(
    table: Table, left_out: Collection[str] = (), learn: Collection[str] = ()
) -> list[Feature]:
    """A feature for each column but those `left_out`, and those that name or describe rows.

    The columns in `learn` are features even if they seem to do so.
    """
    skipped, wanted = (find_columns(table, names) for names in (left_out, learn))
    if both := [column.name for column in wanted if column in skipped]:
        raise InputError(f"Column {shown(both[0])} cannot be both learned and left out.")
    skipped += filter(None, [name_column(table, None)])
    features = [
        _feature(table[column.name])
        for column in table.columns
        if column in wanted or (column not in skipped and _is_telling(column))
    ]
    if not features:
        raise InputError(f"{table.source.name} has no column of numbers or categories to learn.")
    # The random subspaces must not depend on the order of the columns.
    return sorted(features, key=lambda feature: _plain(feature.name))


def encode(table: Table, features: Sequence[Feature], fill_missing: bool) -> Numbers:
    columns = find_columns(table, (feature.name for feature in features))
    return np.hstack([f.encode(c, fill_missing) for f, c in zip(features, columns, strict=True)])


def _is_telling(column: Column) -> bool:
    """Whether new normal rows can be expected to hold values like these."""
    if column.is_numeric:
        return not np.isnan(column.numbers()).all() and not is_identifier(column)
    values, codes = column.levels
    is_filled = np.array([value.lower() not in MISSING_NUMBER for value in values])
    if not is_filled.any() or is_identifier(column):
        return False
    if len(set(map(_category, values)) - {""}) <= max(is_filled[codes].sum() // 2, 2):
        return True
    return bool(list_separator(values)) or _holds_answers(column)


def _feature(column: Column) -> Feature:
    if column.is_numeric:
        return Feature(column.name, "number", float(np.nanmedian(column.numbers())))
    if _holds_answers(column):
        return Feature(column.name, "yes/no", float(np.nanmedian(_answers(column))))
    values = column.levels.values
    separator = list_separator(values)
    categories = sorted({each for value in values for each in _categories(value, separator)})
    if len(categories) > MAX_CATEGORIES:
        raise LimitError(
            f"{column.source.name}: column {shown(column.name)} has {len(categories):,} different "
            f"texts, over the limit of {MAX_CATEGORIES}; leave it out with --id."
        )
    return Feature(column.name, "category", categories=categories, separator=separator)


def _holds_answers(column: Column) -> bool:
    """Whether a column of texts is yes and no. A slip among numbers is refused on the way."""
    # For plain words, `choose_scale` would warn of spellings that count as one here.
    filled = (value for value in column.levels.values if value.lower() not in MISSING_NUMBER)
    may = any(is_mark(value) or decimal_marks(value) for value in filled)
    return may and choose_scale(column).kind == "cross"


def _answers(column: Column) -> Numbers:
    """1 for yes and 0 for no. An empty cell is a no, as in a table of crosses."""
    values, codes = column.levels
    answers = np.full(len(values), np.nan)
    for level, value in enumerate(values):
        if crosses := as_crosses([value]):
            answers[level] = crosses[0]
        elif value.lower() not in MISSING_NUMBER:
            raise column.level_error(level, "is neither yes nor no; correct it")
    return answers[codes]


def _categories(text: str, separator: str | None) -> list[str]:
    return list(map(_category, (separator and items(text, separator)) or [text]))


def _category(text: str) -> str:
    return "" if text.lower() in MISSING else folded(text).rstrip(".")


def folded(text: str) -> str:
    """One spelling for texts that differ only in letter case or form."""
    return normalize("NFKC", text).casefold()


def _plain(name: str) -> str:
    return folded(name).replace("_", " ")
