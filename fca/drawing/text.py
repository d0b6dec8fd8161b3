"""Names as lines of text, and their widths without a font at hand."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence

FONTS = ("Helvetica", "Arial", "Liberation Sans", "DejaVu Sans")
SIZE = 12
LINE_HEIGHT = 14

_LONGEST_LINE = 34
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# In ems, for the first three of the fonts, which share their widths.
_WIDTHS = {
    letter: width
    for width, letters in {
        0.24: "'ijl|",
        0.28: " !,./:;I[\\]ft",
        0.36: '()-`r{}"*',
        0.5: "^Jcksvxyz",
        0.56: "#$0123456789?L_abdeghnopqu",
        0.61: "+<=>~FTZ",
        0.67: "&ABEKPSVXY",
        0.78: "CDHNRUwGOQ",
        0.89: "Mm%",
        1.02: "W@…",
    }.items()
    for letter in letters
}


def width_of(text: str, size: float = SIZE) -> float:
    return size * sum(map(_letter_width, unicodedata.normalize("NFD", text)))


def printable(text: str) -> str:
    """Replace the control characters, which XML cannot hold."""
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def lines_of(names: Sequence[str], width: float) -> list[str]:
    """Names share a line as long as they fit in `width`, unless one has a comma of its own."""
    lines: list[str] = []
    shareable = False
    for name in (one_line(each) or "(blank)" for each in names):
        if shareable and "," not in name and width_of(f"{lines[-1]}, {name}") <= width:
            lines[-1] += f", {name}"
        else:
            wrapped = _wrapped(name)
            lines += wrapped
            shareable = len(wrapped) == 1 and "," not in name
    return lines


def number(value: float, digits: int = 3) -> str:
    return f"{value:,.0f}" if 10**digits <= abs(value) < 1e9 else f"{value:.{digits}g}"


def _wrapped(name: str) -> list[str]:
    """At most three lines. The end stays, since paths and scaled attributes differ there."""
    columns = sum(2 if _is_wide(letter) else 1 for letter in name)
    if columns <= _LONGEST_LINE + 6:
        return [name]
    letters = _LONGEST_LINE * len(name) // columns
    lines = textwrap.wrap(name, letters)
    return lines if len(lines) <= 3 else [*lines[:2], "…" + name[1 - letters :]]


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


def _letter_width(letter: str) -> float:
    if letter in _WIDTHS:
        return _WIDTHS[letter]
    if unicodedata.combining(letter):
        return 0
    if _is_wide(letter):
        return 1.05
    return 0.64 if letter.islower() else 0.85
