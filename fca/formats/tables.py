"""Files that hold a table: of crosses, pairs or baskets, or of values to be scaled."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fca.cells import MISSING_NUMBER, decimal_marks, is_mark
from fca.errors import InputError
from fca.files import StrPath
from fca.formats import SUFFIXES, baskets, delimited, pairs
from fca.formats.grid import Gathered, Grid, gather
from fca.formats.header import require_header
from fca.formats.parsed import Parsed
from fca.scaling.scaling import Scales, Scaling, parse_table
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
    if SUFFIXES.get(Path(path).suffix.lower()) in ("cxt", "cex", "slf", "json"):
        raise InputError(f"{path} is a context, not a table of values; give a CSV or xlsx file.")
    table, first_line, _ = _load(Path(path), None, sheet, header, decimal)
    if header is None:
        require_header(table, first_line)
    return table


def read(
    path: Path,
    format: str | None,
    *,
    scales: Scaling | Scales | StrPath | None = None,
    names: NameColumn = None,
    sheet: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Parsed:
    if format == "baskets":
        if scales is not None:
            raise InputError(f"{path} holds baskets, which are not scaled; leave out --scales.")
        return baskets.parse(path, _grid(path, format, sheet).rows, bool(header), names)
    if format == "pairs":
        return pairs.parse(_load(path, format, sheet, False, decimal).table, header)
    loaded = _load(path, format, sheet, header, decimal)
    table = loaded.table
    told = any(option is not None for option in (format, scales, names, header))
    if not told and pairs.holds_pairs(table, loaded.first_line):
        return read(path, "pairs", sheet=sheet)
    if header is None:
        require_header(table, loaded.first_line)
    if loaded.ends_open:
        _require_last_cell(table)
    if scales is None:
        _require_no_slip(table)
    return parse_table(table, scales, names)


def _load(
    path: Path, format: str | None, sheet: str | None, header: bool | None, decimal: str | None
) -> Gathered:
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark is '.' or ',', not {decimal!r}.")
    return gather(path, _grid(path, format, sheet), header, decimal)


def _grid(path: Path, format: str | None, sheet: str | None) -> Grid:
    if format == "xlsx" or path.suffix.lower() == ".xlsx":
        from fca.formats.xlsx import read_grid

        return read_grid(path, sheet)
    if sheet is not None:
        raise InputError(f"{path} is not a workbook, so it has no sheets; leave out --sheet.")
    return delimited.read_grid(path)


def _require_last_cell(table: Table) -> None:
    """Where a table spells out every "no", an empty last cell with no line end shows a cut."""
    crosses = [column for column in table.columns if column.crosses is not None]
    if not crosses or crosses[-1] is not table.columns[-1]:
        return
    blanks = sum(column.cells().count("") for column in crosses)
    noes = len(crosses) * len(table) - np.count_nonzero(np.array([c.crosses for c in crosses]))
    if blanks == 1 and noes > 1:
        raise table.source.error(
            len(table) - 1,
            "the last cell is missing; fill it, or copy the file again if it was cut",
        )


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
