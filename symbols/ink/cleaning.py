"""Removing scanner noise and dust from a symbol's ink."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.kernels.marks import (
    draw_marks,
    far_and_small,
    find_marks,
    stroke_width,
    sum_marks,
    usual_tone,
)

Mask = NDArray[Any]
"""8-bit pixels: 1 for ink and 0 for paper."""

_SPECK_AREA, _DOT_AREA = 4, 12
_NOISY_SPECKS = 12
_MOST_DOTS = 200
_SMALL = 96  # pixels a side
_BLOCK = 6
_LEAST_GRAIN = 0.04
_WIDE_BLUR = 4.0  # joins the crumbs of a faint stroke
_LEAST_PATCH, _LEAST_SYMBOL = 50, 200  # ink beyond chance, in deviations of the blurred specks
_BLURS = 0.9, 1.2, 1.6, 2.2, 3.0


def resized(pixels: NDArray[Any], zoom: float) -> NDArray[Any]:
    """Shrink by averaging, to no less than one pixel."""
    size = [max(1, round(side * zoom)) for side in pixels.shape[::-1]]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def cleanings(mask: Mask) -> list[Mask]:
    """Without specks, but with the dots of a clean drawing. A small noisy one is done two ways."""
    runs, stats = find_marks(mask)
    if len(stats) <= 1:
        return [mask]
    areas = stats[:, -1]
    if np.count_nonzero(areas <= _SPECK_AREA) >= _NOISY_SPECKS:
        if _is_dotted(stats, mask.size):
            return [mask]
        denoised = _denoised(mask)
        if max(mask.shape) > _SMALL or areas.max() <= _DOT_AREA:
            return [denoised]
        # The blurs that join crumbs also merge a small symbol's strokes.
        whole = draw_marks(runs, areas > _SPECK_AREA, mask.shape)
        is_crumbling = (whole & denoised).sum() < 0.8 * (mask & denoised).sum()
        return [denoised, whole] if is_crumbling else [whole, denoised]
    least_area = min(0.4 * stroke_width(mask) ** 2, 0.02 * areas.max())
    kept = (areas >= least_area) & ~far_and_small(stats, areas, 0.5)
    return [draw_marks(runs, kept, mask.shape)]


def _is_dotted(stats: NDArray[Any], size: int) -> bool:
    """Drawn dots are evenly spaced, unlike specks, and do not fill the image as dithering does."""
    is_dot = stats[:, -1] <= _DOT_AREA
    if np.count_nonzero(is_dot) > _MOST_DOTS:
        return False
    dots = stats[is_dot]
    places = (dots[:, 0] + dots[:, 2] + 1j * (dots[:, 1] + dots[:, 3])) / 2
    gaps = np.partition(abs(places - places[:, None]), 1)[:, 1]
    usual = np.median(gaps)
    return bool(np.mean(abs(gaps / usual - 1) < 0.2) >= 0.9 and len(dots) * usual**2 < size / 2)


def _denoised(mask: Mask) -> Mask:
    """Find where the ink is denser than the specks, and draw the strokes there."""
    pixels = mask.astype(np.float32)
    half = resized(pixels, 0.5)
    density, grain = _noise(half)
    near = _near_strokes(half - density, grain / _WIDE_BLUR)
    near = cv2.resize(near, mask.shape[::-1], interpolation=cv2.INTER_NEAREST)
    left, top, width, height = cv2.boundingRect(near)
    if width:
        box = np.s_[top : top + height, left : left + width]
        near[box] = _strokes(pixels[box] - density, near[box].copy(), grain)
    return near


def _noise(half: NDArray[Any]) -> tuple[float, float]:
    """The specks' density, and their *grain*: the deviation that a blur leaves, times its σ."""
    blocks = np.sort(resized(half, 2 / _BLOCK), axis=None)
    # Strokes only add ink, so the lightest blocks show how dark one of bare paper can be.
    low, usual = blocks[len(blocks) // 10], blocks[len(blocks) // 3]
    paper = blocks[: blocks.searchsorted(usual + 5 * (usual - low) + 0.15)]
    density, deviation = (each.item() for each in cv2.meanStdDev(paper))
    return density, max(_grain((deviation * _BLOCK) ** 2), _LEAST_GRAIN)


def _grain(variance: float) -> float:
    """Of independent pixels with this variance. A Gaussian blur averages 4πσ² of them."""
    return math.sqrt(variance / (4 * math.pi))


def _near_strokes(half: NDArray[Any], deviation: float) -> Mask:
    """The patches that a wide blur leaves darker than chance would."""
    beyond_chance = _blurred(half, _WIDE_BLUR / 2) - 2.2 * deviation
    runs, stats = find_marks((beyond_chance > 0).view(np.uint8))
    masses = sum_marks(runs, len(stats), beyond_chance)
    kept = (masses > _LEAST_PATCH * deviation) & ~far_and_small(stats, masses, 0.15)
    kept &= masses.max(initial=0) > _LEAST_SYMBOL * deviation
    return draw_marks(runs, kept, half.shape)


def _strokes(excess: NDArray[Any], near: Mask, grain: float) -> Mask:
    """Blur no more than it takes to make the strokes whole, since close ones would merge."""
    for sigma in _BLURS:
        blurred = _blurred(excess, sigma)
        tone = usual_tone(blurred, near)
        # A stroke that is only partly inked has a grain of its own.
        inked = min(1.2 * tone, 1)
        if tone > 4 * (grain + _grain(inked * (1 - inked))) / sigma:
            break
    strokes = _cut(blurred, near, sigma, grain)
    # A thick stroke can stand more blurring, which its ragged edges need.
    if (wider := min(stroke_width(strokes) / 3, 2)) > 1.2 * sigma:
        strokes, sigma = _cut(_blurred(excess, wider), near, wider, grain), wider
    runs, stats = find_marks(strokes)
    return draw_marks(runs, stats[:, -1] >= 4 * sigma**2, strokes.shape)


def _cut(blurred: NDArray[Any], near: Mask, sigma: float, grain: float) -> Mask:
    """A faint stroke is compared with its own tone, or a filled shape would outshine it."""
    tone, side = usual_tone(blurred, near), 2 * round(3 * sigma) + 1
    peaks = cv2.dilate(blurred, np.ones((side, side), np.uint8))
    least = max(tone / 3, 3 * grain / sigma)
    return near & (blurred > 0.6 * peaks.clip(least, max(tone, least)))


def _blurred(pixels: NDArray[Any], sigma: float) -> NDArray[Any]:
    side = 2 * round(2.5 * sigma) + 1
    # Reflection would double the specks on the border.
    return cv2.GaussianBlur(pixels, (side, side), sigma, borderType=cv2.BORDER_CONSTANT)
