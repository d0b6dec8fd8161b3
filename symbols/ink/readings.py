"""The ways to read an image as ink on paper."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.images import Pixels
from symbols.ink.cleaning import Mask, cleanings, resized
from symbols.ink.lighting import local_polarities, under_uneven_light
from symbols.ink.tones import (
    border_of,
    extent,
    has_patches,
    split_two_tones,
    square,
    tones_between,
    with_and_without_pale_strokes,
)
from symbols.kernels.marks import find_marks

_LONGEST_SIDE = 2048
_MOST_MARKS = 200
_TINY, _ENLARGEMENT = 48, 4
_LEAST_CONTRAST = 8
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
    bolder = (cv2.dilate if is_light else cv2.erode)(grey, square(round(1 / zoom)))
    choices = _masks(resized(bolder, zoom)).get(is_light, [])
    return [mask for mask in choices if len(find_marks(mask)[1]) <= _MOST_MARKS]


def _is_tiny_and_smooth(grey: Pixels, masks: Masks) -> bool:
    """Then its grey edges hold detail that a mask of the same size would lose."""
    return (
        max(grey.shape) * _ENLARGEMENT <= _LONGEST_SIDE
        and 0 < max(extent(choices[0]) for choices in masks.values()) <= _TINY
        and bool(tones_between(grey, 0.2, 0.8).any())
    )


def _masks(grey: NDArray[Any]) -> Masks:
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    span = lightest - darkest
    if span < _LEAST_CONTRAST:
        return {}
    middle_tones = tones_between(grey, 0.2, 0.8)
    if not has_patches(middle_tones):
        return {
            light: with_and_without_pale_strokes(mask, grey * np.float32(1 if light else -1))
            if _strays_from(mask, middle_tones)
            else [mask]
            for light, mask in split_two_tones(grey, darkest, lightest).items()
        }
    # A tight crop shows too little paper to compare with; in mild light it needs none.
    dark = grey < darkest + 0.2 * span
    is_tight = border_of(dark).mean() > 0.1 or dark.mean() > 0.5
    if is_tight and not has_patches(tones_between(grey, 0.2, 0.45)):
        masks = split_two_tones(grey, darkest, darkest + 0.7 * span)
        return {light: [mask] for light, mask in masks.items()}
    return {light: under_uneven_light(grey, light) for light in local_polarities(grey)}


def _strays_from(mask: Mask, pixels: NDArray[Any]) -> bool:
    """Whether any of the `pixels` is more than the ink's smooth edge."""
    return bool(pixels.any() and (pixels & (cv2.dilate(mask, square(3)) == 0)).any())
