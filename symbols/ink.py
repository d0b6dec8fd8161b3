"""Telling a symbol's ink from its paper, whatever the light, the polarity and the noise."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.cleaning import Mask, cleaned, resized
from symbols.images import Pixels
from symbols.kernels.marks import draw_marks, find_marks, sum_marks

_LONGEST_SIDE = 2048
_LEAST_CONTRAST = 8
_THRESHOLD = 0.45  # of the way from paper to ink


class Ink(NamedTuple):
    mask: Mask
    is_light: bool
    zoom: float
    """Pixels of the mask per pixel of the image; below 1 for very large images."""


def find_ink(grey: Pixels) -> list[Ink]:
    """The ways to read an image: none if it is blank, and usually one.

    There are two, the likelier first, where either tone could be the ink: a white frame cropped
    tightly on black is also a black block on white.
    """
    zoom = min(1.0, _LONGEST_SIDE / max(grey.shape))
    if zoom < 1:
        grey = resized(grey, zoom)
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    span = lightest - darkest
    if span < _LEAST_CONTRAST:
        return []
    middle_tones = cv2.inRange(grey, np.array(darkest + span / 5), np.array(lightest - span / 5))
    if cv2.countNonZero(cv2.erode(middle_tones, _square(5))) <= grey.size // 1000:
        masks = _split_two_tones(grey, darkest, lightest)
    else:
        masks = {light: _under_uneven_light(grey, light) for light in _local_polarities(grey)}
    readings = [Ink(cleaned(mask), light, zoom) for light, mask in masks.items()]
    return [ink for ink in readings if ink.mask.any()]


def _square(side: int) -> Mask:
    return np.ones((side, side), np.uint8)


def _split_two_tones(grey: Pixels, darkest: float, lightest: float) -> dict[bool, Mask]:
    """Paper is the tone that fills both the image and its border."""
    dark = grey < (darkest + lightest) / 2
    overall = np.count_nonzero(dark) / dark.size
    border = np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]])
    reach = _THRESHOLD * (lightest - darkest)
    likelier = bool(overall > 0.5)
    on_paper = np.count_nonzero(border == likelier) / len(border)
    # Noise breaks the border into many specks, where a tight crop leaves a few strokes on it.
    is_speckled = np.count_nonzero(border[1:] != border[:-1]) > max(len(border) / 16, 40)
    is_clear = on_paper > (0.6 if is_speckled else 0.9)
    return {
        light: (grey > darkest + reach if light else grey < lightest - reach).view(np.uint8)
        for light in ([likelier] if is_clear else [likelier, not likelier])
    }


def _local_polarities(grey: Pixels) -> list[bool]:
    """Ink departs further from the median tone around it than paper does."""
    around = cv2.medianBlur(resized(grey, min(1, 64 / max(grey.shape))), 41)
    departure = grey.astype(np.float32) - cv2.resize(around, grey.shape[::-1])
    cubes = departure * departure * departure
    skew = cubes.sum() / max(np.abs(cubes).sum(), 1)
    likelier = bool(skew > 0)
    return [likelier] if abs(skew) > 0.5 else [likelier, not likelier]


def _under_uneven_light(grey: Pixels, is_light: bool) -> Mask:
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
        return np.zeros_like(grey)
    ink = np.median(contrast[contrast > (typical + peak) / 2])
    return (contrast > typical + _THRESHOLD * (ink - typical)).view(np.uint8)


def _paper_behind(grey: NDArray[Any], is_inverted: bool) -> NDArray[Any]:
    """The image with its dark marks painted over by the paper beside them."""
    side = max(grey.shape) // 5 | 1
    # A closing would fill the dim edge of a slope too, unless the image goes on beyond it.
    # Strokes are closed first, so that those on the border do not go on with it.
    padded = np.pad(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _square(side // 4 | 1)), side, "edge")
    paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, _square(side))[side:-side, side:-side]
    # Light varies the lighter tone most, which in an inverted image is the ink.
    filled = _filled_shapes(paper - np.float32(grey.min()), 0.5 if is_inverted else 0.25)
    if not filled.any():
        return paper
    zoom = min(1, 64 / max(grey.shape))
    gaps = cv2.dilate(resized(filled * np.uint8(255), zoom), _square(3))
    painted = cv2.inpaint(resized(paper, zoom), gaps, 2, cv2.INPAINT_NS)
    around = cv2.dilate(filled, _square(side // 4 | 1)).view(bool)
    return np.where(around, np.maximum(paper, cv2.resize(painted, grey.shape[::-1])), paper)


def _filled_shapes(tones: NDArray[Any], ink_level: float) -> Mask:
    """Shadows survive a closing too, but they reach in from the border, and are softer or paler."""
    runs, stats = find_marks((tones < ink_level * tones.max()).view(np.uint8))
    enclosed = ((stats[:, :2] > 0) & (stats[:, 2:4] < tones.shape[::-1])).all(axis=1)
    beside = cv2.dilate(tones, _square(max(tones.shape) // 40 | 3))
    on_sharp_edge = (tones < 0.8 * ink_level * beside) & (beside > 0.5 * tones.max())
    is_inked = sum_marks(runs, len(stats), on_sharp_edge.astype(np.float32)) > 0
    return draw_marks(runs, enclosed | is_inked, tones.shape)
