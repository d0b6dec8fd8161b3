"""A symbol's ink, centred and scaled on a small square canvas."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.ink import Ink, resized, stroke_width

SIDE = 128
CENTRE = (SIDE - 1) / 2
RADIUS = 24.0
"""The root mean square distance of the ink from the centre, in pixels of the canvas."""

_THINNEST_STROKE = 1.8


class Glyph(NamedTuple):
    canvas: NDArray[Any]
    """8-bit coverage: 255 is ink."""
    to_image: NDArray[np.float64]
    """The 2 × 3 affine map from x and y on the canvas to the image's own pixels."""

    def in_image(self, points: NDArray[Any]) -> NDArray[np.float64]:
        return points @ self.to_image[:, :2].T + self.to_image[:, 2]


def normalise(ink: Ink, upright: bool) -> Glyph:
    """Centre and scale; an upright symbol also has half of its aspect ratio evened out."""
    left, top, width, height = cv2.boundingRect(ink.mask)
    centre, scale = _frame(ink.mask[top : top + height, left : left + width], upright)
    # A margin makes a tight crop the same as a loose one, and leaves room to thicken.
    margin = int(4 / scale.min()) + 2
    mask = np.pad(ink.mask[top : top + height, left : left + width], margin)
    lacking = round(_THINNEST_STROKE / scale.min() - stroke_width(mask))
    if lacking > 0:
        pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (lacking + 1 | 1,) * 2)
        mask = cv2.dilate(mask, pen)
    # Warping samples single pixels, so the shrinking is done first, by averaging.
    small = resized(mask * np.uint8(255), min(1.0, 1.5 * scale.min()))
    zoom = np.divide(small.shape[::-1], mask.shape[::-1])
    canvas = _placed(small, (centre + margin + 0.5) * zoom - 0.5, scale / zoom)
    origin = centre + np.array([left, top]) - CENTRE / scale
    return Glyph(canvas, np.column_stack([np.diag(1 / scale), origin]) / ink.zoom)


def warped(canvas: NDArray[Any], upright: bool, random: np.random.Generator) -> NDArray[Any]:
    """The canvas as another hand or pen might have drawn it."""
    turn = random.normal(0, 0.08) if upright else random.uniform(0, 2 * np.pi)
    cosine, sine = np.cos(turn), np.sin(turn)
    linear = np.array([[cosine, -sine], [sine, cosine]]) @ (
        np.eye(2) + random.normal(0, 0.07, (2, 2))
    )
    bends = random.normal(0, 2, (5, 5, 2)).astype(np.float32)
    grid = np.dstack(np.meshgrid(*[np.arange(SIDE, dtype=np.float32) - CENTRE] * 2))
    # Drawn a little smaller, so that nothing leaves the canvas before it is centred again.
    sources = cv2.transform(grid, 1.1 * linear) + CENTRE
    sources += cv2.resize(bends, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    bent = cv2.remap(canvas, sources[..., 0], sources[..., 1], cv2.INTER_LINEAR)
    # Blurring and cutting at some level gives a thinner or a thicker pen.
    blurred = cv2.GaussianBlur(bent, (0, 0), random.uniform(0.5, 1.5)).astype(np.float32)
    level = max(float(blurred[bent >= bent.max() / 2].mean()), 1) * random.uniform(0.3, 0.7)
    inked = np.clip((blurred / level - 0.5) * 255, 0, 255).astype(np.uint8)
    if not inked.any():
        return canvas
    centre, scale = _frame(inked, upright)
    # The aspect ratio was evened out once already.
    return _placed(inked, centre, np.full(2, np.sqrt(scale.prod())))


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
