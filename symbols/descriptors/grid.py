"""Grids of stroke directions around points of the skeleton and of the contour."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbols.descriptors import Features, Floats
from symbols.descriptors.strokes import Strokes
from symbols.glyphs import CENTRE, RADIUS
from symbols.kernels.grids import CELLS, farthest_points, fill_grids


class _Grid(NamedTuple):
    on_contour: bool
    samples: int
    reach: float
    """Half of the grid's width, in radii of the symbol."""
    position_weight: float


_UPRIGHT = {
    "skeleton": _Grid(False, 96, 1.1, 0.8),
    "contour": _Grid(True, 96, 0.6, 0.8),
    "detail": _Grid(True, 192, 0.25, 0.5),
}
_TURNED = {
    "skeleton": _Grid(False, 96, 0.8, 0.5),
    "contour": _Grid(True, 96, 1.0, 0.5),
    "detail": _Grid(True, 96, 0.5, 0.5),
}


def channels(upright: bool) -> dict[str, float]:
    return {name: grid.reach * RADIUS for name, grid in (_UPRIGHT if upright else _TURNED).items()}


def describe(canvas: NDArray[Any], upright: bool) -> list[Features]:
    """Unless `upright`, each grid faces away from the centre, so rotation changes nothing."""
    strokes = Strokes(canvas)
    elements = strokes.skeleton(), strokes.contour()
    grids = _UPRIGHT if upright else _TURNED
    return [_features(elements[grid.on_contour], grid, upright) for grid in grids.values()]


def _features(elements: Floats, grid: _Grid, upright: bool) -> Features:
    points = elements[farthest_points(elements, grid.samples), :2]
    offsets = (points - CENTRE) * (grid.position_weight / RADIUS)
    right, down = offsets.T
    if upright:
        facings, place = np.zeros_like(right), offsets
    else:
        facings, place = np.arctan2(down, right), np.hypot(right, down)[:, None]
    # An edge has a dark and a light side; a middle line's direction has no sign.
    directions, period = (8, 2 * np.pi) if grid.on_contour else (4, np.pi)
    histograms = np.zeros((len(points), directions, CELLS * CELLS), np.float32)
    fill_grids(elements, points, facings, grid.reach * RADIUS, period, histograms)
    return Features(points, np.hstack([histograms.reshape(len(points), -1), place]))
