"""Kanungo's model of printing and scanning, applied to an image."""

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.synthesis.degradation import Kanungo


def add_noise(
    image: NDArray[np.uint8], noise: Kanungo, random: np.random.Generator
) -> NDArray[np.uint8]:
    """A black and white copy of a grey image, with pixels flipped and the ink closed."""
    ink = image < 128
    # Each transform is zero outside its own colour, so the sum is the distance to the other.
    distance = _depth(ink) + _depth(~ink)
    peak = np.where(ink, noise.alpha0, noise.beta0)
    decay = np.where(ink, noise.alpha, noise.beta)
    # The floor changes no outcome, and keeps exp off its slow path for underflow.
    chance = peak * np.exp(np.maximum(-decay * distance * distance, -60)) + noise.eta
    flipped = ink ^ (random.random(ink.shape) < chance)
    return (1 - _close(flipped.view(np.uint8), noise.k)) * np.uint8(255)


def _depth(region: NDArray[np.bool_]) -> NDArray[np.float32]:
    """The Euclidean distance from each pixel to the nearest one outside `region`."""
    depth = cv2.distanceTransform(region.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.asarray(depth, dtype=np.float32)


def _close(ink: NDArray[np.uint8], diameter: int) -> NDArray[np.uint8]:
    if diameter < 2:
        return ink
    offsets = np.arange(diameter) - (diameter - 1) / 2
    disc = (np.hypot(offsets, offsets[:, None]) <= diameter / 2).astype(np.uint8)
    # OpenCV's own closing keeps one anchor for both steps, which shifts the ink for even discs.
    first, second = diameter // 2, (diameter - 1) // 2
    grown = cv2.dilate(np.pad(ink, diameter), disc, anchor=(first, first))
    closed = cv2.erode(grown, disc, anchor=(second, second))
    return np.asarray(closed[diameter:-diameter, diameter:-diameter], dtype=np.uint8)
