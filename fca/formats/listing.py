"""The parts of `.cxt` and `.slf`: declared counts, then one line per name and per row."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fca.errors import InputError
from fca.formats.text import error_at, shown
from fca.incidence import Incidence

Line = tuple[int, str]
"""A line's number and its text, without padding."""


def parse_count(path: Path, line: Line, kind: str) -> int:
    number, text = line
    if not re.fullmatch("[0-9]{1,18}", text):
        raise error_at(path, number, f"{shown(text)} is not a count; put the number of {kind} here")
    return int(text)


def ends_early(path: Path, last_line: int, expected: str) -> InputError:
    return error_at(
        path,
        last_line,
        f"the file ends before {expected}; copy it again if it was cut off, or correct its counts",
    )


def require_length(path: Path, lines: Sequence[Line], length: int, shape: tuple[int, int]) -> None:
    declared = f"the {shape[0]:,} objects and {shape[1]:,} attributes that it declares"
    if len(lines) < length:
        raise ends_early(path, lines[-1][0], f"the end of {declared}")
    for number, text in lines[length:]:
        if text:
            raise error_at(path, number, f"the file goes on after {declared}; correct its counts")


def parse_rows(path: Path, lines: Sequence[Line], width: int, blank: str, cross: str) -> Incidence:
    """Read one mark per attribute from each line, in either letter case."""
    rows = ["".join(text.split()).upper() for _, text in lines]
    other_mark = re.compile(f"[^{blank}{cross}]")
    for (number, text), row in zip(lines, rows, strict=True):
        if len(row) != width or other_mark.search(row):
            raise error_at(
                path,
                number,
                f"{shown(text)} is not a row of {width:,} marks, each {cross!r} or {blank!r}; "
                "complete the row, or correct the file's counts",
            )
    marks = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), width)
    return Incidence.from_array(marks == ord(cross))


def render_rows(rows: Incidence, blank: str, cross: str, separator: str = "") -> list[str]:
    marks = np.full((len(rows), rows.width), ord(blank), np.uint8)
    marks[rows.owners, rows.items] = ord(cross)
    return [separator.join(row.tobytes().decode()) for row in marks]
