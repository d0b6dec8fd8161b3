"""From the images that a user gives to their glyphs."""

import os

import numpy as np

from fca.errors import InputError
from symbols.glyphs import Glyph, normalise
from symbols.images import Pixels, Source, load
from symbols.ink.readings import Ink, find_ink

_WEAK_CONTRAST = 64


def read_glyphs(source: Source, position: int, upright: bool) -> list[tuple[Ink, Glyph]]:
    """Each way to read one image. Errors name its path, or else its `position` in the batch."""
    is_path = isinstance(source, str | os.PathLike)
    name = source if is_path else f"Image {position}"
    try:
        grey = _in_grey(source)
    except InputError as error:
        if is_path:
            raise
        raise InputError(f"{name}: {error}") from error
    if readings := [(ink, normalise(ink, upright)) for ink in find_ink(grey)]:
        return readings
    raise InputError(f"{name} is blank; give an image with a symbol on it.")


def _in_grey(source: Source) -> Pixels:
    """Red on green has no contrast in brightness, but much in one of the colours."""
    grey = load(source)
    if np.ptp(grey) >= _WEAK_CONTRAST:
        return grey
    colours = load(source, "rgb").transpose(2, 0, 1).copy()
    return max([grey, *colours], key=np.std)
