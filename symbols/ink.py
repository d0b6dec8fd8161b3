"""Telling a symbol's ink from its paper, whatever the light, the polarity and the noise."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.images import Pixels
from symbols.kernels.marks import measure_marks

Mask = NDArray[Any]
"""8-bit pixels: 1 for ink and 0 for paper."""

_LONGEST_SIDE = 2048
_LEAST_CONTRAST = 8
_THRESHOLD = 0.45  # of the way from paper to ink
_SPECK_AREA = 4
_NOISY_SPECKS = 12
_FAINTEST_STROKE = 45  # of 255, once blurred
_BROKEN_STROKE = 130  # strokes that blur to less than this are joined up by a wider blur
_JOINING_SIGMA = 1.6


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
    readings = [Ink(_cleaned(mask), light, zoom) for light, mask in masks.items()]
    return [ink for ink in readings if ink.mask.any()]


def resized(pixels: NDArray[Any], zoom: float) -> NDArray[Any]:
    """Shrink by averaging, to no less than one pixel."""
    size = [max(1, round(side * zoom)) for side in pixels.shape[::-1]]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def stroke_width(mask: Mask) -> float:
    """The mean width of the strokes: twice their area over the length of their outline."""
    outside = cv2.countNonZero(cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, _square(2)))
    return 2 * cv2.countNonZero(mask) / max(outside, 1)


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
    paper = _paper_behind(as_dark).astype(np.float32)
    lighting = 255 - paper if is_light else paper
    contrast = (paper - as_dark) / (lighting + 16)
    step = max(1, max(grey.shape) // 256)
    floor, typical = np.percentile(contrast[::step, ::step], [5, 30])
    peak = contrast.max()
    if peak < 0.08 or peak - typical < 12 * (typical - floor):  # the grain of blank paper
        return np.zeros_like(grey)
    ink = np.median(contrast[contrast > (typical + peak) / 2])
    return (contrast > typical + _THRESHOLD * (ink - typical)).view(np.uint8)


def _paper_behind(grey: NDArray[Any]) -> NDArray[Any]:
    """The image with its dark marks painted over by the paper beside them."""
    side = max(grey.shape) // 5 | 1
    # A closing would fill the dim edge of a slope too, unless the image goes on beyond it.
    # Strokes are closed first, so that those on the border do not go on with it.
    padded = np.pad(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _square(side // 4 | 1)), side, "edge")
    paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, _square(side))[side:-side, side:-side]
    # Filled shapes survive a closing. So do shadows, but those reach in from the border.
    darkest, lightest = float(grey.min()), float(paper.max())
    labels, stats = _components((paper < darkest + 0.35 * (lightest - darkest)).view(np.uint8))
    starts, ends = stats[:, :2], stats[:, :2] + stats[:, 2:4]
    enclosed = ((starts > 0) & (ends < grey.shape[::-1])).all(axis=1)
    if not enclosed.any():
        return paper
    filled = np.append(False, enclosed).take(labels)
    around = cv2.dilate(filled.view(np.uint8), _square(side // 4 | 1)).view(bool)
    return np.where(around, cv2.dilate(paper, _square(2 * side + 1)), paper)


def _cleaned(mask: Mask) -> Mask:
    """Remove scanner noise and dust, but keep the dots of a clean drawing."""
    labels, stats = _components(mask)
    if len(stats) <= 1:
        return mask
    areas = stats[:, cv2.CC_STAT_AREA]
    if is_noisy := np.count_nonzero(areas <= _SPECK_AREA) >= _NOISY_SPECKS:
        mask, least_area = _smoothed(mask)
        labels, stats = _components(mask)
        if stats[:, cv2.CC_STAT_AREA].max(initial=0) < 2 * least_area:
            return np.zeros_like(mask)
    else:
        least_area = min(0.4 * stroke_width(mask) ** 2, 0.02 * areas.max())
    kept = (stats[:, cv2.CC_STAT_AREA] >= least_area) & ~_far_and_small(
        stats, 0.15 if is_noisy else 0.5
    )
    return mask if kept.all() else np.append(False, kept).view(np.uint8).take(labels)


def _components(mask: Mask) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each pixel's mark, from 1, and the box and area of each mark."""
    count, labels = cv2.connectedComponents(mask)
    return labels, measure_marks(np.asarray(labels, np.int32), count - 1)


def _smoothed(mask: Mask) -> tuple[Mask, float]:
    """Blur until the specks fade, and threshold; also give the area of those that may be left."""
    pixels = mask * np.uint8(255)
    # Most blocks of a 16 × 16 grid hold no stroke, only noise.
    blocks = np.sort(resized(pixels, min(1, 16 / max(mask.shape))), axis=None)
    paper = float(blocks[len(blocks) // 3])
    sigma = float(np.clip(np.sqrt(paper * (255 - paper)) / 50, 1.0, 2.5))
    smooth, ink = _blurred_and_cut(pixels, sigma, _FAINTEST_STROKE)
    if ink < _BROKEN_STROKE and sigma < _JOINING_SIGMA:
        return _blurred_and_cut(pixels, _JOINING_SIGMA, _FAINTEST_STROKE / 1.5)[0], 20
    # A thick stroke can stand more blurring, which its ragged edges need.
    if (wider := min(stroke_width(smooth) / 3, 2.5)) > 1.2 * sigma:
        return _blurred_and_cut(pixels, wider, _FAINTEST_STROKE / 1.5)[0], 20 * wider**2
    return smooth, 20 * sigma**2


def _blurred_and_cut(pixels: NDArray[Any], sigma: float, faintest: float) -> tuple[Mask, int]:
    """The mask, and the typical value of a blurred stroke."""
    # Reflection would double the specks on the border.
    blurred = cv2.GaussianBlur(pixels, (0, 0), sigma, borderType=cv2.BORDER_CONSTANT)
    at_most = np.cumsum(cv2.calcHist([blurred], [0], None, [256], [0, 256]), dtype=float)
    # Strokes only add to the values, so their lower half shows the paper's own grain.
    low, paper = np.searchsorted(at_most, np.multiply([0.16, 0.5], pixels.size))
    grain = paper - low
    strong = at_most[(paper + blurred.max() - 1) // 2]
    ink = np.searchsorted(at_most, (strong + pixels.size) / 2)
    level = paper + max(_THRESHOLD * (ink - paper), 2.8 * grain, faintest)
    return (blurred > int(level)).view(np.uint8), int(ink)


def _far_and_small(stats: NDArray[Any], distance: float) -> NDArray[np.bool_]:
    """The marks that lie outside the box around the large ones, by this share of its size."""
    areas = stats[:, cv2.CC_STAT_AREA]
    starts = stats[:, :2]
    ends = starts + stats[:, 2:4]
    large = areas >= 0.05 * areas.max()
    start, end = starts[large].min(axis=0), ends[large].max(axis=0)
    margin = distance * (end - start).max()
    return np.any((ends < start - margin) | (starts > end + margin), axis=1)
