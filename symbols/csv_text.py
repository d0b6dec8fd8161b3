"""Results as CSV, which a spreadsheet opens as it should."""

import csv
import io
from collections.abc import Iterable

from fca.formats.delimited import guarded


def csv_text(rows: Iterable[Iterable[object]], *, for_file: bool = True) -> str:
    """Text that looks like a formula stays text, and a file says that it is UTF-8 where needed."""
    stream = io.StringIO()
    cells = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(stream, lineterminator="\n").writerows(cells)
    text = stream.getvalue().encode(errors="replace").decode()
    return "\ufeff" * (for_file and not text.isascii()) + text
