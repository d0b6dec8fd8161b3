"""What stands around a table on its sheet: empty rows, totals and notes."""

import logging
import math
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fca.cells import MISSING_NUMBER, decimal_marks, is_mark, parse_number, with_point
from fca.errors import InputError
from fca.formats.text import error_at, shown
from fca.table import Column

Row = tuple[int, list[str]]
"""A row's line number and cells."""

NOTE = re.compile(r"(?i)(?P<titled>sources?|notes?|legend|key):( |$)|\S = |[*†‡]+ ?\w+ ")
"""How a note under a table begins. One that is not titled may as well be an object's name."""

_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt|average|mean):?")
_MAX_FOOTER = 100
_SENTENCE = 4  # words
_ROUNDING = 0.02

_log = logging.getLogger("fca")


def extent(cells: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def filled_rows(path: Path, rows: Iterator[Row], footer: list[Row] | None = None) -> Iterator[Row]:
    """The rows that are not empty. Given a list for the `footer`, that ends up there instead."""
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
    if footer is not None:
        start = _footer_start(path, tail, {line for line, _ in tail}.intersection(gaps))
        footer += tail[start:]
        del tail[start:]
    yield from tail


def _filled(cells: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, cells)))


def _footer_start(path: Path, tail: list[Row], gaps: set[int]) -> int:
    """A footer opens with a total, a note or a sentence set apart; any lone texts may follow."""
    start = totals = doubtful = len(tail)
    is_wide = any(extent(cells) > 1 for _, cells in tail)
    is_spaced = len(gaps) >= max(len(tail) - 2, 2)
    for place in reversed(range(len(tail))):
        line, cells = tail[place]
        label, *values = _filled(cells)
        note, is_sentence = NOTE.match(label), len(label.split()) >= _SENTENCE
        if _is_total(label, values):
            start = totals = place
        elif values and note and line >= max(gaps, default=0):
            return totals  # the objects are named like notes
        elif values or not (is_wide or note):
            break
        elif line in gaps and (note or (is_sentence and not is_spaced)):
            start = place
        elif note and is_wide:
            if note["titled"] or is_sentence:
                start = place
            doubtful = place
    if doubtful < start:
        raise _doubtful(path, tail[doubtful], "a note", "put an empty row above a note")
    return start


def _is_total(label: str, values: list[str]) -> bool:
    amounts = list(filter(None, map(_amount, values)))
    are_sums = all(map(decimal_marks, amounts)) and not all(map(is_mark, amounts))
    return are_sums and bool(_TOTAL.fullmatch(label))


def _amount(cell: str) -> str:
    return "" if cell.lower() in MISSING_NUMBER else cell.strip("$€£% ")


def leave_out(path: Path, footer: list[Row], columns: list[Column]) -> None:
    """Report the footer under these columns, unless a total in it may as well be an object."""
    for line, cells in footer:
        amounts = (_amount(cell.strip()) for cell in cells)
        fits = [_sums_up(*pair) for pair in zip(columns, amounts, strict=False) if pair[1]][1:]
        if 2 * sum(fits) < len(fits):
            raise _doubtful(path, (line, cells), "a total that does not add up", "delete a total")
    for line, cells in footer:
        _log.warning(
            "%s, line %d: leaving out the footer %s; rename it if it is an object.",
            *(path, line, shown(_filled(cells)[0])),
        )


def _sums_up(column: Column, amount: str) -> bool:
    """Whether a number is about the column's sum or mean, or cannot be one of its values."""
    if not column.is_numeric or column.crosses is not None:
        return True
    return any(
        math.isclose(parse_number(with_point(amount, mark)) or 0, summary, rel_tol=_ROUNDING)
        for mark in decimal_marks(amount)
        for summary in (np.nansum(column.numbers()), np.nanmean(column.numbers()))
    )


def _doubtful(path: Path, row: Row, other: str, remedy: str) -> InputError:
    label = shown(_filled(row[1])[0])
    return error_at(
        path, row[0], f"{label} may be an object or {other}; rename an object, or {remedy}"
    )
