"""CSV and TSV files, with whichever separator they use."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING

from fca.errors import InputError
from fca.formats.grid import Grid
from fca.formats.margins import Row
from fca.formats.text import UnstorableError, error_at, read_text, require_names, split_lines

if TYPE_CHECKING:
    from fca.context import Context

_SEPARATORS = "\t;,|"  # in a tie, commas are more likely to be part of the cells than semicolons
_HEAD = 100
_BLOCK = 2**16
_SPACED = re.compile(r'"[^"]*"( "[^"]*")+[\r\n]')  # the header of R's write.table
_QUOTED_WORD = re.compile(r'\n.*[\t;,| ]"\w+"')  # below the header, and beside the row's name

# A spreadsheet would run these as formulas, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(?!-[0-9.]+$)[-+=@].", re.DOTALL)


def read_grid(path: Path) -> Grid:
    text = read_text(path)
    declared = re.match(r"sep=(.)[\r\n]", text)  # Excel's hint
    has_guards = "'" in text and re.search("'[-+=@]", text)
    separator = declared[1] if declared else _separator(path, text)
    rows: Iterator[Row] = islice(_rows(path, text, separator), 1 if declared else 0, None)
    if has_guards:
        rows = ((line, list(map(_unguarded, cells))) for line, cells in rows)
    quoted = text.startswith('"')
    return Grid(
        rows,
        usual_decimal=None if separator == ";" else ".",
        ends_open=text.endswith(separator),
        # Between bare commas, a longer row may as well hold a decimal comma.
        may_lack_corner=quoted or separator != ",",
        has_bare_na=quoted and '"NA"' not in text and bool(_QUOTED_WORD.search(text, 1, _BLOCK)),
    )


def render_rows(context: Context, rows: Iterable[Sequence[str]], separator: str) -> str:
    """Write `rows`, which hold the names of `context`, so that `read_grid` gives them back."""
    require_names(context, re.compile(r"(?!\s)[^\0]+(?<!\s)").fullmatch, "is empty or padded")
    names = "".join(context.objects + context.attributes)
    misleading = any(other in names for other in _SEPARATORS if other != separator)
    stream = io.StringIO()
    if not names.isascii():
        stream.write("\ufeff")  # without it, Excel assumes Windows-1252
    csv.writer(
        stream,
        delimiter=separator,
        quoting=csv.QUOTE_ALL if misleading or "\r" in names else csv.QUOTE_MINIMAL,
        lineterminator="\n",
    ).writerows(rows)
    return stream.getvalue()


def guarded(name: str) -> str:
    return "'" + name if _FORMULA.match(name) else name


def render(context: Context, separator: str = ",") -> str:
    if 0 in context.shape:
        raise UnstorableError("a context without objects or attributes; write .cxt")

    def rows() -> Iterator[list[str]]:
        yield ["", *map(guarded, context.attributes)]
        for row, name in enumerate(context.objects):
            cells = [guarded(name)] + ["0"] * context.rows.width
            for column in context.rows[row].tolist():
                cells[column + 1] = "1"
            yield cells

    return render_rows(context, rows(), separator)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _separator(path: Path, text: str) -> str:
    if _SPACED.match(text):
        return " "
    best = max(_SEPARATORS, key=lambda separator: _fit(text, separator))
    if _fit(text, best) > 1:
        return best
    return {".tsv": "\t", ".dat": " "}.get(path.suffix.lower(), ",")


def _rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    if '"' in text:
        return _quoted_rows(path, text, separator)
    # Splitting is much faster than the csv module.
    lines = chain.from_iterable(map(split_lines, _blocks(text)))
    return enumerate(map(str.split, lines, repeat(separator)), 1)


def _quoted_rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    lines = chain.from_iterable(io.StringIO(block, newline="") for block in _blocks(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = (
            f"is over {csv.field_size_limit():,} characters long"
            if "limit" in str(error)
            else "cannot be read"
        )
        raise error_at(path, line, f"a cell {cause}; check its quotation marks") from error


def _blocks(text: str) -> Iterator[str]:
    """Whole lines, a few at a time, because StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        yield text[start:end]
        start = end


def _fit(text: str, separator: str) -> int:
    """How many of the first rows `separator` cuts into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(InputError):
        rows = (cells for _, cells in _rows(Path(), text, separator) if cells not in ([], [""]))
        for cells in islice(rows, _HEAD):
            widths[len(cells)] += len(cells) > 1
    return max(widths.values(), default=0)
