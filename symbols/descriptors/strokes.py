"""A canvas's strokes as elements: rows of x, y, the direction across the stroke, and a length."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from symbols.descriptors import Floats
from symbols.kernels.grids import stroke_elements

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_MARGIN = 4


class Strokes:
    def __init__(self, canvas: NDArray[Any]) -> None:
        left, top, width, height = cv2.boundingRect(canvas)
        inked = canvas[top : top + height, left : left + width]
        self._pixels = np.zeros((height + 2 * _MARGIN, width + 2 * _MARGIN), np.uint8)
        self._pixels[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN] = inked
        self._origin = np.array([left - _MARGIN, top - _MARGIN, 0, 0], np.float32)
        self._ink = self._pixels > self._pixels.max() // 2

    def skeleton(self) -> Floats:
        """The middle lines, which do not depend on the pen's width."""
        middle = skeletonize(self._ink)
        return stroke_elements(middle, _blurred(middle), False) + self._origin

    def contour(self) -> Floats:
        """The edges, which tell filled from hollow."""
        edge = self._ink & ~cv2.erode(self._ink.view(np.uint8), _CROSS).view(bool)
        return stroke_elements(edge, _blurred(self._pixels), True) + self._origin


def _blurred(pixels: NDArray[Any]) -> Floats:
    return np.asarray(cv2.GaussianBlur(pixels.astype(np.float32), (5, 5), 1.0), np.float32)
