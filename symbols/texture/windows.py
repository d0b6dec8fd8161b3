"""Cutting an image into the patches that are described."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.images import Pixels
from symbols.texture.groups import fingerprint
from symbols.texture.reading import MIN_SIDE

Corners = NDArray[np.int64]
"""The top and the left of each window."""

_ZOOMS = (0.5, 0.7, 1.4, 2)
_LONGEST_ZOOMED_SIDE = 2000


def generator(grey: Pixels, seed: int | None) -> np.random.Generator:
    """It depends on the pixels and the seed alone, so not on the other images of a batch."""
    return np.random.default_rng(None if seed is None else [seed, fingerprint(grey)])


def random_corners(grey: Pixels, side: int, count: int, seed: int | None) -> Corners:
    return generator(grey, seed).integers(np.array(grey.shape) - side + 1, size=(count, 2))


def grid_corners(grey: Pixels, side: int) -> Corners:
    """Windows that cover the image from edge to edge, and overlap by half or more."""
    tops, lefts = (
        np.linspace(0, extent - side, -(-2 * (extent - side) // side) + 1).round().astype(np.int64)
        for extent in grey.shape
    )
    return np.array([(top, left) for top in tops for left in lefts])


def cut(grey: Pixels, corners: Corners, side: int) -> Iterator[Pixels]:
    return (grey[top : top + side, left : left + side] for top, left in corners)


def zoomed(grey: Pixels, window: int | None) -> Iterator[Pixels]:
    """The image from further and from nearer, as long as it holds a window."""
    for zoom in _ZOOMS:
        top, left = (max(side - int(_LONGEST_ZOOMED_SIDE / zoom), 0) // 2 for side in grey.shape)
        middle = grey[top : grey.shape[0] - top, left : grey.shape[1] - left]
        method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        copy = np.asarray(
            cv2.resize(middle, None, fx=zoom, fy=zoom, interpolation=method), np.uint8
        )
        if min(copy.shape) >= (window or MIN_SIDE):
            yield copy
