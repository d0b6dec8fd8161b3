"""Simulated annealing of nodes on layers, priced on the straight lines that will be drawn.

Boxes on one layer never overlap: a move pushes its new neighbours aside, or is dropped.
"""

from typing import NamedTuple

import numpy as np

from fca.incidence import Indices
from fca.kernels.jit import kernel, step
from fca.kernels.layout_geometry import (
    CROSSED,
    Figure,
    Floats,
    crossings,
    edge_nuisance,
    node_nuisance,
    put,
)

OFF_CENTRE = 1.0  # the price of a top or bottom that is one gap from the middle
ASKEW = 0.4  # the price of an edge that is almost vertical, but not quite


class Layers(NamedTuple):
    of_node: Indices
    y: Floats
    above: Floats  # the room for labels over and under each layer
    below: Floats
    gap: float
    pull: float  # the price of an edge as long as the gap; it grows with the square


class Move(NamedTuple):
    """The nodes that move, at most as many as fit here. `x` has every node's new place."""

    nodes: Indices
    old_x: Floats
    x: Floats


@step
def _length_price(figure: Figure, layers: Layers, edge: int) -> float:
    dx = figure.lines[2, edge] - figure.lines[0, edge]
    dy = figure.lines[3, edge] - figure.lines[1, edge]
    return layers.pull * (dx * dx + 0.5 * dy * dy) / layers.gap**2 + ASKEW * (
        0 < abs(dx) < 0.2 * dy
    )


@step
def _price(figure: Figure, layers: Layers, node: int) -> float:
    """What depends on where this node is."""
    total = float(node_nuisance(figure, node))
    if node == 0 or node == len(figure.x) - 1:
        middle = 0.0
        for other in range(len(figure.x)):
            middle += figure.x[other] / len(figure.x)
        total += OFF_CENTRE * ((figure.x[node] - middle) / layers.gap) ** 2
    for place in range(figure.starts[node], figure.starts[node + 1]):
        edge = figure.incident[place]
        total += CROSSED * crossings(figure.lines, edge) + edge_nuisance(figure, edge)
        total += _length_price(figure, layers, edge)
    return total


@step
def _neighbour(figure: Figure, node: int, place: int) -> int:
    edge = figure.incident[place]
    return figure.edges[edge, 0] + figure.edges[edge, 1] - node


@step
def _may_enter(figure: Figure, layers: Layers, node: int, layer: int) -> bool:
    if not 0 <= layer < len(layers.y):
        return False
    for place in range(figure.starts[node], figure.starts[node + 1]):
        if layers.of_node[_neighbour(figure, node, place)] == layer:
            return False
    return figure.above[node] <= layers.above[layer] and figure.below[node] <= layers.below[layer]


@step
def _nearest(figure: Figure, layers: Layers, node: int, x: float) -> int:
    """The other node on this one's layer that is nearest to `x`, or -1."""
    nearest, least = -1, np.inf
    for other in range(len(figure.x)):
        distance = abs(figure.x[other] - x)
        if layers.of_node[other] == layers.of_node[node] and other != node and distance < least:
            nearest, least = other, distance
    return nearest


@step
def _propose(figure: Figure, layers: Layers, move: Move, kind: float, amount: float) -> int:
    """Choose a place for the move's first node. Returns how many nodes that moves."""
    node = move.nodes[0]
    first, degree = figure.starts[node], figure.starts[node + 1] - figure.starts[node]
    x = figure.x[node] + (2 * amount - 1) ** 3 * 3 * layers.gap
    if kind < 0.4:
        other = _nearest(figure, layers, node, x)
        if other >= 0:
            # Two boxes that trade places keep their outer span.
            slack = figure.half_width[other] - figure.half_width[node]
            slack *= np.sign(figure.x[other] - figure.x[node])
            move.x[node], move.x[other] = figure.x[other] + slack, figure.x[node] + slack
            move.nodes[1] = other
            return 2
    elif kind < 0.5 and degree:
        x = figure.x[_neighbour(figure, node, first + int(amount * degree))]
    elif kind < 0.6 and degree:
        x = 0.0
        for place in range(first, first + degree):
            x += figure.x[_neighbour(figure, node, place)] / degree
    elif kind > 0.8:
        layer = layers.of_node[node] + (1 if kind > 0.9 else -1)
        if _may_enter(figure, layers, node, layer):
            layers.of_node[node] = layer
    move.x[node] = np.rint(x)
    return 1


@step
def _push(figure: Figure, layers: Layers, move: Move, count: int) -> int:
    """Add the nodes that must give way. Returns the new count, negative if the move fails."""
    done = 0
    while done < count:
        node = move.nodes[done]
        for other in range(len(figure.x)):
            if layers.of_node[other] != layers.of_node[node] or other == node:
                continue
            need, apart = figure.half_width[node] + figure.half_width[other], move.x[other]
            apart -= move.x[node]
            if abs(apart) < need:
                for earlier in range(count):
                    if move.nodes[earlier] == other or count == len(move.nodes):
                        return -count
                move.x[other] = move.x[node] + (need if apart > 0 else -need)
                move.nodes[count] = other
                count += 1
        done += 1
    return count


@kernel
def anneal(figure: Figure, layers: Layers, move: Move, chances: Floats, heats: Floats) -> float:
    """Try one move for each of `heats`, with four random `chances`.

    Returns the final price without that of the lengths, so that other layers can be compared.
    """
    for turn in range(len(heats)):
        first = int(chances[turn, 0] * len(figure.x))
        move.nodes[0], old_layer = first, layers.of_node[first]
        count = _propose(figure, layers, move, chances[turn, 1], chances[turn, 2])
        count = _push(figure, layers, move, count)
        change = 0.0
        for place in range(count):
            node = move.nodes[place]
            move.old_x[place] = figure.x[node]
            change -= _price(figure, layers, node)
            put(figure, node, move.x[node], layers.y[layers.of_node[node]])
            change += _price(figure, layers, node)
        if count < 0 or change > -heats[turn] * np.log(1 - chances[turn, 3]):
            layers.of_node[first] = old_layer
            for place in range(abs(count)):
                node = move.nodes[place]
                if count > 0:
                    put(figure, node, move.old_x[place], layers.y[layers.of_node[node]])
                move.x[node] = figure.x[node]
    total = 0.0
    for edge in range(len(figure.edges)):
        total += CROSSED / 2 * crossings(figure.lines, edge) + edge_nuisance(figure, edge)
    return total
