"""How one node looks: its disc and its labels."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from fca.drawing.labels import Label
from fca.drawing.layouts.figure import Boxes
from fca.drawing.shapes import ACCENT, BLUE, GLOW, INK, PAPER, Disc, Shape

GAP = 3
"""Between a disc and its labels."""

Offset = tuple[float, float]


class Mark(NamedTuple):
    radius: float
    labels: Sequence[Label]
    fill: str | None = None
    """Without one, the upper half tells of own attributes and the lower half of own objects."""
    halves: tuple[bool, bool] = (False, False)
    highlighted: bool = False

    @property
    def reach(self) -> float:
        """The radius with the ring of a highlight."""
        return self.radius + 3 * self.highlighted

    def home(self, label: Label) -> Offset:
        """The label's centre, unless a better place is found."""
        if label.kind == "note":
            return self.reach + GAP + label.width / 2, 0
        beside = max((each.height / 2 for each in self.labels if each.kind == "note"), default=0)
        distance = max(self.reach + GAP, beside + 1) + label.height / 2
        return 0, -distance if label.kind == "attribute" else distance

    def shapes(self, offsets: Sequence[Offset]) -> list[Shape]:
        shapes = []
        for label, offset in zip(self.labels, offsets, strict=True):
            shapes += label.shapes(*offset)
        if self.highlighted:
            shapes.append(Disc(0, 0, self.reach, GLOW, ACCENT))
        shapes.append(Disc(0, 0, self.radius, self.fill or PAPER, INK))
        for present, colour, half in zip(self.halves, (BLUE, INK), (-1, 1), strict=True):
            if present and not self.fill:
                shapes.append(Disc(0, 0, self.radius - 0.4, colour, half=half))
        return shapes


def boxes_of(marks: Sequence[Mark]) -> Boxes:
    """The room that the marks need with their labels at home."""
    rows = []
    for mark in marks:
        half_width = above = below = mark.reach + 1
        for label in mark.labels:
            x, y = mark.home(label)
            half_width = max(half_width, x + label.width / 2 + 2)
            above, below = max(above, label.height / 2 - y), max(below, label.height / 2 + y)
        rows.append([ceil(each) for each in (mark.reach, half_width, above + 1, below + 1)])
    return Boxes(*np.array(np.reshape(rows, (-1, 4)).T, np.float32, order="C"))
