"""What stands above a table's header."""

import logging
from itertools import pairwise
from pathlib import Path

from fca.cells import MISSING_NUMBER, holds_value
from fca.formats.margins import Row, extent
from fca.formats.text import error_at, shown

_MAX_TITLES = 10

_log = logging.getLogger("fca")


def without_titles(path: Path, head: list[Row], header: bool | None) -> list[Row]:
    """The first rows, less those above the header and Qualtrics' two below it."""
    if max(extent(cells) for _, cells in head) > 1:
        titles = _count_titles(head)
        if header is False and _may_be_objects(head, titles):
            titles = 0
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
        # A remark beside one row does not make that row the header.
        wider = sum(len(other) > len(cells) or extent(other) > extent(cells) for _, other in head)
        outgrown = narrower and (2 * wider >= len(head) - place or not widest[0])
        if not (alone or (outgrown and set_apart and not widest_has_value)):
            return place
    return 0


def _may_be_objects(head: list[Row], titles: int) -> bool:
    """Whether the first rows join on to others that have as many cells, and empty ones too."""
    (first_line, first), (line, cells) = head[0], head[titles]
    joined = line - first_line == titles and len(first) == len(cells)
    return joined and not all(all(cells) for _, cells in head[titles:])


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
    return distinct and not holds_value(texts[place]) and texts[place].lower() not in MISSING_NUMBER
