"""Finding ink under uneven light, by comparing each pixel with the paper around it."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.images import Pixels
from symbols.ink.cleaning import Mask, resized
from symbols.ink.tones import THRESHOLD, is_enclosed, square, with_and_without_pale_strokes
from symbols.kernels.marks import draw_marks, find_marks, sum_marks


def local_polarities(grey: Pixels) -> list[bool]:
    """Ink departs further from the median tone around it than paper does."""
    around = cv2.medianBlur(resized(grey, min(1, 64 / max(grey.shape))), 41)
    departure = grey.astype(np.float32) - cv2.resize(around, grey.shape[::-1])
    cubes = departure * departure * departure
    skew = cubes.sum() / max(np.abs(cubes).sum(), 1)
    likelier = bool(skew > 0)
    return [likelier] if abs(skew) > 0.5 else [likelier, not likelier]


def under_uneven_light(grey: Pixels, is_light: bool) -> list[Mask]:
    """Threshold each pixel's contrast with the paper around it, which shadows do not change."""
    smooth: NDArray[Any] = cv2.GaussianBlur(grey, (0, 0), max(0.5, max(grey.shape) / 1000))
    as_dark = 255 - smooth if is_light else smooth
    paper = _paper_behind(as_dark, is_light).astype(np.float32)
    lighting = 255 - paper if is_light else paper
    contrast = (paper - as_dark) / (lighting + 16)
    step = max(1, max(grey.shape) // 256)
    floor, typical = np.percentile(contrast[::step, ::step], [5, 30])
    peak = contrast.max()
    if peak < 0.08 or peak - typical < 12 * (typical - floor):  # the grain of blank paper
        return [np.zeros_like(grey)]
    ink = np.median(contrast[contrast > (typical + peak) / 2])
    mask = (contrast > typical + THRESHOLD * (ink - typical)).view(np.uint8)
    return with_and_without_pale_strokes(mask, contrast)


def _paper_behind(grey: NDArray[Any], is_inverted: bool) -> NDArray[Any]:
    """The image with its dark marks painted over by the paper beside them."""
    side = max(grey.shape) // 5 | 1
    # A closing would fill the dim edge of a slope too, unless the image goes on beyond it.
    # Strokes are closed first, so that those on the border do not go on with it.
    padded = np.pad(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, square(side // 4 | 1)), side, "edge")
    paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, square(side))[side:-side, side:-side]
    # Light varies the lighter tone most, which in an inverted image is the ink.
    filled = _filled_shapes(paper - np.float32(grey.min()), 0.5 if is_inverted else 0.25)
    if not filled.any():
        return paper
    zoom = min(1, 64 / max(grey.shape))
    gaps = cv2.dilate(resized(filled * np.uint8(255), zoom), square(3))
    painted = cv2.inpaint(resized(paper, zoom), gaps, 2, cv2.INPAINT_NS)
    around = cv2.dilate(filled, square(side // 4 | 1)).view(bool)
    return np.where(around, np.maximum(paper, cv2.resize(painted, grey.shape[::-1])), paper)


def _filled_shapes(tones: NDArray[Any], ink_level: float) -> Mask:
    """Shadows survive a closing too, but they reach in from the border, and are softer or paler."""
    runs, stats = find_marks((tones < ink_level * tones.max()).view(np.uint8))
    beside = cv2.dilate(tones, square(max(tones.shape) // 40 | 3))
    on_sharp_edge = (tones < 0.8 * ink_level * beside) & (beside > 0.5 * tones.max())
    is_inked = sum_marks(runs, len(stats), on_sharp_edge.astype(np.float32)) > 0
    filled = draw_marks(runs, is_enclosed(stats, tones.shape) | is_inked, tones.shape)
    # Grain and a slope of light lift a pale shape above the darkest tone.
    runs, stats = find_marks((tones < 0.5 * tones.max()).view(np.uint8))
    return filled | draw_marks(runs, is_enclosed(stats, tones.shape), tones.shape)
