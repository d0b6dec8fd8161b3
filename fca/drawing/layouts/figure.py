"""What the layouts share: their input, their random numbers and their last step."""

from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.engine.tree import random_keys
from fca.incidence import Indices, offsets
from fca.kernels.layout_geometry import Figure, Floats, nudge

Points = NDArray[np.float64]
"""One row of x and y for each node, in pixels. `y` grows downward."""


class Boxes(NamedTuple):
    """How far each node reaches from its centre, alone and with its labels, in whole pixels."""

    radius: Floats
    half_width: Floats
    above: Floats
    below: Floats


def make_figure(points: Points, boxes: Boxes, edges: Indices) -> Figure:
    x, y = np.array(points.T, np.float32, order="C")
    lines = np.array(points[edges].reshape(-1, 4).T, np.float32, order="C")
    starts = offsets(np.bincount(edges.ravel(), minlength=len(points)))
    incident = (np.argsort(edges.ravel(), kind="stable") // 2).astype(np.int32)
    return Figure(x, y, *boxes, edges, lines, starts, incident)


def points_of(figure: Figure) -> Points:
    return np.column_stack([figure.x, figure.y]).astype(float)


def chances(turns: int, seed: int) -> Floats:
    """Four numbers in [0, 1) for each turn, the same on every machine."""
    return (random_keys(turns, seed).view(np.uint16).reshape(turns, 4) / 2**16).astype(np.float32)


def cooling(turns: int, first: float, last: float) -> Floats:
    """Heats from `first` to `last`, and then down to none, which settles the details."""
    settling = turns // 6
    heats = np.geomspace(first, last, turns - settling), np.geomspace(last, 0.01, settling)
    return np.concatenate(heats, dtype=np.float32)


def upright(points: Points, edges: Indices) -> Points:
    """Make each edge vertical that alone joins all above it to all below, as in a chain."""
    points, y = points.copy(), points[:, 1]
    tops, bottoms = y[edges].T
    for upper, lower in edges.tolist():
        beside = (tops < y[lower]) & (bottoms > y[upper])
        if np.count_nonzero(beside) == 1 == np.count_nonzero((y > y[upper]) & (y <= y[lower])):
            points[y > y[upper], 0] += points[upper, 0] - points[lower, 0]
    return points


def stretched(points: Points, boxes: Boxes, edges: Indices) -> Points | None:
    """The same shape, if enlarging it is enough to part all boxes, and edges from nodes."""
    for stretch in (1, 1), (1.25, 1), (1.5, 1.25), (2, 1.5), (2.5, 2):
        larger = np.rint(points * stretch)
        if not nudge(make_figure(larger, boxes, edges), np.zeros((0, 2), np.float32)):
            return larger
    return None


def cleared(points: Points, boxes: Boxes, edges: Indices, *, level: bool = True) -> Points:
    """Move nodes a little, and enlarge the whole, until no boxes overlap and no edge hits a node.

    This ends because enlarging opens every gap, and shaking parts nodes that coincide or line up.
    """
    sizes = [2, 4, 6, 9, 12, 16, 20, 25, 30, 36, 44, 52, 70, 100]
    directions = [(1, 0), (-1, 0)] if level else [(1, 0), (-1, 0), (0, 1), (0, -1)]
    shifts = np.multiply.outer(sizes, directions).reshape(-1, 2).astype(np.float32)
    for seed in count():
        figure = make_figure(np.rint(points), boxes, edges)
        faults = nudge(figure, shifts)
        while faults and (fewer := nudge(figure, shifts)) < faults:
            faults = fewer
            if faults > len(points) / 8:
                break
        if not faults:
            break
        points = points_of(figure) * (1.15 + min(faults / len(points) + seed / 20, 0.6))
        if seed >= 3:
            points[:, 0] += seed * (chances(len(points), seed)[:, 0] - 0.5)
    return points_of(figure)
