"""From the images that a user gives to their glyphs."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from PIL import Image

from fca.errors import InputError
from symbols.glyphs import Glyph, normalise
from symbols.images import Pixels, Source, load
from symbols.ink import Ink, find_ink

_WEAK_CONTRAST = 64


def as_sources(images: Iterable[Any]) -> list[Source]:
    """Check that `images` is a collection, since a lone path or array is iterable too."""
    is_lone_array = isinstance(images, np.ndarray) and images.ndim == 2
    if is_lone_array or isinstance(images, str | os.PathLike | Image.Image):
        raise InputError("Give a list of paths or 2-D images; put a single one in a list.")
    return list(images)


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
