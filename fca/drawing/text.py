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
    """Names share a line as long as they fit in `width`. A very long name is wrapped."""
    lines: list[str] = []
    for name in map(one_line, names):
        if lines and width_of(f"{lines[-1]}, {name}") <= width:
            lines[-1] += f", {name}"
        elif len(name) <= _LONGEST_LINE + 6:
            lines.append(name)
        else:
            wrapped = textwrap.wrap(name, _LONGEST_LINE)
            lines += wrapped if len(wrapped) <= 3 else [*wrapped[:2], wrapped[2] + "…"]
    return lines


def number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}"


def _letter_width(letter: str) -> float:
    if letter in _WIDTHS:
        return _WIDTHS[letter]
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.05
    return 0.64 if letter.islower() else 0.85
