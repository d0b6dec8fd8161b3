"""Nodes on layers: ordered by barycentres, then annealed for few crossings and short edges."""

import numpy as np
from numpy.typing import NDArray

from fca.drawing.layouts.figure import (
    Boxes,
    Points,
    chances,
    cleared,
    cooling,
    make_figure,
    points_of,
    upright,
)
from fca.incidence import Indices
from fca.kernels.layout_geometry import Floats
from fca.kernels.layout_layers import Layers, Move, anneal

WORK = 6e8
"""The most pairs of an edge and an edge or node to look at, for moves of a single node."""
SPARE_LAYER = 15
"""The price of a layer that the order does not need, in tenths of a crossing."""


def layered(boxes: Boxes, edges: Indices, spacing: float) -> Points:
    """Lay out nodes whose centres are at least `spacing` apart. Edges are sorted by upper end."""
    count = len(boxes.radius)
    roomy = boxes._replace(half_width=np.maximum(boxes.half_width + 3, np.float32(spacing // 2)))
    work_per_turn = (2 * len(edges) / count + 1) * (len(edges) + count)
    affordable = int(WORK / work_per_turn)
    turns = min(affordable, 2000 + count * min(22 * count, 1200))
    spares = (2, 0, 1, 0)[: min(affordable // turns, 4 if count <= 20 else 3)]
    # Only a search that is long enough to order the nodes afresh may melt the first order.
    heat = 45 if turns > 150 * count or len(spares) > 1 else 10
    heats = cooling(turns, heat, 4)
    results = []
    for seed, spare in enumerate(spares):
        trial = _layers(roomy, edges, spacing, spare)
        x = _barycentres(roomy.half_width, edges, trial.of_node, seed)
        figure = make_figure(np.column_stack([x, trial.y[trial.of_node]]), roomy, edges)
        move = Move(np.zeros(8, np.int32), np.zeros(8, np.float32), figure.x.copy())
        price = anneal(figure, trial, move, chances(len(heats), seed), heats)
        # Level layers are easier to read, so each spare one must earn its place.
        results.append((price + spare * SPARE_LAYER, seed, points_of(figure)))
    points = upright(min(results)[2], edges)
    width, height = np.ptp(points, axis=0)
    points[:, 1] *= np.clip(0.7 * width / height, 1, 1.3)  # flat edges are hard to follow
    return cleared(points, boxes, edges)


def _layers(boxes: Boxes, edges: Indices, spacing: float, spare: int) -> Layers:
    """Put each node halfway between the highest and the lowest layer that it could take.

    `spare` empty layers follow the widest one, for its nodes to step out of each other's way.
    """
    count, pairs = len(boxes.radius), edges.tolist()
    depth, height = [0] * count, [0] * count
    for upper, lower in pairs:
        depth[lower] = max(depth[lower], depth[upper] + 1)
    for upper, lower in reversed(pairs):
        height[upper] = max(height[upper], height[lower] + 1)
    last = max(depth)
    of_node = np.array(depth, np.int32)
    if height.count(0) == 1:  # without a bottom, nothing holds the ends of short chains down
        of_node = (of_node + last - np.array(height, np.int32)) // 2
    above, below = np.zeros((2, last + 1), np.float32)
    np.maximum.at(above, of_node, boxes.above)
    np.maximum.at(below, of_node, boxes.below)
    widths = np.bincount(of_node, 2 * boxes.half_width)
    widest = int(widths.argmax())
    above, below = (np.insert(room, widest, [room[widest]] * spare) for room in (above, below))
    of_node[of_node > widest] += spare
    gap = float(max(1.2 * spacing, 0.62 * widths[widest] / max(last + spare, 2)))
    gaps = np.rint(np.maximum(gap, below[:-1] + above[1:] + 14))
    slack = (gaps - below[:-1] - above[1:] - 14) / 2
    above[1:] += slack
    below[:-1] += slack
    y = np.append(0, np.cumsum(gaps)).astype(np.float32)
    return Layers(of_node, y, above, below, float(gaps.mean()), 0.8 + len(edges) / 800)


def _barycentres(
    half_widths: Floats, edges: Indices, layer: Indices, seed: int
) -> NDArray[np.float64]:
    """Sort each layer by the mean place of its nodes' neighbours, again and again."""
    x = chances(len(layer), seed)[:, 0] * 100.0 - np.float64(50)
    ends, others = edges.ravel(), edges[:, ::-1].ravel()
    weights = 1 / np.abs(layer[ends] - layer[others])
    totals = np.maximum(np.bincount(ends, weights, len(layer)), 1e-9)
    rows = [np.flatnonzero(layer == level) for level in range(layer.max() + 1)]
    for row in (rows + rows[::-1]) * (2 + len(layer) // 25):
        means = np.bincount(ends, weights * x[others], len(layer))[row] / totals[row]
        ordered = row[np.argsort(means, kind="stable")]
        half = half_widths[ordered] + 4
        x[ordered] = np.cumsum(2 * half) - half - half.sum()
    return x
