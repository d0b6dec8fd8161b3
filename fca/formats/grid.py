"""From the rows of a spreadsheet to a table: finding the header, and gathering the columns."""

import logging
import re
from array import array
from collections import deque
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
_MAX_FOOTER = 10

NOTE = re.compile(r"(?i)(sources?|notes?|legend|key): |\S = ")
"""How a note under a table begins."""

_log = logging.getLogger("fca")

Row = tuple[int, list[str]]
"""A row's line number and cells."""


class Grid(NamedTuple):
    rows: Iterator[Row]
    usual_decimal: str | None
    """The decimal mark that this kind of file has, unless its numbers show another."""
    ends_open: bool = False
    """Whether the file ends with a separator, where a cell may have been cut off."""
    may_lack_corner: bool = False
    """Whether a header that is one cell short can only have left out the cell above the names."""
    has_bare_na: bool = False
    """Whether the file puts its texts in quotation marks, but not NA."""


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
    if header and grid.may_lack_corner and _lacks_corner(head):
        _log.info("%s: the header is one cell short, so the first column names the rows.", path)
        head[0][1].insert(0, "")
    if titles := _count_titles(head):
        _log.info("%s: the table starts on line %d.", path, head[titles][0])
    first_line, names = head[titles]
    head = head[titles + header :]
    if not head:
        raise error_at(path, first_line, "no rows follow the header; add some, or copy it again")
    if not header:
        names = [str(number) for number in range(1, _extent(names) + 1)]
    lines, texts = _columns(path, chain(head, rows), names)
    source = Source(
        str(path), lines, decimal or _decimal(head, grid.usual_decimal), grid.has_bare_na
    )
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
    if doubtful or _names_recur(table):
        pairs = ", or give --format pairs" if len(others) == 1 else ""
        raise error_at(
            Path(table.source.name),
            line,
            "the first row looks like values, not like the names of columns; "
            f"add a header row, or say which it is with --header or --no-header{pairs}",
        )


def _names_recur(table: Table) -> bool:
    """Whether most columns of categories hold their own name as a value."""
    texts = [c for c in table.columns if c.crosses is None and not c.is_numeric]
    recurring = sum(column.name in column.cells(10 * _HEAD) for column in texts)
    return recurring > 1 and 2 * recurring > len(texts)


def _without_footer(path: Path, rows: Iterator[Row]) -> Iterator[Row]:
    last = deque(islice(rows, _MAX_FOOTER))
    for row in rows:
        yield last.popleft()
        last.append(row)
    while last:
        line, cells = last[-1]
        label, *values = filter(None, map(str.strip, cells))
        sums = all(map(decimal_marks, values)) and not all(map(is_mark, values))
        if not ((sums and _TOTAL.fullmatch(label)) or (not values and NOTE.match(label))):
            break
        _log.warning(
            "%s, line %d: leaving out the footer %s; rename it if it is an object.",
            *(path, line, shown(label)),
        )
        last.pop()
    yield from last


def _lacks_corner(head: list[Row]) -> bool:
    """Whether a header is followed by named rows that are all one cell longer, as R writes them."""
    names, *rows = (cells for _, cells in head)
    if len(names) < 2 or not all(names) or {len(cells) for cells in rows} != {len(names) + 1}:
        return False
    labels, *columns = zip(*rows, strict=True)
    if len(set(labels) - {""}) < len(rows) or not any(columns[-1]):
        return False
    # Otherwise the short row may be a title, and the next one the header.
    return any(_holds_value([first]) or first in others for first, *others in columns)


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
                    remedy = (
                        "or copy the file again if it was cut off"
                        if len(cells) < needed
                        else "with an empty one in the header above a column of names"
                    )
                    raise error_at(
                        path,
                        line,
                        f"the row has {len(cells)} cells but the header has {needed}; "
                        f"give each column one cell, {remedy}",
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
