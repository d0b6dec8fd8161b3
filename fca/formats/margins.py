"""What stands around a table on its sheet: empty rows, titles, totals and notes."""

import logging
import re
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from fca.cells import decimal_marks, holds_value, is_mark
from fca.formats.text import error_at, shown

Row = tuple[int, list[str]]
"""A row's line number and cells."""

NOTE = re.compile(r"(?i)(sources?|notes?|legend|key): |\S = |[*†‡]+ ?\w+ ")
"""How a note under a table begins."""

_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt|average|mean):?")
_MAX_FOOTER = 10
_MAX_TITLES = 10
_SENTENCE = 4  # words

_log = logging.getLogger("fca")


def extent(cells: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def filled_rows(path: Path, rows: Iterator[Row], footer: bool) -> Iterator[Row]:
    """The rows that are not empty, and if there may be a `footer`, not part of that."""
    last: deque[Row] = deque()
    gaps: deque[int] = deque(maxlen=_MAX_FOOTER)  # the lines that follow an empty row
    after_gap = False
    for row in rows:
        if not any(map(str.strip, row[1])):
            after_gap = bool(last)
            continue
        if after_gap:
            gaps.append(row[0])
            after_gap = False
        last.append(row)
        if len(last) > _MAX_FOOTER:
            yield last.popleft()
    tail = list(last)
    end = (
        _footer_start(tail, {line for line, _ in tail}.intersection(gaps)) if footer else len(tail)
    )
    for line, cells in tail[end:]:
        _log.warning(
            "%s, line %d: leaving out the footer %s; rename it if it is an object.",
            *(path, line, shown(_filled(cells)[0])),
        )
    yield from tail[:end]


def _filled(cells: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, cells)))


def _footer_start(tail: list[Row], gaps: set[int]) -> int:
    """A footer opens with a total, a note or a sentence set apart; any lone texts may follow."""
    start = len(tail)
    is_wide = any(extent(cells) > 1 for _, cells in tail)
    for place in reversed(range(len(tail))):
        line, cells = tail[place]
        label, *values = _filled(cells)
        if values:
            is_sums = all(map(decimal_marks, values)) and not all(map(is_mark, values))
            if not (is_sums and _TOTAL.fullmatch(label)):
                break
            start = place
        elif NOTE.match(label):
            start = place
        elif not is_wide:
            break
        elif len(label.split()) >= _SENTENCE and line in gaps and len(gaps) < len(tail) - 2:
            start = place
    return start


def without_titles(path: Path, head: list[Row], header: bool | None) -> list[Row]:
    """The first rows, less those above the header and Qualtrics' two below it."""
    if max(extent(cells) for _, cells in head) > 1:
        titles = _count_titles(head)
    else:
        titles = _count_column_titles(path, head) if header is None else 0
    if titles:
        _log.info("%s: the table starts on line %d.", path, head[titles][0])
    head = head[titles:]
    if len(head) > 2 and head[2][1][0].startswith('{"ImportId"'):
        _log.info("%s: leaving out the rows of Qualtrics' questions and import IDs.", path)
        del head[1:3]
    return head


def _count_titles(head: list[Row]) -> int:
    """The number of rows above the header: they are narrower than the table under them."""
    widest_line, widest = max(head, key=lambda row: extent(row[1]))
    width, widest_has_value = extent(widest), any(map(holds_value, widest))
    most_filled = max(sum(map(bool, cells)) for _, cells in head)
    below = (cells for line, cells in head[:_MAX_TITLES] if line > widest_line)
    values_below = any(any(map(holds_value, cells)) for cells in below)
    for place, (line, cells) in enumerate(head):
        filled, narrower = sum(map(bool, cells)), extent(cells) < width
        set_apart = (
            2 * filled <= width
            or cells[0].startswith("#")
            or not widest[0]
            or values_below
            or widest_line - line > sum(line <= other < widest_line for other, _ in head)
        )
        alone = filled == 1 and (narrower or most_filled > 2)
        if not (alone or (narrower and set_apart and not widest_has_value)):
            return place
    return 0


def _count_column_titles(path: Path, head: list[Row]) -> int:
    """Above a single column a title is as wide as the table, so only a `#` or a gap shows it."""
    texts = [cells[0] for _, cells in head]
    comments = next((place for place, text in enumerate(texts) if not text.startswith("# ")), 0)
    steps = enumerate(pairwise(line for line, _ in head), 1)
    gaps = [place for place, (above, line) in steps if line > above + 1 and place > comments]
    for start in reversed(gaps if 2 * len(gaps) < len(head) else []):
        if start < min(_MAX_TITLES, len(texts) - 2) and _may_head(texts, start):
            if comments or all(map(holds_value, texts[start + 1 :])):
                return start
            raise error_at(
                path,
                head[0][0],
                f"{shown(texts[0])} may be a title above the column {shown(texts[start])}; "
                "delete it if so, or give --header if it names the column",
            )
    return comments if _may_head(texts, comments) else 0  # "# of rooms" is no comment


def _may_head(texts: list[str], place: int) -> bool:
    """Whether no text of a column, down to this one, is a value or comes back below."""
    above = texts[: place + 1]
    distinct = len(set(above)) == len(above) and set(above).isdisjoint(texts[place + 1 :])
    return distinct and not holds_value(texts[place])
