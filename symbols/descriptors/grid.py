"""Grids of stroke directions around points of the skeleton and of the contour."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symbols.descriptors import Features, Floats
from symbols.glyphs import CENTRE, RADIUS
from symbols.kernels.crossings import count_crossings
from symbols.kernels.grids import ACROSS, OUTWARD, RIGHT, sample_grids
from symbols.kernels.strokes import skeleton_and_contour

CROSSINGS = "crossings"
_CROSSING_WEIGHT = 0.2


class _Grid(NamedTuple):
    on_contour: bool
    reach: float
    """Half of the grid's width, in radii of the symbol."""
    position_weight: float
    faces: int = RIGHT
    samples: int = 96


_UPRIGHT = {
    "skeleton": _Grid(False, 1.1, 0.8),
    "contour": _Grid(True, 0.6, 0.8),
    "detail": _Grid(True, 0.25, 0.5, samples=192),
}
# Stray lines move the centre, which matters less to a grid that follows its own stroke.
_TURNED = {
    "skeleton": _Grid(False, 0.8, 0.4, ACROSS),
    "contour": _Grid(True, 1.0, 0.5, OUTWARD),
    "detail": _Grid(True, 0.5, 0.3, ACROSS),
}


def channels(upright: bool) -> dict[str, float]:
    grids = _UPRIGHT if upright else _TURNED
    reaches = {name: grid.reach * RADIUS for name, grid in grids.items()}
    return reaches | {CROSSINGS: 2 * RADIUS} if upright else reaches


def describe(canvas: NDArray[Any], upright: bool) -> list[Features]:
    """Unless `upright`, the grids turn with the symbol, so rotation changes nothing."""
    elements = skeleton_and_contour(canvas)
    grids = _UPRIGHT if upright else _TURNED
    features = [_features(elements[grid.on_contour], grid) for grid in grids.values()]
    return [*features, _crossings(elements[0], features[0].points)] if upright else features


def _features(elements: Floats, grid: _Grid) -> Features:
    reach, place_scale = grid.reach * RADIUS, grid.position_weight / RADIUS
    return Features(
        *sample_grids(
            elements, grid.samples, grid.on_contour, grid.faces, reach, CENTRE, place_scale
        )
    )


def _crossings(skeleton: Floats, points: Floats) -> Features:
    """Grids blur three close strokes and four into the same, so these are counted as well."""
    place = (points - CENTRE) * (_UPRIGHT["skeleton"].position_weight / RADIUS)
    counts = count_crossings(skeleton, points) * _CROSSING_WEIGHT
    return Features(points, np.concatenate([counts, place], axis=1))
