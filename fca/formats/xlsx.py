"""Excel workbooks."""

from __future__ import annotations

import io
import logging
import re
import zipfile
from operator import itemgetter
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from fca.cells import cell_text, is_mark
from fca.errors import FcaError, InputError, LimitError
from fca.formats.grid import Grid
from fca.formats.margins import NOTE
from fca.formats.text import UnstorableError, require_names, shown

if TYPE_CHECKING:
    from fca.context import Context

MAX_CELLS = 50_000_000
MAX_GAP_CELLS = 5_000_000
"""In the empty rows and columns before a sheet's last value."""
MAX_INFLATION = 200  # sheets pack to about a twentieth
_ANY_INFLATION = 50_000_000  # bytes
_MAX_ROWS, _MAX_COLUMNS, _MAX_TEXT = 2**20, 2**14, 2**15 - 1
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^<>/]*><(?!/)')
_CHUNK, _OVERLAP = 2**20, 2**8


def read_grid(path: Path, sheet: str | None) -> Grid:
    sheets = _load(path, sheet)
    # A cover sheet or a sheet of notes has a single column.
    tables = [s for s in sheets if s.width > 1] or [s for s in sheets if s.width]
    if len(tables) > 1:
        names = ", ".join(shown(table.name) for table in tables)
        raise InputError(f"{path} has tables on the sheets {names}; choose one with --sheet.")
    if tables and len(sheets) > 1:
        logging.getLogger("fca").info("%s: reading the sheet %s.", path, shown(tables[0].name))
    rows = []
    if tables:
        # For cells that do not state their place, which `_require_small` cannot see.
        _require_room(
            path, tables[0].end[0] + 1, tables[0].end[1] + 1, tables[0].width * tables[0].height
        )
        rows = tables[0].to_python(skip_empty_area=False)
        _unmerge(rows, tables[0].merged_cell_ranges or [])
    cells = ([cell_text(value).replace("\0", "") for value in row] for row in rows)
    return Grid(enumerate(cells, 1), ".")


def _load(path: Path, sheet: str | None) -> list[Any]:
    """The sheet of this name, or else all visible ones."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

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
            return [
                book.get_sheet_by_name(name, load_merged_cells=True)
                for name in (visible if sheet is None else [sheet])
            ]
    except (FcaError, MemoryError):
        raise
    except Exception as error:  # zipfile and its decompressors raise a dozen kinds for damage
        raise InputError(
            f"{path} is damaged, locked or not an .xlsx workbook; save it again from a spreadsheet."
        ) from error


def _unmerge(rows: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A merged cell's value holds for each of its rows, and a cross for each of its columns too."""
    free_from: dict[int, int] = {}  # by column; overlapping ranges would cost their whole area each
    for (top, left), (bottom, right) in sorted(ranges):
        if free_from.get(left, 0) <= top < len(rows) and left < len(rows[top]):
            free_from[left] = max(top, bottom) + 1
            value = rows[top][left]
            end = min(right if is_mark(cell_text(value)) else left, len(rows[top]) - 1) + 1
            for row in rows[top : bottom + 1]:
                if any(
                    cell != "" for cell in row
                ):  # an empty row only makes a title or header taller
                    row[left:end] = [value] * (end - left)


def _require_small(path: Path, data: bytes) -> None:
    """The reader allocates every cell up to the last value, and aborts if that fails.

    A sheet's stated dimension is no guide: it may be missing, and counts formatted empty cells.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > max(_ANY_INFLATION, MAX_INFLATION * len(data)):
            raise LimitError(
                f"{path} unpacks to {size:,} bytes, over {MAX_INFLATION} times its size; "
                "save it as CSV."
            )
        for member in archive.infolist():
            if "worksheets/" in member.filename:
                with archive.open(member) as stream:
                    rows, columns = _places_in_use(stream)
                if rows:
                    _require_room(path, max(rows), max(columns), len(rows) * len(columns))


def _places_in_use(sheet: IO[bytes]) -> tuple[set[int], set[int]]:
    """The numbers of the rows and of the columns that hold a value."""
    rows: set[bytes] = set()
    columns: set[bytes] = set()
    text = b""
    while chunk := sheet.read(_CHUNK):
        text = text[-_OVERLAP:] + chunk
        cells = _FILLED_CELL.findall(text)
        columns.update(map(itemgetter(0), cells))
        rows.update(map(itemgetter(1), cells))
    return set(map(int, rows)), {
        sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        for letters in columns
    }


def _require_room(path: Path, height: int, width: int, used: int) -> None:
    if height * width > min(MAX_CELLS, used + MAX_GAP_CELLS):
        from xlsxwriter.utility import xl_rowcol_to_cell

        flaw = f"over {MAX_CELLS:,} cells" if used > MAX_CELLS else "values far from the others"
        raise LimitError(
            f"{path} has a sheet with {flaw}, up to {xl_rowcol_to_cell(height - 1, width - 1)}; "
            "delete stray cells, or save it as CSV."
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
