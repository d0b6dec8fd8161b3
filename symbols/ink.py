"""Telling a symbol's ink from its paper, whatever the light, the polarity and the noise."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.cleaning import Mask, cleanings, resized
from symbols.images import Pixels
from symbols.kernels.marks import draw_marks, find_marks, stroke_width, sum_marks

_LONGEST_SIDE = 2048
_MOST_MARKS = 200
_TINY, _ENLARGEMENT = 48, 4
_LEAST_CONTRAST = 8
_THRESHOLD = 0.45  # of the way from paper to ink
_PALEST = 0.25  # of the darkest ink; what shows through from a sheet's back is paler
_LESS_USUAL = 0.8

Masks = dict[bool, list[Mask]]
"""By whether the ink is the lighter tone."""


class Ink(NamedTuple):
    mask: Mask
    is_light: bool
    zoom: float
    """Pixels of the mask per pixel of the image; not 1 for very large images and tiny symbols."""
    odds: float
    """Below 1 for a less usual reading, such as light ink, which must match better to win."""


def find_ink(grey: Pixels) -> list[Ink]:
    """The ways to read an image, the likeliest first: none if it is blank, and usually one.

    Either tone could be the ink: a white frame cropped tightly on black is also a black block on
    white. And a pale stroke could be part of the symbol, or of the paper.
    """
    zoom = min(1.0, _LONGEST_SIDE / max(grey.shape))
    masks = _masks(resized(grey, zoom) if zoom < 1 else grey)
    if zoom < 0.5:
        masks = {light: _with_hairlines(grey, zoom, light) or masks[light] for light in masks}
    if not (masks and _is_tiny_and_smooth(grey, masks)):
        return _readings(masks, zoom, 1)
    by = _ENLARGEMENT
    larger = _masks(cv2.resize(grey, None, fx=by, fy=by, interpolation=cv2.INTER_CUBIC))
    # Enlarged specks are no longer known for noise, so the image is read at its own size too.
    return _readings(larger, by, 1) + _readings(masks, zoom, _LESS_USUAL)


def _readings(masks: Masks, zoom: float, odds: float) -> list[Ink]:
    return [
        Ink(clean, is_light, zoom, odds * _LESS_USUAL ** (is_light + rank))
        for is_light, choices in masks.items()
        for rank, mask in enumerate(choices)
        for clean in cleanings(mask)
        if clean.any()
    ]


def _with_hairlines(grey: Pixels, zoom: float, is_light: bool) -> list[Mask]:
    """Shrinking fades them unless they are thickened first. Empty if specks thicken too."""
    bolder = (cv2.dilate if is_light else cv2.erode)(grey, _square(round(1 / zoom)))
    choices = _masks(resized(bolder, zoom)).get(is_light, [])
    return [mask for mask in choices if len(find_marks(mask)[1]) <= _MOST_MARKS]


def _is_tiny_and_smooth(grey: Pixels, masks: Masks) -> bool:
    """Then its grey edges hold detail that a mask of the same size would lose."""
    return (
        max(grey.shape) * _ENLARGEMENT <= _LONGEST_SIDE
        and 0 < max(_extent(choices[0]) for choices in masks.values()) <= _TINY
        and bool(_tones_between(grey, 0.2, 0.8).any())
    )


def _masks(grey: NDArray[Any]) -> Masks:
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    span = lightest - darkest
    if span < _LEAST_CONTRAST:
        return {}
    middle_tones = _tones_between(grey, 0.2, 0.8)
    if not _has_patches(middle_tones):
        return {
            light: _with_and_without_pale_strokes(mask, grey * np.float32(1 if light else -1))
            if _strays_from(mask, middle_tones)
            else [mask]
            for light, mask in _split_two_tones(grey, darkest, lightest).items()
        }
    # A tight crop shows too little paper to compare with; in mild light it needs none.
    dark = grey < darkest + 0.2 * span
    is_tight = _border(dark).mean() > 0.1 or dark.mean() > 0.5
    if is_tight and not _has_patches(_tones_between(grey, 0.2, 0.45)):
        masks = _split_two_tones(grey, darkest, darkest + 0.7 * span)
        return {light: [mask] for light, mask in masks.items()}
    return {light: _under_uneven_light(grey, light) for light in _local_polarities(grey)}


def _tones_between(grey: Pixels, *shares: float) -> NDArray[Any]:
    """The pixels between two shares of the way from the darkest to the lightest."""
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    low, high = (np.array(darkest + share * (lightest - darkest)) for share in shares)
    return cv2.inRange(grey, low, high)


def _has_patches(pixels: NDArray[Any]) -> bool:
    """As opposed to the edges of strokes."""
    return cv2.countNonZero(cv2.erode(pixels, _square(5))) > pixels.size // 1000


def _strays_from(mask: Mask, pixels: NDArray[Any]) -> bool:
    """Whether any of the `pixels` is more than the ink's smooth edge."""
    return bool(pixels.any() and (pixels & (cv2.dilate(mask, _square(3)) == 0)).any())


def _extent(mask: Mask) -> int:
    return max(cv2.boundingRect(mask)[2:])


def _square(side: int) -> Mask:
    return np.ones((side, side), np.uint8)


def _border(pixels: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _is_enclosed(stats: NDArray[Any], shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """For each mark, whether it stays off the border."""
    return np.asarray(((stats[:, :2] > 0) & (stats[:, 2:4] < shape[::-1])).all(axis=1))


def _is_framed(light: Mask) -> bool:
    """Whether the dark around much light ink is narrow enough to be a frame, cropped tightly."""
    if light.mean() < 0.25:
        return False
    return bool(np.divide(cv2.boundingRect(light)[2:], light.shape[::-1]).min() > 0.75)


def _split_two_tones(grey: Pixels, darkest: float, lightest: float) -> dict[bool, Mask]:
    """Paper is the tone that fills both the image and its border."""
    dark = grey < (darkest + lightest) / 2
    overall = np.count_nonzero(dark) / dark.size
    border = _border(dark)
    reach = _THRESHOLD * (lightest - darkest)
    likelier = bool(overall > 0.5)
    on_paper = np.count_nonzero(border == likelier) / len(border)
    # Noise breaks the border into many specks, where a tight crop leaves a few strokes on it.
    is_speckled = np.count_nonzero(border[1:] != border[:-1]) > max(len(border) / 16, 40)
    is_framed = likelier and not is_speckled and _is_framed((~dark).view(np.uint8))
    is_clear = on_paper > (0.6 if is_speckled else 0.9) and not is_framed
    return {
        light: (grey > darkest + reach if light else grey < lightest - reach).view(np.uint8)
        for light in ([likelier] if is_clear else [likelier, not likelier])
    }


def _with_and_without_pale_strokes(mask: Mask, contrast: NDArray[Any]) -> list[Mask]:
    """Strokes in a paler ink, or too thin to be dark, are outshone by the darkest ink.

    Ruled lines reach the border, fills and soft edges cling to the ink, and stains are wide.
    """
    if mask.all() or not mask.any():
        return [mask]
    paper = contrast[mask == 0]
    low, usual = np.percentile(paper[:: len(paper) // 1000 + 1], [16, 50])
    contrast = contrast - np.float32(usual)
    least = max(_PALEST * contrast.max(), 6 * (usual - low))  # and clear of the paper's grain
    peaks = cv2.dilate(contrast, _square(5))
    pale = ((contrast > _THRESHOLD * peaks) & (peaks > least) & (mask == 0)).view(np.uint8)
    runs, stats = find_marks(pale)
    outlines, beside_ink = (
        sum_marks(runs, len(stats), cv2.dilate(other, _square(3)).astype(np.float32))
        for other in (1 - pale, mask)
    )
    lengths = (stats[:, 2:4] - stats[:, :2]).max(axis=1)
    is_thin = 2 * stats[:, -1] < outlines * np.maximum(2 * stroke_width(mask), lengths / 7)
    kept = is_thin & (lengths > max(_extent(mask) / 10, 4)) & (beside_ink < outlines / 3)
    if not kept.any() or not _is_enclosed(stats[kept], mask.shape).all():
        return [mask]
    return [mask | draw_marks(runs, kept, mask.shape), mask]


def _local_polarities(grey: Pixels) -> list[bool]:
    """Ink departs further from the median tone around it than paper does."""
    around = cv2.medianBlur(resized(grey, min(1, 64 / max(grey.shape))), 41)
    departure = grey.astype(np.float32) - cv2.resize(around, grey.shape[::-1])
    cubes = departure * departure * departure
    skew = cubes.sum() / max(np.abs(cubes).sum(), 1)
    likelier = bool(skew > 0)
    return [likelier] if abs(skew) > 0.5 else [likelier, not likelier]


def _under_uneven_light(grey: Pixels, is_light: bool) -> list[Mask]:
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
    mask = (contrast > typical + _THRESHOLD * (ink - typical)).view(np.uint8)
    return _with_and_without_pale_strokes(mask, contrast)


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
    beside = cv2.dilate(tones, _square(max(tones.shape) // 40 | 3))
    on_sharp_edge = (tones < 0.8 * ink_level * beside) & (beside > 0.5 * tones.max())
    is_inked = sum_marks(runs, len(stats), on_sharp_edge.astype(np.float32)) > 0
    filled = draw_marks(runs, _is_enclosed(stats, tones.shape) | is_inked, tones.shape)
    # Grain and a slope of light lift a pale shape above the darkest tone.
    runs, stats = find_marks((tones < 0.5 * tones.max()).view(np.uint8))
    return filled | draw_marks(runs, _is_enclosed(stats, tones.shape), tones.shape)
