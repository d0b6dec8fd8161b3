"""Thumbnails that stand for objects and attributes."""

import io
from collections.abc import Mapping
from functools import cache
from os import PathLike
from typing import Any

import numpy as np

from fca.drawing.options import Pictures
from fca.errors import InputError
from fca.names import Names

PIXELS = 96


class Thumbnails:
    """Square PNG files by position, each made when first needed."""

    def __init__(self, pictures: Pictures | None, names: Names) -> None:
        if pictures is None:
            pictures = {}
        if not isinstance(pictures, Mapping) and len(pictures) != names.count:
            raise InputError(
                f"Give one picture per {names.kind}: {names.count}, not {len(pictures)}."
            )
        self._pictures, self._names = pictures, names
        self.of = cache(self._made)

    def _made(self, position: int) -> bytes | None:
        if isinstance(self._pictures, Mapping):
            picture = self._pictures.get(self._names.all[position])
        else:
            picture = self._pictures[position]
        return None if picture is None else _thumbnail(picture)


def _thumbnail(picture: Any) -> bytes:
    from PIL import Image, ImageOps

    if isinstance(picture, str | PathLike):
        with Image.open(picture) as opened:
            picture = ImageOps.exif_transpose(opened)
    if isinstance(picture, Image.Image) and picture.mode.startswith("I;16"):
        picture = np.asarray(picture)
    if not isinstance(picture, Image.Image):
        pixels = np.asarray(picture)
        scale = {"f": 255, "b": 255}.get(pixels.dtype.kind, 1 / 257 if pixels.itemsize == 2 else 1)
        picture = Image.fromarray(np.clip(pixels * float(scale), 0, 255).round().astype(np.uint8))
    paper = Image.new("RGBA", picture.size, "white")
    paper.alpha_composite(picture.convert("RGBA"))
    square = ImageOps.pad(paper.convert("RGB"), (PIXELS, PIXELS), color="white")
    stream = io.BytesIO()
    square.quantize(64).save(stream, "PNG")
    return stream.getvalue()
