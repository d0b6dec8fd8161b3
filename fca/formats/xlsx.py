"""Excel workbooks."""

from __future__ import annotations

import io
import logging
import re
import zipfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fca.cells import cell_text, is_mark
from fca.errors import InputError, LimitError
from fca.formats.grid import NOTE, Grid
from fca.formats.text import UnstorableError, require_names, shown

if TYPE_CHECKING:
    from fca.context import Context

MAX_CELLS = 50_000_000
_MAX_ROWS, _MAX_COLUMNS, _MAX_TEXT = 2**20, 2**14, 2**15 - 1
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})([0-9]{1,9})"')


def read_grid(path: Path, sheet: str | None) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    data = path.read_bytes()
    try:
        _require_small(path, data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            if sheet is not None and sheet not in book.sheet_names:
                names = ", ".join(map(shown, book.sheet_names))
                raise InputError(f"{path} has no sheet {shown(sheet)}; it has {names}.")
            visible = [
                s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible
            ]
            sheets = [
                book.get_sheet_by_name(name, load_merged_cells=True)
                for name in (visible if sheet is None else [sheet])
            ]
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{path} is damaged, locked or not an .xlsx workbook; save it again from a spreadsheet."
        ) from error
    # A cover sheet or a sheet of notes has a single column.
    tables = [s for s in sheets if s.width > 1] or [s for s in sheets if s.width]
    if len(tables) > 1:
        names = ", ".join(shown(table.name) for table in tables)
        raise InputError(f"{path} has tables on the sheets {names}; choose one with --sheet.")
    if tables and len(sheets) > 1:
        logging.getLogger("fca").info("%s: reading the sheet %s.", path, shown(tables[0].name))
    rows = tables[0].to_python(skip_empty_area=False) if tables else []
    if tables:
        _unmerge(rows, tables[0].merged_cell_ranges or [])
    cells = ([cell_text(value).replace("\0", "") for value in row] for row in rows)
    return Grid(enumerate(cells, 1), ".")


def _unmerge(rows: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A merged cell's value holds for each of its rows, and a cross for each of its columns too."""
    for (top, left), (bottom, right) in ranges:
        if top < len(rows) and left < len(rows[top]):
            value = rows[top][left]
            end = min(right if is_mark(cell_text(value)) else left, len(rows[top]) - 1) + 1
            for row in rows[top : bottom + 1]:
                if row.count("") < len(row):  # an empty row only makes a title or header taller
                    row[left:end] = [value] * (end - left)


def _require_small(path: Path, data: bytes) -> None:
    """The reader allocates every cell up to the last one in use, however empty the rest is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                last = _LAST_CELL.search(member.read(4096))
            if last:
                width = sum((letter - 64) * 26**p for p, letter in enumerate(reversed(last[1])))
                if width * int(last[2]) > MAX_CELLS:
                    raise LimitError(
                        f"{path} has a sheet of over {MAX_CELLS:,} cells, up to "
                        f"{(last[1] + last[2]).decode()}; delete stray cells, or save it as CSV."
                    )


def render(context: Context) -> bytes:
    from xlsxwriter import Workbook

    count, width = context.shape
    if not (0 < count < _MAX_ROWS and 0 < width < _MAX_COLUMNS and count * width < MAX_CELLS / 2):
        raise UnstorableError(f"{count:,} objects by {width:,} attributes; write .cxt")
    require_names(
        context,
        lambda name: 0 < len(name) <= _MAX_TEXT and name == name.strip() and "\0" not in name,
        "is empty, padded or too long",
    )
    stream = io.BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 1)
        for column, name in enumerate(context.attributes, 1):
            sheet.write_string(0, column, name)
        for row, name in enumerate(context.objects):
            sheet.write_string(row + 1, 0, name)
            if NOTE.match(name):  # alone in its row, it would be read as a note
                sheet.write_string(row + 1, 1, ".")
            for column in context.rows[row].tolist():
                sheet.write_string(row + 1, column + 1, "X")
    return stream.getvalue()
