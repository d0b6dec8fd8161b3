"""Columns that say which row this is, or when it was made.

New rows have new values there, so learning such a column would flag them all.
"""

import re

import numpy as np

from fca.cells import MISSING_NUMBER
from fca.table import Column

_IDENTIFIERS = {"id", "uid", "uuid", "guid", "identifier", "serial"}
_NUMBERINGS = {"no", "nr", "num", "number"}
_SEQUENCES = {
    *("index", "row", "record", "sample", "order", "batch", "lot", "run", "patient", "subject"),
    *("time", "timestamp", "datetime", "epoch", "date", "day", "week", "month", "year"),
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?|\d{4}-[01]\d"
    r"|\d\d?\.?[- ][^\W\d]{3,9}\.?[- ]\d\d(\d\d)?|[^\W\d]{3,9}\.? \d\d?, \d{4})([ T,]+\d.*)?"
)
_MOST_CODES = 20  # up to this many can be machines or sites, which new rows share
_FEWEST_STEPS = 10


def is_identifier(column: Column) -> bool:
    """Whether the column holds dates, counts the rows, or is named and filled like an ID."""
    last_word = ["", *_WORD.findall(column.name)][-1].lower()
    if column.is_numeric:
        numbers = column.numbers()
        values = numbers[np.isfinite(numbers)]
        is_code = bool((values % 1 == 0).all())
        steps = np.diff(values)
        if is_code and len(steps) >= _FEWEST_STEPS and steps[0] and (steps == steps[0]).all():
            return True
    else:
        texts = [text for text in column.levels.values if text.lower() not in MISSING_NUMBER]
        if all(map(_DATE.fullmatch, texts)):
            return True
        # Levels are numbered as they appear, so these rise where no text comes back.
        values, is_code = column.levels.codes.astype(float), True
        steps = np.diff(values)
    if last_word not in _IDENTIFIERS | _NUMBERINGS | _SEQUENCES:
        return False
    if (steps >= 0).all() or (steps <= 0).all():
        return True
    distinct = len(np.unique(values))
    if last_word in _IDENTIFIERS:
        return is_code and distinct > _MOST_CODES
    return last_word in _NUMBERINGS and is_code and distinct == len(values) > _MOST_CODES
