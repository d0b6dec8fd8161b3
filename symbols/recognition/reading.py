"""From the images that a user gives to their glyphs."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from PIL import Image

from fca.errors import InputError
from symbols.glyphs import Glyph, normalise
from symbols.images import Source, load
from symbols.ink import find_ink

Readings = dict[bool, Glyph]
"""An image's glyph by whether its ink is the lighter tone; if in doubt both, the likelier first."""


def as_sources(images: Iterable[Any]) -> list[Source]:
    """Check that `images` is a collection, since a lone path or array is iterable too."""
    is_lone_array = isinstance(images, np.ndarray) and images.ndim == 2
    if is_lone_array or isinstance(images, str | os.PathLike | Image.Image):
        raise InputError("Give a list of paths or 2-D images; put a single one in a list.")
    return list(images)


def read_glyphs(source: Source, position: int, upright: bool) -> Readings:
    """Read one image. Errors name its path or, failing that, its `position` in the batch."""
    is_path = isinstance(source, str | os.PathLike)
    name = source if is_path else f"Image {position}"
    try:
        grey = load(source)
    except InputError as error:
        if is_path:
            raise
        raise InputError(f"{name}: {error}") from error
    if readings := {ink.is_light: normalise(ink, upright) for ink in find_ink(grey)}:
        return readings
    raise InputError(f"{name} is blank; give an image with a symbol on it.")
