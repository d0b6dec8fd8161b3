"""Galicia `.slf`: two counts, then sections of objects, attributes and rows of 0 and 1."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from fca.formats import listing
from fca.formats.parsed import Parsed
from fca.formats.text import error_at, read_text, require_line_names, shown, split_lines

if TYPE_CHECKING:
    from fca.context import Context


def read(path: Path) -> Parsed:
    numbered = enumerate(map(str.strip, split_lines(read_text(path))), 1)
    lines = [line for line in numbered if line[1]] or [(1, "")]
    _require_heading(path, lines[0], "[Lattice]")
    if len(lines) < 3:
        raise listing.ends_early(path, lines[-1][0], "its names")
    count = listing.parse_count(path, lines[1], "objects")
    width = listing.parse_count(path, lines[2], "attributes")
    # Sections are found by position, since a name may look like a heading.
    objects, attributes, rows = 4, 5 + count, 6 + count + width
    for start, heading in (
        (objects, "[Objects]"),
        (attributes, "[Attributes]"),
        (rows, "[relation]"),
    ):
        if start <= len(lines):
            _require_heading(path, lines[start - 1], heading)
    listing.require_length(path, lines, rows + (count if width else 0), (count, width))
    return Parsed(
        listing.parse_rows(path, lines[rows:] if width else [(0, "")] * count, width, "0", "1"),
        [name for _, name in lines[objects : attributes - 1]],
        [name for _, name in lines[attributes : rows - 1]],
    )


def _require_heading(path: Path, line: listing.Line, heading: str) -> None:
    if line[1].lower() != heading.lower():
        raise error_at(
            path,
            line[0],
            f"{heading} belongs here, not {shown(line[1])}; check the file's format and counts",
        )


def render(context: Context) -> str:
    require_line_names(context)
    lines = ["[Lattice]", *map(str, context.shape)]
    lines += ["[Objects]", *context.objects, "[Attributes]", *context.attributes]
    lines += ["[relation]", *listing.render_rows(context.rows, "0", "1", " "), ""]
    return "\n".join(lines)
