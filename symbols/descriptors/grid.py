"""Grids of stroke directions around points of the skeleton and of the contour."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from symbols.descriptors import Features, Floats
from symbols.glyphs import CENTRE, RADIUS
from symbols.kernels.grids import CELLS, farthest_points, fill_grids, stroke_elements

_SAMPLES = 96
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


class _Grid(NamedTuple):
    directions: int
    period: float
    """π where a direction has no sign, else 2π."""
    reach: float
    """Half of the grid's width, in radii of the symbol."""
    position_weight: float


_UPRIGHT = _Grid(4, np.pi, 1.1, 0.8), _Grid(8, 2 * np.pi, 0.6, 0.8)
_TURNED = _Grid(4, np.pi, 0.8, 0.5), _Grid(8, 2 * np.pi, 1.0, 0.5)

CHANNELS = ("skeleton", "contour")


def describe(canvas: NDArray[Any], upright: bool) -> list[Features]:
    """The features of each of `CHANNELS`.

    The skeleton does not depend on the pen's width; the contour tells filled from hollow. Unless
    `upright`, each grid is turned to face away from the centre, so rotation changes nothing.
    """
    ink = canvas > canvas.max() // 2
    skeleton = skeletonize(ink)
    contour = ink & ~cv2.erode(ink.view(np.uint8), _CROSS, borderValue=(0,)).view(bool)
    along_skeleton = stroke_elements(skeleton, _blurred(skeleton.view(np.uint8)), False)
    along_contour = stroke_elements(contour, _blurred(canvas), True)
    on_skeleton, on_contour = _UPRIGHT if upright else _TURNED
    return [
        _features(along_skeleton, on_skeleton, upright),
        _features(along_contour, on_contour, upright),
    ]


def _blurred(pixels: NDArray[Any]) -> Floats:
    return np.asarray(cv2.GaussianBlur(pixels.astype(np.float32), (5, 5), 1.0), np.float32)


def _features(elements: Floats, grid: _Grid, upright: bool) -> Features:
    points = farthest_points(elements, _SAMPLES)
    histograms = np.zeros((len(points), CELLS * CELLS * grid.directions), np.float32)
    fill_grids(elements, points, CENTRE, grid.reach * RADIUS, grid.period, upright, histograms)
    offsets = (points - CENTRE) * (grid.position_weight / RADIUS)
    place = offsets if upright else np.linalg.norm(offsets, axis=1, keepdims=True)
    return Features(points, np.hstack([histograms, place]))
