"""Where everything goes, and the scene that follows from it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fca.drawing import text
from fca.drawing.layouts.figure import Points
from fca.drawing.marks import Mark, Offset
from fca.drawing.shapes import (
    ACCENT,
    EDGE,
    INK,
    Disc,
    Group,
    Line,
    Plate,
    Scene,
    Shape,
    Text,
    moved,
)
from fca.incidence import Indices

MARGIN = 10


class Plan(NamedTuple):
    points: Points
    marks: Sequence[Mark]
    offsets: Sequence[Sequence[Offset]]
    """Of each mark's labels."""
    backdrop: Sequence[Shape] = ()
    """Drawn in place of the edges."""


def edge_lines(points: Points, edges: Indices, colour: str, thickness: float) -> list[Line]:
    starts, ends = points[edges[:, 0]], points[edges[:, 1]]
    rows = np.hstack([starts, ends - starts]).tolist()
    return [Line(x, y, dx, dy, colour, thickness) for x, y, dx, dy in rows]


def compose(
    plan: Plan,
    edges: Indices,
    tooltips: Sequence[str],
    title: str,
    legends: Sequence[tuple[list[Shape], float]],
) -> Scene:
    parts: list[Shape | Group] = [*plan.backdrop]
    lit: list[Shape] = []
    for edge, line in enumerate(edge_lines(plan.points, edges, EDGE, 1)):
        if all(plan.marks[node].highlighted for node in edges[edge]):
            lit.append(line._replace(edge=edge, colour=ACCENT, thickness=2.4))
        elif not plan.backdrop:
            parts.append(line._replace(edge=edge))
    parts += lit
    for node, (x, y) in enumerate(plan.points.tolist()):
        parts.append(Group(x, y, plan.marks[node].shapes(plan.offsets[node]), node, tooltips[node]))
    left, top, right, bottom = _bounds(parts)
    middle = (left + right) / 2
    if title:
        parts.append(Text(middle, top - 16, text.one_line(title), INK, 15))
    for row, (shapes, width) in enumerate(legends, 1):
        parts += moved(shapes, middle - width / 2, bottom + 30 * row)
    left, top, right, bottom = _bounds(parts)
    x, y = np.floor([left - MARGIN, top - MARGIN]).tolist()
    width, height = np.ceil([right + MARGIN - x, bottom + MARGIN - y]).tolist()
    return Scene(x, y, width, height, parts)


def corners(shapes: Iterable[Shape]) -> Points:
    """Points that enclose the shapes. Lines end in discs, and pictures lie on plates."""
    boxes = []
    for shape in shapes:
        x, y = shape.x, shape.y
        if isinstance(shape, Disc):
            boxes.append((x - shape.radius, y - shape.radius, x + shape.radius, y + shape.radius))
        elif isinstance(shape, Plate):
            boxes.append((x, y, x + shape.width, y + shape.height))
        elif isinstance(shape, Text):
            half = text.width_of(shape.text, shape.size) * 0.55  # fonts differ
            x += shape.side * half
            boxes.append((x - half, y - shape.size, x + half, y + 3))
    return np.array(boxes)[:, [0, 1, 0, 3, 2, 1, 2, 3]].reshape(-1, 2)


def _bounds(parts: list[Shape | Group]) -> list[float]:
    points = corners(Scene(0, 0, 0, 0, parts).shapes())
    return [*points.min(axis=0), *points.max(axis=0)]
