"""Shape contexts: where the rest of the skeleton lies, seen from one of its points.

S. Belongie, J. Malik and J. Puzicha, Shape matching and object recognition using shape contexts,
IEEE TPAMI 24(4), 2002.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbols.descriptors import Features
from symbols.glyphs import CENTRE, RADIUS
from symbols.kernels.grids import farthest_points
from symbols.kernels.strokes import skeleton_and_contour

_SAMPLES, _COUNTED = 96, 256
_SECTORS = 12
_RINGS = 2 * RADIUS / 2.0 ** np.arange(4, -1, -1)  # their outer radii


def channels(upright: bool) -> dict[str, float]:
    return {"shape": _RINGS[-1]}


def describe(canvas: NDArray[Any], upright: bool) -> list[Features]:
    skeleton = skeleton_and_contour(canvas)[0]
    counted = skeleton[farthest_points(skeleton, _COUNTED), :2]
    places = (counted - CENTRE).view(np.complex64)
    offsets = places.T - places[:_SAMPLES]
    angles = np.angle(offsets) - (0 if upright else np.angle(places[:_SAMPLES]))
    sectors = np.floor(angles * (_SECTORS / (2 * np.pi))).astype(int) % _SECTORS
    # One more ring takes what lies beyond the last.
    width = (len(_RINGS) + 1) * _SECTORS
    cells = np.searchsorted(_RINGS, abs(offsets)) * _SECTORS + sectors
    cells += width * np.arange(len(cells))[:, None]
    counts = np.bincount(cells.ravel(), minlength=width * len(cells)).reshape(-1, width)
    inside = counts[:, :-_SECTORS]
    vectors = np.sqrt(inside / inside.sum(axis=1, keepdims=True), dtype=np.float32)
    return [Features(counted[:_SAMPLES], vectors)]
