"""Files that hold a table: of crosses, of object-attribute pairs, or of values to be scaled."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from fca.cells import MISSING_NUMBER, decimal_marks, is_mark
from fca.errors import InputError
from fca.files import StrPath
from fca.formats import delimited, pairs, xlsx
from fca.formats.grid import gather, require_header
from fca.formats.parsed import Parsed
from fca.scaling.scaling import Scaling, parse_table
from fca.table import Table

if TYPE_CHECKING:
    from fca.scaling.choice import NameColumn


def read_table(
    path: StrPath,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Table:
    """Read a CSV, TSV or xlsx file as it is, without scaling it.

    `header` says whether the first row names the columns; by default it must look as if it does.
    `decimal` is the decimal mark, for a file whose numbers do not show it.
    """
    table, line = _load(Path(path), None, sheet, header, decimal)
    if header is None:
        require_header(table, line)
    return table


def read(
    path: Path,
    format: str | None,
    *,
    scales: Scaling | StrPath | None = None,
    names: NameColumn = None,
    sheet: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Parsed:
    table, line = _load(path, format, sheet, header, decimal)
    told = any(option is not None for option in (format, scales, names, header))
    if format == "pairs" or (not told and pairs.holds_pairs(table, line)):
        return pairs.parse(table, header)
    if header is None:
        require_header(table, line)
    if scales is None:
        _require_no_slip(table)
    return parse_table(table, scales, names)


def _load(
    path: Path, format: str | None, sheet: str | None, header: bool | None, decimal: str | None
) -> tuple[Table, int]:
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark is '.' or ',', not {decimal!r}.")
    if format == "xlsx" or path.suffix.lower() == ".xlsx":
        grid = xlsx.read_grid(path, sheet)
    elif sheet is None:
        grid = delimited.read_grid(path)
    else:
        raise InputError(f"{path} is not a workbook, so it has no sheets; leave out --sheet.")
    return gather(path, grid, header is not False, decimal)


def _require_no_slip(table: Table) -> None:
    """One odd cell in a table of crosses is a slip or a cut, not a reason to scale it."""
    odd = [column for column in table.columns[1:] if column.crosses is None]
    if len(odd) != 1 or len(table.columns) < 3 or odd[0].is_numeric:
        return
    values, codes = odd[0].levels
    strays = [level for level, value in enumerate(values[:100]) if not is_mark(value)]
    if len(strays) == 1 and len(table) > 2 and (codes == strays[0]).sum() == 1:
        stray = values[strays[0]]
        if stray.lower() not in MISSING_NUMBER and not decimal_marks(stray):
            raise odd[0].level_error(
                strays[0],
                "is the only value in the table that is neither yes nor no; "
                "correct it, or scale the table with `fca scale`",
            )
