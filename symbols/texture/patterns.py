"""Local binary patterns (Ojala and others, 2002), plain and completed (Guo and others, 2010)."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.images import Pixels
from symbols.kernels.textures import Floats, code_patterns

_TIE = 1e-4  # an interpolated neighbour this close to the centre equals it
_RADII = (1, 2, 4, 7)


def lbp(grey: Pixels) -> NDArray[np.float64]:
    """Histograms of rotation-invariant uniform patterns: 8 neighbours at radius 1, 16 at 2."""
    image = grey.astype(np.float32)
    return np.concatenate([_shares(codes(image, 8 * r, r), 8 * r + 2) for r in (1, 2)])


def completed_lbp(grey: Pixels) -> NDArray[np.float64]:
    """At four radii, the joint histogram of sign pattern, magnitude pattern and centre tone."""
    image, parts = grey.astype(np.float32), []
    for radius in _RADII:
        smooth: Any = cv2.GaussianBlur(image, (0, 0), 0.4 * radius) if radius > 1 else image
        across, down = smooth[:, radius:] - smooth[:, :-radius], smooth[radius:] - smooth[:-radius]
        contrast = max(float(np.abs(across).mean() + np.abs(down).mean()) / 2, 0.01)
        centres = smooth[radius + 1 : -radius - 1, radius + 1 : -radius - 1]
        joint = codes(smooth, 8, radius) * 20 + codes(smooth, 8, radius, contrast) * 2
        joint += centres > centres.mean() + _TIE
        parts.append(np.sqrt(_shares(joint, 200)))
    return np.concatenate(parts)


def codes(image: Floats, neighbours: int, radius: int, contrast: float | None = None) -> Pixels:
    """The code of each pixel that is more than `radius` from the edge.

    A neighbour counts if it is no darker than the pixel or, given `contrast`, differs that much.
    """
    low, high = (-np.inf, -_TIE) if contrast is None else (-contrast, contrast)
    found = np.empty([side - 2 * radius - 2 for side in image.shape], np.uint8)
    code_patterns(image, *_ring(neighbours, radius), np.float32(low), np.float32(high), found)
    return found


@cache
def _ring(neighbours: int, radius: int) -> tuple[NDArray[np.int64], Floats]:
    angles = 2 * np.pi * np.arange(neighbours) / neighbours
    points = (radius * np.column_stack([-np.sin(angles), np.cos(angles)])).round(9)
    corners = np.floor(points)
    y, x = (points - corners).T
    weights = np.column_stack([(1 - y) * (1 - x), (1 - y) * x, y * (1 - x), y * x])
    return corners.astype(np.int64), weights.astype(np.float32)


def _shares(found: Pixels, bins: int) -> NDArray[np.float64]:
    return np.bincount(found.ravel(), minlength=bins) / found.size
