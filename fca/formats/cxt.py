"""Burmeister `.cxt`: `B`, a title, two counts, a comment, the names, and rows of `X` and `.`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from fca.formats import listing
from fca.formats.parsed import Parsed
from fca.formats.text import error_at, read_text, require_line_names, split_lines

if TYPE_CHECKING:
    from fca.context import Context

_HEAD = 5


def read(path: Path) -> Parsed:
    text = read_text(path)
    if text.lstrip().startswith("<"):  # ConExp saves its XML under any suffix
        from fca.formats.cex import read as read_xml

        return read_xml(path)
    lines = list(enumerate(map(str.strip, split_lines(text)), 1))
    lines = lines[next((number - 1 for number, content in lines if content), 0) :]
    if lines[0][1].upper() != "B":
        raise error_at(path, lines[0][0], "a .cxt file starts with the line 'B'; check its format")
    if len(lines) < _HEAD:
        raise listing.ends_early(path, lines[-1][0], "its names")
    count = listing.parse_count(path, lines[2], "objects")
    width = listing.parse_count(path, lines[3], "attributes")
    length = _HEAD + count + width + count
    # An empty line is an empty name or row only where the counts need it.
    filled = lines[:_HEAD] + [line for line in lines[_HEAD:] if line[1]]
    if len(filled) >= length:
        lines = filled
    listing.require_length(path, lines, length, (count, width))
    names = [name for _, name in lines[_HEAD : length - count]]
    rows = listing.parse_rows(path, lines[length - count : length], width, ".", "X")
    return Parsed(rows, names[:count], names[count:])


def render(context: Context) -> str:
    require_line_names(context)
    head = ["B", "", *map(str, context.shape), ""]
    rows = listing.render_rows(context.rows, ".", "X")
    return "\n".join([*head, *context.objects, *context.attributes, *rows, ""])
