"""Splitting an evenly lit image into ink and paper."""

from math import ceil, floor
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.images import Pixels
from symbols.ink.cleaning import Mask
from symbols.kernels.marks import draw_marks, find_marks, stroke_width, sum_marks

THRESHOLD = 0.45  # of the way from paper to ink
_PALEST = 0.25  # of the darkest ink; what shows through from a sheet's back is paler


def tones_between(grey: Pixels, *shares: float) -> NDArray[Any]:
    """The pixels between two shares of the way from the darkest to the lightest."""
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    low, high = (np.array(darkest + share * (lightest - darkest)) for share in shares)
    return cv2.inRange(grey, low, high)


def has_patches(pixels: NDArray[Any]) -> bool:
    """As opposed to the edges of strokes."""
    few = pixels.size // 1000
    return cv2.countNonZero(pixels) > few and cv2.countNonZero(cv2.erode(pixels, square(5))) > few


def extent(mask: Mask) -> int:
    return max(cv2.boundingRect(mask)[2:])


def square(side: int) -> Mask:
    return np.ones((side, side), np.uint8)


def border_of(pixels: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def is_enclosed(stats: NDArray[Any], shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """For each mark, whether it stays off the border."""
    return np.asarray(((stats[:, :2] > 0) & (stats[:, 2:4] < shape[::-1])).all(axis=1))


def _is_framed(light: Mask) -> bool:
    """Whether the dark around much light ink is narrow enough to be a frame, cropped tightly."""
    if light.mean() < 0.25:
        return False
    return bool(np.divide(cv2.boundingRect(light)[2:], light.shape[::-1]).min() > 0.75)


def split_two_tones(grey: Pixels, darkest: float, lightest: float) -> dict[bool, Mask]:
    """Paper is the tone that fills both the image and its border."""
    # Whole thresholds, since numpy would turn every pixel into a float for others.
    dark = grey < ceil((darkest + lightest) / 2)
    overall = np.count_nonzero(dark) / dark.size
    border = border_of(dark)
    reach = THRESHOLD * (lightest - darkest)
    lower, upper = floor(darkest + reach), ceil(lightest - reach)
    likelier = bool(overall > 0.5)
    on_paper = np.count_nonzero(border == likelier) / len(border)
    # Noise breaks the border into many specks, where a tight crop leaves a few strokes on it.
    is_speckled = np.count_nonzero(border[1:] != border[:-1]) > max(len(border) / 16, 40)
    is_framed = likelier and not is_speckled and _is_framed((~dark).view(np.uint8))
    is_clear = on_paper > (0.6 if is_speckled else 0.9) and not is_framed
    return {
        light: (grey > lower if light else grey < upper).view(np.uint8)
        for light in ([likelier] if is_clear else [likelier, not likelier])
    }


def with_and_without_pale_strokes(mask: Mask, contrast: NDArray[Any]) -> list[Mask]:
    """Strokes in a paler ink, or too thin to be dark, are outshone by the darkest ink.

    Ruled lines reach the border, fills and soft edges cling to the ink, and stains are wide.
    """
    if mask.all() or not mask.any():
        return [mask]
    paper = contrast[mask == 0]
    low, usual = np.percentile(paper[:: len(paper) // 1000 + 1], [16, 50])
    contrast = contrast - np.float32(usual)
    least = max(_PALEST * contrast.max(), 6 * (usual - low))  # and clear of the paper's grain
    peaks = cv2.dilate(contrast, square(5))
    pale = ((contrast > THRESHOLD * peaks) & (peaks > least) & (mask == 0)).view(np.uint8)
    runs, stats = find_marks(pale)
    outlines, beside_ink = (
        sum_marks(runs, len(stats), cv2.dilate(other, square(3)).astype(np.float32))
        for other in (1 - pale, mask)
    )
    lengths = (stats[:, 2:4] - stats[:, :2]).max(axis=1)
    is_thin = 2 * stats[:, -1] < outlines * np.maximum(2 * stroke_width(mask), lengths / 7)
    kept = is_thin & (lengths > max(extent(mask) / 10, 4)) & (beside_ink < outlines / 3)
    if not kept.any() or not is_enclosed(stats[kept], mask.shape).all():
        return [mask]
    return [mask | draw_marks(runs, kept, mask.shape), mask]
