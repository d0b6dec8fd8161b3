"""A table of values, as it comes from a spreadsheet or a DataFrame and before any scaling."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from fastnumbers import try_array
from numpy.typing import NDArray

from fca.cells import as_crosses, cell_text, is_mark, parse_number, with_point
from fca.errors import InputError
from fca.formats.text import shown

Numbers = NDArray[np.float64]

END = "\0"
"""Ends each cell of a column's text. One long string takes a tenth of the memory of a list."""

# A currency or a unit, in the first cell that starts like a number: $5, 12%, 3.2 km.
_UNIT = re.compile(
    rf"(?:^|{END})-?([$€£]?)[-+]?[0-9][0-9.,]*( ?[%€°][CF]?|\s[^\d\s{END}]{{1,8}}|){END}"
)
_LEADING_ZERO = re.compile(f"{END}0[0-9]")
_SAMPLE = 200


@dataclass(frozen=True)
class Source:
    """Where a table's rows come from, for messages, and the decimal mark if it is known."""

    name: str = "The table"
    lines: Sequence[int] | None = None
    decimal: str | None = "."
    has_bare_na: bool = False
    """Whether any NA in the file stands outside the quotation marks that its texts have."""

    def error(self, row: int, problem: str) -> InputError:
        place = f"row {row}" if self.lines is None else f"line {self.lines[row]}"
        return InputError(f"{self.name}, {place}: {problem}.")


class Levels(NamedTuple):
    """A column's distinct values in order of appearance, and each row's place among them."""

    values: list[str]
    codes: NDArray[np.int32]


class Column:
    """One column, which can be seen as text, as crosses or as numbers."""

    order: Sequence[str] | None = None
    """Its categories from least to greatest, where the table states them."""

    def __init__(self, name: str, text: str, length: int, source: Source) -> None:
        self.name = name
        self.source = source
        self._length = length
        self._text = text

    def __len__(self) -> int:
        return self._length

    def cells(self, limit: int = -1) -> list[str]:
        """The text of the first `limit` cells, or of all."""
        return _split(self._text, limit)

    def __contains__(self, cell: str) -> bool:
        return self._text.startswith(cell + END) or END + cell + END in self._text

    @cached_property
    def levels(self) -> Levels:
        cells = self.cells()
        places: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))
        return Levels(list(places), codes)

    @cached_property
    def crosses(self) -> NDArray[np.bool_] | None:
        """Which rows have a cross, or None if the column holds more than yes and no."""
        if not all(map(is_mark, set(self.cells(_SAMPLE)))):
            return None
        crosses = as_crosses(self.levels.values)
        return None if crosses is None else np.array(crosses, bool)[self.levels.codes]

    @property
    def is_numeric(self) -> bool:
        """Whether the column holds numbers, and besides them only missing values."""
        readings = [numbers for numbers in self._readings if not isinstance(numbers, int)]
        return bool(readings) and not np.isnan(readings[0]).all() and not self._holds_codes

    def numbers(self) -> Numbers:
        """The column's numbers, with NaN for missing ones. Anything else is an `InputError`."""
        readings = [numbers for numbers in self._readings if not isinstance(numbers, int)]
        if not readings:
            row = max(row for row in self._readings if isinstance(row, int))
            raise self.error(row, "is not a number like the others; correct or clear it")
        if len(readings) > 1 and (differs := np.abs(readings[0] - readings[1]) > 0).any():
            problem = "may have decimals or thousands; give the decimal mark with --decimal"
            raise self.error(int(differs.argmax()), problem)
        return readings[0]

    def without(self, missing: Sequence[str]) -> "Column":
        """The column with each of the `missing` values cleared."""
        cleared = set(missing)
        absent = np.zeros(len(self), bool)
        if self.is_numeric:  # -99 stands for -99.0 too
            absent = np.isin(
                self.numbers(), [n for n in map(parse_number, missing) if n is not None]
            )
        cells = [
            "" if gone or cell in cleared else cell
            for cell, gone in zip(self.cells(), absent.tolist(), strict=True)
        ]
        return Column(self.name, END.join([*cells, ""]), len(cells), self.source)

    def error(self, row: int, problem: str) -> InputError:
        value = shown(self.cells(row + 1)[row])
        return self.source.error(row, f"{value} in column {shown(self.name)} {problem}")

    def level_error(self, level: int, problem: str) -> InputError:
        return self.error(int(np.argmax(self.levels.codes == level)), problem)

    @cached_property
    def _readings(self) -> list[Numbers | int]:
        """For each decimal mark worth trying, the numbers or the first row that is not one."""
        first, second = ",." if self.source.decimal == "," else ".,"
        readings = [_parse_numbers(with_point(self._text, first))]
        settled = self.source.decimal and not isinstance(readings[0], int)
        if not settled and ("." in self._text or "," in self._text):
            readings.append(_parse_numbers(with_point(self._text, second)))
        return readings

    @cached_property
    def _holds_codes(self) -> bool:
        """Digits with a leading zero, such as 007, or too many for a number, stay text."""
        if "." in self._text or "," in self._text:
            return False
        too_long = "e" not in self._text.lower() and np.nanmax(np.abs(self.numbers())) >= 2**53
        return bool(too_long or _LEADING_ZERO.search(END + self._text))


def _split(text: str, limit: int) -> list[str]:
    # str.split would copy all that is beyond its own limit.
    head = re.match(f"(?:[^{END}]*{END}){{,{limit}}}", text) if limit >= 0 else None
    cells = (head[0] if head else text).split(END)
    cells.pop()
    return cells


def _parse_numbers(text: str) -> Numbers | int:
    """The numbers in the cells of `text`, or the first row that holds something else."""
    if (unit := _UNIT.search(text, 0, 20 * _SAMPLE)) and any(unit.groups()):
        bare, found = re.subn(
            f"(?<![^{END}])(-?){re.escape(unit[1])}([^{END}]+){re.escape(unit[2])}(?={END})",
            r"\1\2",
            text,
        )
        numbers = _parse_cells(bare)
        if not isinstance(numbers, int) and np.count_nonzero(~np.isnan(numbers)) == found:
            return numbers
    return _parse_cells(text)


def _parse_cells(text: str) -> Numbers | int:
    def parse_unusual(cell: str) -> float:
        if (number := parse_number(cell)) is None:
            raise KeyError(cell)
        return number

    for limit in (_SAMPLE, -1):  # most columns of text fail early, before they are all split
        cells = _split(text, limit)
        try:
            numbers = try_array(cells, on_fail=parse_unusual, inf=parse_unusual, nan=parse_unusual)
        except KeyError as error:
            return cells.index(error.args[0])
    return numbers


class NumberColumn(Column):
    """A column that arrives as numbers, and is spelled out only if its text is asked for."""

    def __init__(self, name: str, numbers: NDArray[Any], source: Source) -> None:
        super().__init__(name, "", len(numbers), source)
        self._numbers = numbers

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
    def na_is_missing(self) -> bool:
        """Whether the table shows that it writes NA for a missing value, as R does."""
        return self.source.has_bare_na or any(
            column.is_numeric or all(map(is_mark, set(column.levels.values) - {"NA"}))
            for column in self.columns
            if "NA" in column
        )

    @cached_property
    def _by_name(self) -> dict[str, list[Column]]:
        columns: dict[str, list[Column]] = {}
        for column in self.columns:
            columns.setdefault(column.name, []).append(column)
        return columns
