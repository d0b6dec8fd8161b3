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
)
from fca.incidence import Indices
from fca.kernels.layout_geometry import Floats
from fca.kernels.layout_vectors import Sums, anneal

WORK = 6e8
"""The most pairs of an edge and an edge or node to look at."""


def additive(boxes: Boxes, edges: Indices, spacing: float) -> Points:
    count = len(boxes.radius)
    downward = _generators(count, edges)
    upward = _generators(count, count - 1 - edges[:, ::-1])[::-1].copy()
    unit_x = max(spacing / 2, float(np.percentile(boxes.half_width, 70)) * 0.8) // 1
    unit_y = max(spacing, float(np.percentile(boxes.above + boxes.below, 85))) * 0.6 // 1
    starts = 3 if count <= 100 else 1
    results = []
    for members, direction in (downward, 1.0), (upward, -1.0):
        turns = int(min(WORK / 2 / (len(edges) * (len(edges) + count)), 400 * members.shape[1]))
        last = int(members.sum(axis=1).argmax()) if members.all(axis=1).any() else -1
        for seed in range(starts):
            figure = make_figure(np.zeros((count, 2)), boxes, edges)
            pull = 1.0 + len(edges) / 150
            sums = Sums(members, _first_vectors(members), unit_x, unit_y, direction, last, pull)
            heats = cooling(turns, 10 + count, 0.5)
            price = anneal(figure, sums, chances(turns, seed), heats)
            results.append((price, -direction, seed, points_of(figure)))
    points = min(results)[3]
    width, height = np.ptp(points, axis=0)
    points[:, 0] *= np.clip(
        round(0.65 * height / max(width, 1)), 1, 2
    )  # a slim one is hard to read
    return cleared(points, boxes, edges, keep_shape=True)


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
