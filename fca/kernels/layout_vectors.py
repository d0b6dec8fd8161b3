"""Simulated annealing of the vectors whose sums place the nodes of an additive diagram."""

from typing import NamedTuple

import numpy as np

from fca.kernels.jit import kernel, step
from fca.kernels.layout_geometry import (
    CROSSED,
    Figure,
    Floats,
    crossings,
    edge_nuisance,
    overlaps,
    put,
)

OVERLAPPING = 60
HIGHEST = 4  # the longest drop of a vector, in grid units


class Sums(NamedTuple):
    members: Floats  # 1 where a node (row) has a generator (column)
    vectors: Floats  # across and down, in grid units
    unit_x: float
    unit_y: float
    direction: float  # 1 where sums grow downward, -1 where upward
    last: int  # the node that has every generator, or -1
    pull: float


@step
def _place(figure: Figure, sums: Sums) -> None:
    last_x, last_y, furthest = 0.0, 0.0, 0.0
    for node in range(len(figure.x)):
        x, y = 0.0, 0.0
        for generator in range(len(sums.vectors)):
            x += sums.members[node, generator] * sums.vectors[generator, 0]
            y += sums.members[node, generator] * sums.vectors[generator, 1]
        put(figure, node, x * sums.unit_x, y * sums.unit_y * sums.direction)
        if node == sums.last:
            last_x, last_y = x, y
        else:
            furthest = max(furthest, y)
    if sums.last >= 0 and last_y > furthest + HIGHEST:
        # The sum of all vectors would hang far from the rest, on edges parallel to nothing.
        first, end = figure.starts[sums.last], figure.starts[sums.last + 1]
        last_x = 0.0
        for place in range(first, end):
            edge = figure.incident[place]
            last_x += figure.x[figure.edges[edge, 0] + figure.edges[edge, 1] - sums.last]
        y = (furthest + 3) * sums.unit_y * sums.direction
        put(figure, sums.last, np.rint(last_x / (end - first) / sums.unit_x) * sums.unit_x, y)


@step
def _price(figure: Figure, sums: Sums, caution: float) -> float:
    _place(figure, sums)
    total, lines = 0.0, figure.lines
    for edge in range(len(figure.edges)):
        dx = (lines[2, edge] - lines[0, edge]) / sums.unit_y
        dy = (lines[3, edge] - lines[1, edge]) / sums.unit_y
        total += CROSSED / 2 * crossings(lines, edge) + caution * edge_nuisance(figure, edge)
        # Short edges, none much flatter than a diagonal, and a drop of two units as the norm.
        total += sums.pull * (dx * dx / dy + 0.6 * dy + 2 / dy)
    for node in range(len(figure.x)):
        total += caution * OVERLAPPING * overlaps(figure, node)
    return total + 2 * abs(figure.x[0] - figure.x[-1]) / sums.unit_y


@kernel
def anneal(figure: Figure, sums: Sums, chances: Floats, heats: Floats, caution: float) -> float:
    """Try one change for each of `heats`, with four random `chances`.

    `caution` multiplies the prices of overlaps and of edges near nodes. Returns the final price
    without it, so that searches can be compared.
    """
    vectors, price = sums.vectors, _price(figure, sums, caution)
    for turn in range(len(heats)):
        one, kind, amount = int(chances[turn, 0] * len(vectors)), chances[turn, 1], chances[turn, 2]
        other = int(amount * len(vectors))
        old_x, old_y, other_x = vectors[one, 0], vectors[one, 1], vectors[other, 0]
        if kind < 0.2:
            vectors[one, 0], vectors[other, 0] = other_x, old_x
        elif kind < 0.27:  # this keeps the last node where it is, under the first
            vectors[one, 0] += 1
            vectors[other, 0] -= 1
        elif kind < 0.45:
            vectors[one, 1] = 1 + int(amount * HIGHEST)
        else:
            vectors[one, 0] += np.sign(amount - 0.5) * (1 + int(6 * ((kind - 0.45) / 0.55) ** 3))
        tried = _price(figure, sums, caution)
        if tried - price <= -heats[turn] * np.log(1 - chances[turn, 3]):
            price = tried
        else:
            vectors[other, 0] = other_x
            vectors[one, 0], vectors[one, 1] = old_x, old_y
    return _price(figure, sums, 1.0)
