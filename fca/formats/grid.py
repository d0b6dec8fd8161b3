"""From the rows of a spreadsheet to a table's columns."""

import logging
from array import array
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from fca.cells import decimal_marks, holds_value
from fca.errors import InputError
from fca.formats import margins
from fca.formats.margins import Row, extent
from fca.formats.text import error_at
from fca.formats.titles import without_titles
from fca.table import END, Column, Source, Table

_HEAD = 100
_BATCH = 250  # few enough rows to stay in the cache while they are turned into columns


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


def gather(path: Path, grid: Grid, header: bool | None, decimal: str | None) -> Gathered:
    """Find the table in `grid`. Its first row names the columns, unless `header` is False."""
    has_header = header is not False
    footer: list[Row] = []
    rows = margins.filled_rows(path, grid.rows, footer if has_header else None)
    head = [(line, [cell.strip() for cell in cells]) for line, cells in islice(rows, _HEAD)]
    if not head:
        raise InputError(f"{path} holds no values; save or copy it again.")
    if has_header and grid.may_lack_corner and _lacks_corner(head):
        logging.getLogger("fca").info(
            "%s: the header is one cell short, so the first column names the rows.", path
        )
        head[0][1].insert(0, "")
    head = without_titles(path, head, header)
    first_line, names = head[0]
    if has_header:
        del head[0]
    else:
        width = max(extent(cells) for _, cells in head if len(cells) <= len(names))
        names = [str(number) for number in range(1, width + 1)]
    if not head:
        raise error_at(path, first_line, "no rows follow the header; add some, or copy it again")
    lines, texts = _columns(path, chain(head, rows), names, first_line)
    source = Source(
        str(path), lines, decimal or _decimal(head, grid.usual_decimal), grid.has_bare_na
    )
    every = [Column(*each, len(lines), source) for each in zip(names, texts, strict=False)]
    columns: list[Column] = []
    for place, (column, text) in enumerate(zip(every, texts, strict=True), 1):
        if not column.name and not text.strip(END):
            continue
        if not column.name and columns:
            raise _unnamed(path, first_line, place)
        columns.append(column)
    margins.leave_out(path, footer, every)
    return Gathered(Table(columns, len(lines), source), first_line, grid.ends_open)


def _unnamed(path: Path, line: int, place: int) -> InputError:
    return error_at(path, line, f"column {place} has values but no name; give it one")


def _lacks_corner(head: list[Row]) -> bool:
    """Whether a header is followed by named rows that are all one cell longer, as R writes them."""
    names, *rows = (cells for _, cells in head)
    if len(names) < 2 or not all(names) or {len(cells) for cells in rows} != {len(names) + 1}:
        return False
    labels, *columns = zip(*rows, strict=True)
    if len(set(labels) - {""}) < len(rows) or not any(columns[-1]):
        return False
    # Otherwise the short row may be a title, and the next one the header.
    return any(holds_value(first) or first in others for first, *others in columns)


def _columns(
    path: Path, rows: Iterator[Row], names: list[str], first_line: int
) -> tuple["array[int]", list[str]]:
    """Each row's line, and the text of each column up to the last that has a name."""
    width = extent(names)
    lines = array("q")
    pieces: list[list[str]] = [[] for _ in range(width)]
    while batch := list(islice(rows, _BATCH)):
        for line, cells in batch:
            if len(cells) != width:
                if len(cells) < width or "".join(cells[width:]).strip():
                    if width < extent(cells) <= len(names):
                        raise _unnamed(path, first_line, extent(cells))
                    remedy = (
                        "copy the file again if it was cut off"
                        if len(cells) < width
                        else "put an empty one in the header above a column of names"
                    )
                    raise error_at(
                        path,
                        line,
                        f"the row has {len(cells)} cells but the header has {width}; give each "
                        f"column one cell, {remedy}, or give --format baskets if rows list items",
                    )
                del cells[width:]
            lines.append(line)
        for piece, column in zip(pieces, zip(*(row[1] for row in batch), strict=True), strict=True):
            piece.append(END.join(map(str.strip, column)))
    return lines, [END.join([*pieces.pop(0), ""]) for _ in range(width)]


def _decimal(head: list[Row], usual: str | None) -> str | None:
    """The decimal mark that the first rows show."""
    readings = {cell: decimal_marks(cell) for _, cells in head for cell in cells[:_HEAD]}
    certain = {mark for marks in readings.values() if len(marks) == 1 for mark in marks}
    if certain:
        return certain.pop() if len(certain) == 1 else None
    return None if any(marks and "," in cell for cell, marks in readings.items()) else usual
