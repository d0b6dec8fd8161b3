"""The text and pictures beside a node."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from fca.drawing import text
from fca.drawing.pictures import Thumbnails
from fca.drawing.shapes import BLUE, INK, MUTED, Picture, Plate, Shape, Text, moved
from fca.incidence import Indices
from fca.names import Names

THUMBNAIL, PITCH, PER_ROW = 36, 39, 3
PADDING = 2


class Label(NamedTuple):
    kind: str
    """"attribute" above the node, "object" below it, or "note" beside it."""
    lines: Sequence[str] = ()
    pictures: Sequence[bytes] = ()

    def __bool__(self) -> bool:
        return bool(self.lines or self.pictures)

    @property
    def size(self) -> float:
        return text.SIZE - 2 if self.kind == "note" else text.SIZE

    @property
    def width(self) -> int:
        widths = [text.width_of(line, self.size) + 2 * PADDING for line in self.lines]
        return ceil(max([*widths, PITCH * min(len(self.pictures), PER_ROW)]))

    @property
    def height(self) -> int:
        return PITCH * ceil(len(self.pictures) / PER_ROW) + text.LINE_HEIGHT * len(self.lines)

    def shapes(self, dx: float, dy: float) -> list[Shape]:
        """Pictures, then text, around this centre. Text beside a node is flush with it."""
        side = 0 if self.pictures or not dx else 1 if dx > 0 else -1
        start, y = side * (PADDING - self.width / 2), -self.height / 2
        shapes: list[Shape] = [Plate(-self.width / 2, y, self.width, self.height)]
        for first in range(0, len(self.pictures), PER_ROW):
            row, inset = self.pictures[first : first + PER_ROW], (PITCH - THUMBNAIL) / 2
            for place, png in enumerate(row):
                x = (place - len(row) / 2) * PITCH
                shapes.append(Picture(x + inset, y + inset, THUMBNAIL, png))
            y += PITCH
        colour = {"attribute": BLUE, "object": INK, "note": MUTED}[self.kind]
        for line in self.lines:
            baseline = y + text.LINE_HEIGHT / 2 + 0.33 * self.size
            italic = self.kind == "object"
            shapes.append(Text(start, baseline, line, colour, self.size, italic, side))
            y += text.LINE_HEIGHT
        return moved(shapes, dx, dy)


def label(names: Names, members: Indices, thumbnails: Thumbnails, most: int, full: bool) -> Label:
    """Name or show `members`, or the first few and how many more there are."""
    shown = (members if len(members) <= most else members[: max(most // 2, 1)]).tolist()
    pictures = [png for png in map(thumbnails.of, shown) if png]
    captioned = len(members) == 1 and names.kind == "object"
    written = [names.all[each] for each in shown if captioned or not thumbnails.of(each)]
    # One name on each line reads best, unless that makes a tall column.
    short = all(text.width_of(name) < 26 for name in written)
    lines = text.lines_of(written, 130 if full else 80 if short or len(written) > 3 else 0)
    if len(shown) < len(members):
        lines.append(f"+{len(members) - len(shown):,} more")
    return Label(names.kind, lines, pictures)
