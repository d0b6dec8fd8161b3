"""Additive line diagrams: a node lies at the sum of the vectors of the irreducibles above it.

Edges that add the same irreducible are parallel, so a Boolean lattice looks like a cube. The
dual, with the irreducibles below a node, is tried too. (Ganter and Wille, Formal Concept Analysis)
"""

import numpy as np

from fca.drawing.layouts.figure import (
    Boxes,
    Points,
    chances,
    cleared,
    cooling,
    make_figure,
    points_of,
    stretched,
    upright,
)
from fca.incidence import Indices
from fca.kernels.layout_geometry import Floats
from fca.kernels.layout_vectors import Sums, anneal

WORK = 6e8
"""The most pairs of an edge and an edge or node to look at."""
TOLERANCE = 1.15
"""How much dearer than the best a shape may be, to keep its edges parallel."""


def additive(boxes: Boxes, edges: Indices, spacing: float) -> Points:
    count = len(boxes.radius)
    downward = _generators(count, edges)
    upward = _generators(count, count - 1 - edges[:, ::-1])[::-1].copy()
    usual = float(np.percentile(boxes.half_width, 70, method="higher"))
    # A small diagram can afford a grid on which neighbours stand level.
    unit_x = max(spacing / 2, usual * (1 if count <= 8 else 0.8)) // 1
    unit_y = max(spacing, float(np.percentile(boxes.above + boxes.below, 85))) * 0.6 // 1
    # The last start puts up with more crossings to keep edges off nodes, which a cube needs.
    cautions = (1.0, 1.0, 1.0, 10.0) if count <= 100 else (1.0,)
    results = []
    for members, direction in (downward, 1.0), (upward, -1.0):
        turns = int(min(WORK / 2 / (len(edges) * (len(edges) + count)), 400 * members.shape[1]))
        last = int(members.sum(axis=1).argmax()) if members.all(axis=1).any() else -1
        for seed, caution in enumerate(cautions):
            figure = make_figure(np.zeros((count, 2)), boxes, edges)
            pull = 1.0 + len(edges) / 150
            sums = Sums(members, _first_vectors(members), unit_x, unit_y, direction, last, pull)
            heats = cooling(turns, caution * (10 + count), 0.5)
            price = anneal(figure, sums, chances(turns, seed), heats, caution)
            results.append((price, -direction, seed, points_of(figure)))
    results.sort()
    good = (points for price, *_, points in results if price <= TOLERANCE * results[0][0])
    shapes = [_proportioned(upright(points, edges)) for points in good]
    # The best shape in which no node has to give way, since that would bend parallel edges.
    for shape in shapes:
        if (whole := stretched(shape, boxes, edges)) is not None:
            return whole
    return cleared(shapes[0], boxes, edges, level=False)


def _proportioned(points: Points) -> Points:
    """A slim or a flat diagram is hard to read. Whole factors keep rounded edges parallel."""
    width, height = np.ptp(points, axis=0)
    return points * np.clip(np.rint([0.65 * height / max(width, 1), 0.7 * width / height]), 1, 2)


def _generators(count: int, edges: Indices) -> Floats:
    """Sets that grow along every edge and tell all nodes apart: in a lattice, the irreducibles."""
    uppers: list[list[int]] = [[] for _ in range(count)]
    for upper, lower in edges.tolist():
        uppers[lower].append(upper)
    sets: list[frozenset[int]] = []
    width = 0
    for covers in uppers:
        members = frozenset[int]().union(*(sets[upper] for upper in covers))
        if len(covers) == 1 or members in sets or (not covers and uppers.count([]) > 1):
            members, width = members | {width}, width + 1
        sets.append(members)
    return np.array([[each in members for each in range(width)] for members in sets], np.float32)


def _first_vectors(members: Floats) -> Floats:
    """Fan the vectors out so that generators that occur together point the same way."""
    shared = members.T.astype(float) @ members
    order = np.linalg.eigh(np.diag(shared.sum(axis=1)) - shared)[1][:, min(1, len(shared) - 1)]
    across = np.argsort(np.argsort(order.round(9), kind="stable")) - len(shared) // 2
    # One that implies or follows from most others lies on a chain, and so points straight on.
    apart = shared < np.minimum.outer(shared.diagonal(), shared.diagonal())
    across = np.rint(across * apart.sum(axis=1) / max(len(shared) - 1, 1))
    return np.column_stack([across, np.full(len(shared), 2)]).astype(np.float32)
