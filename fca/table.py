"""A table of values, as it comes from a spreadsheet or a DataFrame and before any scaling."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.cells import (
    GROUPING,
    MISSING_NUMBER,
    NUMBER,
    as_crosses,
    cell_text,
)
from fca.errors import InputError
from fca.formats.text import shown

Numbers = NDArray[np.float64]

END = "\0"
"""Ends each cell of a column's text. One long string takes a tenth of the memory of a list."""

_ABSENT = "(?i:" + "|".join(map(re.escape, sorted(MISSING_NUMBER))) + ")"
_NUMBERS = {
    mark: re.compile(f"(?:(?:{number.pattern}|{_ABSENT}){END})*+")
    for mark, number in NUMBER.items()
}
_SAMPLE = 200


@dataclass(frozen=True)
class Source:
    """Where a table's rows come from, for messages, and the decimal mark if it is known."""

    name: str = "The table"
    lines: Sequence[int] | None = None
    decimal: str | None = "."

    def error(self, row: int, problem: str) -> InputError:
        place = f"row {row}" if self.lines is None else f"line {self.lines[row]}"
        return InputError(f"{self.name}, {place}: {problem}.")


class Levels(NamedTuple):
    """A column's distinct values in order of appearance, and each row's place among them."""

    values: list[str]
    codes: NDArray[np.int32]


class Column:
    """One column, which can be seen as text, as crosses or as numbers."""

    def __init__(self, name: str, text: str, source: Source) -> None:
        self.name = name
        self.source = source
        self._text = text

    def __len__(self) -> int:
        return self._text.count(END)

    def cells(self, limit: int = -1) -> list[str]:
        """The text of the first `limit` cells, or of all."""
        return self._text.split(END, limit)[:-1]

    @cached_property
    def levels(self) -> Levels:
        cells = self.cells()
        places: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))
        return Levels(list(places), codes)

    @cached_property
    def crosses(self) -> NDArray[np.bool_] | None:
        """Which rows have a cross, or None if the column holds more than yes and no."""
        if not all(as_crosses([cell]) is not None for cell in set(self.cells(_SAMPLE))):
            return None
        crosses = as_crosses(self.levels.values)
        return None if crosses is None else np.array(crosses, bool)[self.levels.codes]

    @property
    def is_numeric(self) -> bool:
        """Whether the column holds numbers, and besides them only missing values."""
        return self._decimal is not None and re.search("[0-9]", self._text) is not None

    def numbers(self) -> Numbers:
        """The column's numbers, with NaN for missing ones. Anything else is an `InputError`."""
        text, decimal = self._text, self._decimal
        if decimal is None:
            end = max(match.end() for n in _NUMBERS.values() if (match := n.match(text)))
            raise self.error(
                text.count(END, 0, end), "is not a number like those above it; correct or clear it"
            )
        if not self.source.decimal and (mark := re.search("[.,][0-9]", text)):
            self._require_one_reading(text.count(END, 0, mark.start()))
        for separator in GROUPING + ("," if decimal == "." else "."):
            text = text.replace(separator, "")
        cells = text.replace(",", ".").replace("−", "-").split(END)[:-1]
        try:
            return np.array(cells, np.float64)
        except ValueError:
            absent = {cell for cell in set(cells) if cell.lower() in MISSING_NUMBER}
            return np.array(["nan" if cell in absent else cell for cell in cells], np.float64)

    def without(self, missing: Sequence[str]) -> "Column":
        """The column with each of the `missing` values cleared."""
        cleared = set(missing)
        cells = ["" if cell in cleared else cell for cell in self.cells()]
        return Column(self.name, END.join([*cells, ""]), self.source)

    def error(self, row: int, problem: str) -> InputError:
        value = shown(self.cells(row + 1)[row])
        return self.source.error(row, f"{value} in column {shown(self.name)} {problem}")

    def level_error(self, level: int, problem: str) -> InputError:
        return self.error(int(np.argmax(self.levels.codes == level)), problem)

    @cached_property
    def _decimal(self) -> str | None:
        marks = ",." if self.source.decimal == "," else ".,"
        return next((mark for mark in marks if _NUMBERS[mark].fullmatch(self._text)), None)

    def _require_one_reading(self, row: int) -> None:
        if all(numbers.fullmatch(self._text) for numbers in _NUMBERS.values()):
            raise self.error(
                row, "may have decimals or thousands; give the decimal mark with --decimal"
            )


class NumberColumn(Column):
    """A column that arrives as numbers, and is spelled out only if its text is asked for."""

    def __init__(self, name: str, numbers: NDArray[Any], source: Source) -> None:
        self.name = name
        self.source = source
        self._numbers = numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def cells(self, limit: int = -1) -> list[str]:
        return list(map(cell_text, self._numbers[: None if limit < 0 else limit].tolist()))

    @cached_property
    def crosses(self) -> NDArray[np.bool_] | None:
        numbers = self._numbers
        return numbers == 1 if ((numbers == 0) | (numbers == 1) | np.isnan(numbers)).all() else None

    @property
    def is_numeric(self) -> bool:
        return True

    def numbers(self) -> Numbers:
        return self._numbers.astype(np.float64)


@dataclass(frozen=True)
class Table:
    """Named columns of equal length. `index` names the rows, where no column has to."""

    columns: list[Column]
    length: int
    source: Source
    index: Sequence[object] | None = None

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, name: str) -> Column:
        found = self._by_name.get(name, [])
        if len(found) > 1:
            raise InputError(f"{self.source.name} has two columns named {shown(name)}; rename one.")
        if not found:
            names = ", ".join(shown(column.name) for column in self.columns[:20])
            raise InputError(f"{self.source.name} has no column {shown(name)}; it has {names}.")
        return found[0]

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    @cached_property
    def _by_name(self) -> dict[str, list[Column]]:
        columns: dict[str, list[Column]] = {}
        for column in self.columns:
            columns.setdefault(column.name, []).append(column)
        return columns
