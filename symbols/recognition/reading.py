"""From the images that a user gives to their glyphs."""

import os
from collections.abc import Iterator, Sequence

import numpy as np

from fca.errors import InputError
from symbols.glyphs import Glyph, normalise
from symbols.images import Pixels, Source, load
from symbols.ink.readings import find_ink

_WEAK_CONTRAST = 64
_PIXELS_AT_ONCE = 4_000_000


def read_glyphs(
    images: Sequence[Source], positions: Sequence[int], upright: bool
) -> list[list[Glyph]]:
    """Each way to read the image at each position. Errors name its path, or else its position."""
    glyphs: list[list[Glyph]] = []
    for greys in _loaded(images, positions):
        inks = list(map(find_ink, greys))
        glyphs += ([normalise(ink, upright) for ink in ways] for ways in inks)
    for position, ways in zip(positions, glyphs, strict=True):
        if not ways:
            name = images[position] if _is_path(images[position]) else f"Image {position}"
            raise InputError(f"{name} is blank; give an image with a symbol on it.")
    return glyphs


def _loaded(images: Sequence[Source], positions: Sequence[int]) -> Iterator[list[Pixels]]:
    """Small images together, and large ones alone."""
    greys: list[Pixels] = []
    for position in positions:
        try:
            greys.append(_in_grey(images[position]))
        except InputError as error:
            if _is_path(images[position]):
                raise
            raise InputError(f"Image {position}: {error}") from error
        if sum(grey.size for grey in greys) > _PIXELS_AT_ONCE:
            yield greys
            greys = []
    yield greys


def _is_path(source: Source) -> bool:
    return isinstance(source, str | os.PathLike)


def _in_grey(source: Source) -> Pixels:
    """Red on green has no contrast in brightness, but much in one of the colours."""
    grey = load(source)
    if np.ptp(grey) >= _WEAK_CONTRAST:
        return grey
    colours = load(source, "rgb").transpose(2, 0, 1).copy()
    return max([grey, *colours], key=np.std)
