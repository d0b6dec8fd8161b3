"""A symbol's ink, centred and scaled on a small square canvas."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.ink.cleaning import resized
from symbols.ink.readings import Ink
from symbols.kernels.marks import stroke_width

SIDE = 176
CENTRE = (SIDE - 1) / 2
RADIUS = 36.0
"""The root mean square distance of the ink from the centre, in pixels of the canvas."""

_THINNEST_STROKE = 1.8


class Glyph(NamedTuple):
    canvas: NDArray[Any]
    """8-bit coverage: 255 is ink."""
    to_image: NDArray[np.float64]
    """The 2 × 3 affine map from x and y on the canvas to the image's own pixels."""
    is_light: bool
    odds: float
    """These two are the ink's."""

    def in_image(self, points: NDArray[Any]) -> NDArray[np.float64]:
        return points @ self.to_image[:, :2].T + self.to_image[:, 2]


def normalise(ink: Ink, upright: bool) -> Glyph:
    """Centre and scale; an upright symbol also has half of its aspect ratio evened out."""
    left, top, width, height = cv2.boundingRect(ink.mask)
    inked = ink.mask[top : top + height, left : left + width]
    centre, scale = _frame(inked, upright)
    # A margin makes a tight crop the same as a loose one, and leaves room to thicken.
    margin = int(4 / scale.min()) + 2
    mask = cv2.copyMakeBorder(inked, margin, margin, margin, margin, cv2.BORDER_CONSTANT)
    lacking = round(_THINNEST_STROKE / scale.min() - stroke_width(mask))
    if lacking > 0:
        pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (lacking + 1 | 1,) * 2)
        mask = cv2.dilate(mask, pen)
    # Warping samples single pixels, so the shrinking is done first, by averaging.
    small = resized(mask * np.uint8(255), min(1.0, 1.5 * scale.min()))
    zoom = np.divide(small.shape[::-1], mask.shape[::-1])
    canvas = _placed(small, (centre + margin + 0.5) * zoom - 0.5, scale / zoom)
    origin = centre + np.array([left, top]) - CENTRE / scale + (1 - ink.zoom) / 2
    to_image = np.column_stack([np.diag(1 / scale), origin]) / ink.zoom
    return Glyph(canvas, to_image, ink.is_light, ink.odds)


def recentred(canvas: NDArray[Any], upright: bool) -> NDArray[Any]:
    """Centre and scale a canvas that has been changed. Its aspect ratio is evened out already."""
    centre, scale = _frame(canvas, upright)
    return _placed(canvas, centre, np.full(2, np.sqrt(scale.prod())))


def _frame(ink: NDArray[Any], upright: bool) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The centroid, and the scale along x and y that brings the ink to `RADIUS`."""
    moments = cv2.moments(ink)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    variances = np.array([moments["mu20"], moments["mu02"]]) / moments["m00"] + 0.25
    stretch = (variances + 0.03 * variances.sum()) ** -0.25 if upright else np.ones(2)
    return centre, stretch * RADIUS / np.sqrt(variances @ stretch**2)


def _placed(ink: NDArray[Any], centre: NDArray[Any], scale: NDArray[Any]) -> NDArray[Any]:
    to_canvas = np.column_stack([np.diag(scale), CENTRE - centre * scale])
    return cv2.warpAffine(ink, to_canvas, (SIDE, SIDE))
