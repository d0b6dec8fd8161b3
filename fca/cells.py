"""What the text of a table's cell means: a cross, a number or a missing value."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

_TICKS = {"✓", "✔", "☑", "✅", "√"}
_BALLOT_CROSSES = {"✗", "✘", "❌"}
_YES = {"x", "×", "☒", "*", "•", "1", "true", "yes", "wahr", "ja", "vrai", "oui", "verdadero"}
_NO = {"", ".", "-", "–", "☐", "0", "false", "no", "falsch", "nein", "faux", "non", "falso"}
# These are as often codes for something else, so each counts only beside its own opposite.
_LETTERS = (("y", "n"), ("t", "f"), ("+", "-"))
# The tail of 1.0 or 1.00e+00, but not of 1.000, which may be a thousand; and an emoji's selector.
_TAIL = re.compile(r"(?<=^[01])(?![.,]000$)([.,]0+)?(e[-+]?0+)?$|\ufe0f")
_FAILED_FORMULAS = {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}

MISSING = {"", "?", "n/a", "nan", "null", "<na>", "\\n"} | _FAILED_FORMULAS
"""In lower case. `NA` and `None` are names and values too, so they are not here."""

MISSING_NUMBER = MISSING | {"na", "none", "-", "–", "."}

_GROUPING = " \u00a0\u202f'\u2019"
_NUMBER = re.compile(
    f"[-+−]?(?:(?:[1-9][0-9]{{0,2}}(?:[,{_GROUPING}][0-9]{{3}})+|[0-9]+)(?:[.][0-9]*)?|[.][0-9]+)"
    "(?:[eE][-+]?[0-9]+)?"
)
_PLAIN = str.maketrans("−", "-", "," + _GROUPING)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_SWAP = str.maketrans(".,", ",.")


def _narrow(text: str) -> str:
    """East Asian keyboards type digits and letters at full width."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def with_point(text: str, decimal: str) -> str:
    """Respell numbers with the mark `decimal` so that they have a decimal point."""
    return text if decimal == "." else text.translate(_SWAP)


def parse_number(text: str) -> float | None:
    """The number that `text` spells with a decimal point, NaN if it is missing, or else None.

    >>> parse_number("1,234.5"), parse_number("NA"), parse_number("1,5")
    (1234.5, nan, None)
    """
    if text.lower() in MISSING_NUMBER:
        return math.nan
    text = _narrow(text)
    number = float(text.translate(_PLAIN)) if _NUMBER.fullmatch(text) else math.inf
    return number if math.isfinite(number) else None


def decimal_marks(text: str) -> set[str]:
    """The decimal marks with which `text` is a number: both for `12`, and for `1,234`."""
    return {mark for mark in ".," if _NUMBER.fullmatch(with_point(_narrow(text), mark))}


def category(text: str) -> str:
    """One spelling for texts that look the same."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def respelled(texts: Sequence[str]) -> list[str]:
    """`texts`, with those that look the same all spelled as the first of them is."""
    firsts: dict[str, str] = {}
    spellings = {text: firsts.setdefault(category(text), text) for text in dict.fromkeys(texts)}
    return list(map(spellings.__getitem__, texts))


def as_crosses(values: Iterable[str]) -> list[bool] | None:
    """Which of one column's `values` are crosses, or None if they are not all yes or no.

    >>> as_crosses(["X", "", "yes", "0"]), as_crosses(["x", "y"])
    ([True, False, True, False], None)
    """
    marks = [_TAIL.sub("", _narrow(value).casefold()) for value in values]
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


def holds_value(text: str) -> bool:
    """Whether a cell holds a number, a yes or a no, as a name would not."""
    return bool(text and (is_mark(text) or decimal_marks(text)))


def cell_text(value: object) -> str:
    """A value from a spreadsheet or an array, as a text file would hold it."""
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(value) + 0.0).removesuffix(".0")
    return "" if value is None else str(value)
