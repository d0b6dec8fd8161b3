"""What is wrong with a straight-line drawing, counted in branch-free loops that vectorise."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.incidence import Indices, Offsets
from fca.kernels.jit import inline, kernel, step

Floats = NDArray[np.float32]

# The least and the comfortable distance from a node's rim to another node's edge.
CLEARANCE, COMFORT = np.float32(1.5), np.float32(7)
LEAST_DROP = 10
# Prices, in tenths of a crossing, of an edge through a node, close to it, and under its labels.
PIERCED, GRAZED, COVERED, CROSSED = 50, 8, 3, 10


class Figure(NamedTuple):
    """Nodes with the boxes that hold their labels, and edges. `y` grows downward."""

    x: Floats
    y: Floats
    radius: Floats
    half_width: Floats
    above: Floats
    below: Floats
    edges: Indices
    lines: Floats  # a copy of the edges' coordinates, in rows x1, y1, x2, y2
    starts: Offsets
    incident: Indices  # the edges of node `i` are incident[starts[i]:starts[i + 1]]


@step
def put(figure: Figure, node: int, x: float, y: float) -> None:
    figure.x[node], figure.y[node] = x, y
    for place in range(figure.starts[node], figure.starts[node + 1]):
        edge = figure.incident[place]
        row = 0 if figure.edges[edge, 0] == node else 2
        figure.lines[row, edge], figure.lines[row + 1, edge] = x, y


@inline
def _passes(figure: Figure, edge: int, node: int, margin: np.float32) -> bool:
    """Whether an edge comes within `margin` of a node that is not one of its ends."""
    lines = figure.lines
    dx, dy = lines[2, edge] - lines[0, edge], lines[3, edge] - lines[1, edge]
    x, y = figure.x[node] - lines[0, edge], figure.y[node] - lines[1, edge]
    along, across, length = x * dx + y * dy, x * dy - y * dx, dx * dx + dy * dy
    reach = figure.radius[node] + margin
    return (along > np.float32(0)) & (along < length) & (across * across < reach * reach * length)


@inline
def _nuisance(figure: Figure, edge: int, node: int) -> np.int32:
    """The price of an edge near a node. Its own edges pay a constant, which changes nothing."""
    lines = figure.lines
    x1, y1, x2, y2 = lines[0, edge], lines[1, edge], lines[2, edge], lines[3, edge]
    top, bottom = figure.y[node] - figure.above[node], figure.y[node] + figure.below[node]
    slope = (x2 - x1) / (y2 - y1)
    enters = x1 + (max(top, y1) - y1) * slope - figure.x[node]
    leaves = x1 + (min(bottom, y2) - y1) * slope - figure.x[node]
    half = figure.half_width[node]
    covered = (top < y2) & (bottom > y1) & (min(enters, leaves) < half)
    covered &= max(enters, leaves) > -half
    return np.int32(
        COVERED * covered
        + GRAZED * _passes(figure, edge, node, COMFORT)
        + PIERCED * _passes(figure, edge, node, CLEARANCE)
    )


@step
def crossings(lines: Floats, edge: int) -> int:
    """The edges that cross this one. A shared end gives an exact zero, and so is no crossing."""
    x, y = lines[0, edge], lines[1, edge]
    dx, dy = lines[2, edge] - x, lines[3, edge] - y
    count = np.int32(0)
    for other in range(lines.shape[1]):
        x1, y1 = lines[0, other] - x, lines[1, other] - y
        x2, y2 = lines[2, other] - x, lines[3, other] - y
        splits = (dx * y1 - dy * x1) * (dx * y2 - dy * x2) < np.float32(0)
        side = (x1 - dx) * (y2 - dy) - (y1 - dy) * (x2 - dx)
        count = np.int32(count + (splits & ((x1 * y2 - y1 * x2) * side < np.float32(0))))
    return int(count)


@step
def edge_nuisance(figure: Figure, edge: int) -> int:
    total = np.int32(0)
    for node in range(len(figure.x)):
        total = np.int32(total + _nuisance(figure, edge, node))
    return int(total)


@step
def node_nuisance(figure: Figure, node: int) -> int:
    total = np.int32(0)
    for edge in range(len(figure.edges)):
        total = np.int32(total + _nuisance(figure, edge, node))
    return int(total)


@step
def overlaps(figure: Figure, node: int) -> int:
    """The other nodes whose boxes overlap this one's."""
    count = -1
    for other in range(len(figure.x)):
        apart, lower = abs(figure.x[other] - figure.x[node]), figure.y[other] - figure.y[node]
        count += (
            (apart < figure.half_width[node] + figure.half_width[other])
            & (lower < figure.below[node] + figure.above[other])
            & (-lower < figure.above[node] + figure.below[other])
        )
    return count


@step
def _faults(figure: Figure, node: int) -> int:
    count = np.int32(overlaps(figure, node))
    for edge in range(len(figure.edges)):
        count = np.int32(count + _passes(figure, edge, node, CLEARANCE))
    for place in range(figure.starts[node], figure.starts[node + 1]):
        own = figure.incident[place]
        if figure.lines[3, own] - figure.lines[1, own] < LEAST_DROP:
            return 1 << 30
        for other in range(len(figure.x)):
            count = np.int32(count + _passes(figure, own, other, CLEARANCE))
    return int(count)


@kernel
def nudge(figure: Figure, shifts: Floats) -> int:
    """Give each faulty node the first of the best `shifts`. Returns 0 if no fault is left."""
    left = 0
    for node in range(len(figure.x)):
        x, y = figure.x[node], figure.y[node]
        fewest, best_x, best_y = _faults(figure, node), x, y
        for shift in range(len(shifts)):
            if not fewest:
                break
            put(figure, node, x + shifts[shift, 0], y + shifts[shift, 1])
            faults = _faults(figure, node)
            if faults < fewest:
                fewest, best_x, best_y = faults, figure.x[node], figure.y[node]
        put(figure, node, best_x, best_y)
        left += fewest
    return left
