"""From the rows of a spreadsheet to a table: finding the header, and gathering the columns."""

import logging
import re
from array import array
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from fca.cells import MISSING_NUMBER, decimal_marks, is_mark
from fca.errors import InputError
from fca.formats.text import error_at, shown
from fca.table import END, Column, Source, Table

_HEAD = 100
_BATCH = 250  # few enough rows to stay in the cache while they are turned into columns
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt):?")
_NOTE = re.compile(r"(?i)(sources?|notes?): ")

_log = logging.getLogger("fca")

Row = tuple[int, list[str]]
"""A row's line number and cells."""


class Grid(NamedTuple):
    rows: Iterator[Row]
    usual_decimal: str | None
    """The decimal mark that this kind of file has, unless its numbers show another."""
    ends_open: bool = False
    """Whether the file ends with a separator, where a cell may have been cut off."""


class Gathered(NamedTuple):
    table: Table
    first_line: int
    ends_open: bool


def gather(path: Path, grid: Grid, header: bool, decimal: str | None) -> Gathered:
    """Find the table in `grid`."""
    rows: Iterator[Row] = (row for row in grid.rows if any(map(str.strip, row[1])))
    if header:
        rows = _without_footer(path, rows)
    head = [(line, [cell.strip() for cell in cells]) for line, cells in islice(rows, _HEAD)]
    if not head:
        raise InputError(f"{path} holds no values; save or copy it again.")
    if titles := _count_titles(head):
        _log.info("%s: the table starts on line %d.", path, head[titles][0])
    first_line, names = head[titles]
    head = head[titles + header :]
    if not head:
        raise error_at(path, first_line, "no rows follow the header; add some, or copy it again")
    if not header:
        names = [str(number) for number in range(1, _extent(names) + 1)]
    lines, texts = _columns(path, chain(head, rows), names)
    source = Source(str(path), lines, decimal or _decimal(head, grid.usual_decimal))
    columns: list[Column] = []
    for place, (name, text) in enumerate(zip(names, texts, strict=True), 1):
        if not name and not text.strip(END):
            continue
        if not name and columns:
            raise error_at(path, first_line, f"column {place} has values but no name; give it one")
        columns.append(Column(name, text, len(lines), source))
    return Gathered(Table(columns, len(lines), source), first_line, grid.ends_open)


def require_header(table: Table, line: int) -> None:
    """Refuse to take a row of values for the columns' names, or the reverse."""
    first, *others = table.columns
    if len(others) > 1 and len(table) > 2 and all(map(_is_headed, others)):
        raise table.source.error(0, "the row looks like a second header; keep just one header row")
    if not first.name:
        return
    columns = others or [first]
    names = [column.name for column in columns]
    if all(map(is_mark, names)) and all(column.crosses is not None for column in columns):
        values = {value for column in columns for value in column.levels.values}
        doubtful = (
            len(set(names)) < len(names) or values.issuperset(names) or first.name in ("0", "1")
        )
    else:
        numeric = [column.name for column in table.columns if column.is_numeric]
        doubtful = bool(numeric) and all(map(decimal_marks, numeric))
        if doubtful and all(name.isdecimal() and len(name) < 10 for name in numeric):
            numbers = list(map(int, numeric))  # columns may be numbered, or named after years
            if first.is_numeric:
                doubtful = len(numbers) < 3 or numbers != list(range(len(numbers)))
            else:
                doubtful = len(numbers) < 2 or numbers != sorted(set(numbers))
    if doubtful:
        pairs = ", or give --format pairs" if len(others) == 1 else ""
        raise error_at(
            Path(table.source.name),
            line,
            "the first row looks like values, not like the names of columns; "
            f"add a header row, or say which it is with --header or --no-header{pairs}",
        )


def _without_footer(path: Path, rows: Iterator[Row]) -> Iterator[Row]:
    if (last := next(rows, None)) is None:
        return
    for row in rows:
        yield last
        last = row
    label, *values = filter(None, map(str.strip, last[1]))
    sums = all(map(decimal_marks, values)) and not all(map(is_mark, values))
    if (sums and _TOTAL.fullmatch(label)) or (not values and _NOTE.match(label)):
        _log.warning(
            "%s, line %d: leaving out the footer %s; rename it if it is an object.",
            *(path, last[0], shown(label)),
        )
    else:
        yield last


def _count_titles(head: list[Row]) -> int:
    """The number of rows above the header: they are narrower than the table under them."""
    widest_line, widest = max(head, key=lambda row: _extent(row[1]))
    most_filled = max(sum(map(bool, cells)) for _, cells in head)
    values_below = any(_holds_value(cells) for line, cells in head[:10] if line > widest_line)
    for place, (line, cells) in enumerate(head):
        filled, narrower = sum(map(bool, cells)), _extent(cells) < _extent(widest)
        set_apart = (
            2 * filled <= _extent(widest)
            or cells[0].startswith("#")
            or not widest[0]
            or values_below
            or widest_line - line > sum(line <= other < widest_line for other, _ in head)
        )
        alone = filled == 1 and (narrower or most_filled > 2)
        if not (alone or (narrower and set_apart and not _holds_value(widest))):
            return place
    return 0


def _columns(path: Path, rows: Iterator[Row], names: list[str]) -> tuple["array[int]", list[str]]:
    """Each row's line, and the text of each column."""
    width, needed = len(names), _extent(names)
    lines = array("q")
    pieces: list[list[str]] = [[] for _ in names]
    while batch := list(islice(rows, _BATCH)):
        for line, cells in batch:
            if len(cells) != width:
                if len(cells) < needed or _extent(cells) > width:
                    raise error_at(
                        path,
                        line,
                        f"the row has {len(cells)} cells but the header has {needed}; "
                        "give each column one cell, or copy the file again if it was cut off",
                    )
                cells[:] = (cells + [""] * width)[:width]
            lines.append(line)
        for piece, column in zip(pieces, zip(*(row[1] for row in batch), strict=True), strict=True):
            piece.append(END.join(map(str.strip, column)))
    return lines, [END.join([*pieces.pop(0), ""]) for _ in names]


def _decimal(head: list[Row], usual: str | None) -> str | None:
    """The decimal mark that the first rows show."""
    readings = {cell: decimal_marks(cell) for _, cells in head for cell in cells[:_HEAD]}
    certain = {mark for marks in readings.values() if len(marks) == 1 for mark in marks}
    if certain:
        return certain.pop() if len(certain) == 1 else None
    return None if any(marks and "," in cell for cell, marks in readings.items()) else usual


def _extent(cells: list[str]) -> int:
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _holds_value(cells: list[str]) -> bool:
    return any(is_mark(cell) or decimal_marks(cell) for cell in cells if cell)


def _is_headed(column: Column) -> bool:
    """Whether a word stands above cells that all hold crosses or numbers."""
    first, *others = column.cells(_HEAD)
    below = [cell for cell in others if cell]
    word = first.lower() not in MISSING_NUMBER and not _holds_value([first])
    return word and bool(below) and all(_holds_value([cell]) for cell in below)
