"""What the text of a table's cell means: a cross, a number or a missing value."""

import re
from collections.abc import Iterable

_TICKS = {"✓", "✔", "☑", "✅", "√"}
_BALLOT_CROSSES = {"✗", "✘", "❌"}
_YES = {"x", "×", "☒", "*", "•", "1", "true", "yes", "wahr", "ja", "vrai", "oui", "verdadero"}
_NO = {"", ".", "-", "–", "☐", "0", "false", "no", "falsch", "nein", "faux", "non", "falso"}
# These are as often codes for something else, so each counts only beside its own opposite.
_LETTERS = (("y", "n"), ("t", "f"), ("+", "-"))
_WHOLE = re.compile(r"(?<=^[01])[.,]0{1,2}$|\ufe0f")  # 1.0, and the suffix that makes an emoji

MISSING = {"", "?", "n/a", "#n/a", "nan", "null"}
"""In lower case. `NA` and `None` are names and values too, so they are not here."""

MISSING_NUMBER = MISSING | {"na", "none", "-", "–", "."}

GROUPING = " \u00a0\u202f'\u2019"


def _number(decimal: str, thousands: str) -> str:
    # Leading zeros make a code, such as 007, which stays text.
    whole = f"[1-9][0-9]{{0,2}}(?:[{thousands}{GROUPING}][0-9]{{3}})+|[1-9][0-9]*|0"
    return f"[-+−]?(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"


NUMBER = {".": re.compile(_number(".", ",")), ",": re.compile(_number(",", "."))}
"""The spelling of a number, by its decimal mark."""


def decimal_marks(text: str) -> set[str]:
    """The decimal marks with which `text` is a number: both for `12`, and for `1,234`."""
    return {mark for mark, number in NUMBER.items() if number.fullmatch(text)}


def as_crosses(values: Iterable[str]) -> list[bool] | None:
    """Which of one column's `values` are crosses, or None if they are not all yes or no.

    >>> as_crosses(["X", "", "yes", "0"]), as_crosses(["x", "y"])
    ([True, False, True, False], None)
    """
    marks = [_WHOLE.sub("", value.casefold()) for value in values]
    used = set(marks)
    for cross, blank in _LETTERS:
        if used <= {cross, blank, ""}:
            return [mark == cross for mark in marks]
    if not used <= _YES | _NO | _TICKS | _BALLOT_CROSSES:
        return None
    if used & _TICKS and used & {"x", "×"} and not used & _NO:
        return None  # beside ticks alone, an x may well mean "no"
    crosses = _YES | _TICKS | (_BALLOT_CROSSES if "" in used and not used & _TICKS else set())
    return [mark in crosses for mark in marks]


def is_mark(text: str) -> bool:
    return as_crosses([text]) is not None


def number_text(number: float) -> str:
    """The shortest spelling that reads back as `number`."""
    return repr(float(number) + 0.0).removesuffix(".0")


def cell_text(value: object) -> str:
    """A value from a spreadsheet or an array, as a text file would hold it."""
    if isinstance(value, float):
        return "" if value != value else number_text(value)
    return "" if value is None else str(value)
