"""Moving labels off the edges, to a free side of their node."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fca.drawing.labels import Label
from fca.drawing.layouts.figure import Points
from fca.drawing.marks import GAP, Mark, Offset
from fca.incidence import Indices

Rectangles = NDArray[np.float64]
"""Rows of left, top, right, bottom."""

_APART = np.array([-16, -3, 16, 3])
"""A label this near to another node, or to its labels, could be read as that node's."""


def place_labels(marks: Sequence[Mark], points: Points, edges: Indices) -> list[list[Offset]]:
    """The centre of each label, relative to its node. No move makes labels overlap."""
    offsets = [[mark.home(label) for label in mark.labels] for mark in marks]
    slots = [(node, slot) for node, mark in enumerate(marks) for slot in range(len(mark.labels))]
    reach = np.array([mark.reach + 5 for mark in marks])[:, None]
    taken = np.vstack(
        [
            *(_covered(marks[n].labels[s], points[n], [offsets[n][s]]) for n, s in slots),
            np.hstack([points - reach, points + reach]),
        ]
    )
    owners = np.array([node for node, _ in slots] + [*range(len(marks))])
    lines = points[edges]
    weights = np.where(
        np.array([mark.highlighted for mark in marks], bool)[edges].all(axis=1), 6, 1
    )
    for row, (node, slot) in enumerate(slots):
        mark = marks[node]
        choices = _choices(mark, mark.labels[slot])
        areas = _covered(mark.labels[slot], points[node], choices)
        siblings = owners == node
        siblings[[row, len(slots) + node]] = False
        others = taken[owners != node]
        prices = _hidden_lengths(areas, lines) @ weights + np.append(0, np.full(len(areas) - 1, 3))
        prices += 1e6 * (_overlaps(areas, others) + _overlaps(areas, taken[siblings]))
        prices[1:] += 1e3 * _overlaps(areas[1:] + _APART, others)
        best = int(prices.argmin())
        offsets[node][slot], taken[row] = choices[best], areas[best]
    return offsets


def _choices(mark: Mark, label: Label) -> list[Offset]:
    x, y = mark.home(label)
    if label.kind == "note":
        return [(x, y), (-x, y)]
    corner = label.width / 2 + GAP, y - np.sign(y) * GAP
    level = label.width / 2 + mark.reach + GAP, np.sign(y) * label.height / 2
    return [(x, y), *((side * dx, float(dy)) for dx, dy in (corner, level) for side in (1, -1))]


def _covered(label: Label, point: Points, offsets: Sequence[Offset]) -> Rectangles:
    centres, half = point + offsets, (label.width / 2, label.height / 2)
    return np.hstack([centres - half, centres + half])


def _overlaps(areas: Rectangles, others: Rectangles) -> NDArray[np.intp]:
    left, top, right, bottom = areas.T[:, :, None]
    across = (left < others[:, 2]) & (right > others[:, 0])
    return (across & (top < others[:, 3]) & (bottom > others[:, 1])).sum(axis=1)


def _hidden_lengths(areas: Rectangles, lines: Points) -> NDArray[np.float64]:
    """How much of each line, which runs downward, lies inside each area."""
    left, top, right, bottom = areas.T[:, :, None]
    (x, y), (dx, dy) = lines[:, 0].T, (lines[:, 1] - lines[:, 0] + 1e-9).T
    first, second = (left - x) / dx, (right - x) / dx
    enters = np.maximum(np.maximum(np.minimum(first, second), (top - y) / dy), 0)
    leaves = np.minimum(np.minimum(np.maximum(first, second), (bottom - y) / dy), 1)
    return np.maximum(leaves - enters, 0) * np.hypot(dx, dy)
