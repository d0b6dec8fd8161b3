"""CSV and TSV files, with whichever separator they use."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from fca.errors import InputError
from fca.formats.grid import Grid, Row
from fca.formats.text import UnstorableError, error_at, read_text, require_names

if TYPE_CHECKING:
    from fca.context import Context

_SEPARATORS = "\t;,|"  # in a tie, commas are more likely to be part of the cells than semicolons
_HEAD = 100
_BLOCK = 2**16

# A spreadsheet would run these as formulas, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(?!-[0-9.]+$)[-+=@].", re.DOTALL)


def read_grid(path: Path) -> Grid:
    text = read_text(path)
    declared = re.match(r"sep=(.)[\r\n]", text)  # Excel's hint
    has_guards = "'" in text and re.search("'[-+=@]", text)
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda s: _fit(text, s))
    if not declared and _fit(text, separator) < 2:
        separator = "\t" if path.suffix.lower() == ".tsv" else ","
    rows: Iterator[Row] = islice(_rows(path, text, separator), 1 if declared else 0, None)
    if has_guards:
        rows = ((line, list(map(_unguarded, cells))) for line, cells in rows)
    return Grid(rows, None if separator == ";" else ".", text.endswith(separator))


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


def _rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    lines = chain.from_iterable(io.StringIO(block, newline="") for block in _blocks(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise error_at(
            path, line, f"a cell cannot be read ({error}); check its quotation marks"
        ) from error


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
        for _, cells in islice((row for row in _rows(Path(), text, separator) if row[1]), _HEAD):
            widths[len(cells)] += len(cells) > 1
    return max(widths.values(), default=0)
