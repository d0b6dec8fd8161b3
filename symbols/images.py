"""The one image loader: files and arrays as people bring them, to upright 8-bit pixels."""

import os
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile

from fca.errors import FcaError, InputError, LimitError
from fca.files import StrPath

Pixels = NDArray[np.uint8]
Source = StrPath | NDArray[Any] | Image.Image
"""A path, a Pillow image, or an array: grey, grey and alpha, RGB or RGBA."""
Mode = Literal["grey", "rgb"]

# Pillow's full list includes formats that it hands to other programs, such as EPS.
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "PPM", "WEBP", "JPEG2000")
_ARRAY_MODES = ("L", "LA", "RGB", "RGBA", "I", "F", "I;16", "I;16L", "I;16B", "I;16N")
_FULL_SCALES = (1, 255, 1023, 4095, 16383, 65535)
_LIGHT = 170
_SUBFILE_TYPE, _REDUCED_COPY = 254, 1  # a TIFF tag, and one of its flags


def load(source: Source, mode: Mode = "grey") -> Pixels:
    """The pixels of an image, or of the first page of a file with several.

    The shape is (height, width), or (height, width, 3) for "rgb". EXIF rotation is applied,
    deeper values are scaled to 8 bits, and transparent parts become paper.
    """
    if isinstance(source, str | os.PathLike):
        with _opened(source) as image:
            return _from_pillow(image, mode)
    if isinstance(source, Image.Image):
        return _from_pillow(source.copy(), mode)
    return _from_array(np.asarray(source), mode)


def as_sources(images: Iterable[Any]) -> list[Source]:
    """Check that `images` is a collection, since a lone path or array is iterable too."""
    is_lone_array = isinstance(images, np.ndarray) and images.ndim == 2
    if is_lone_array or isinstance(images, str | os.PathLike | Image.Image):
        raise InputError("Give a list of paths or 2-D images; put a single one in a list.")
    return list(images)


def count_pages(path: StrPath) -> int:
    """How many pages `load_page` can take from a file: only a TIFF has more than one."""
    with _opened(path) as image:
        return sum(1 for _ in _pages(image))


def load_page(path: StrPath, number: int, mode: Mode = "grey") -> Pixels:
    """Like `load`, for the page with this number, from 1."""
    last = 0
    with _opened(path) as image:
        for last, page in enumerate(_pages(image), 1):
            if last == number:
                return _from_pillow(page, mode)
    raise InputError(f"{path} has no page {number}; its last is {last}.")


def _pages(image: Image.Image) -> Iterator[Image.Image]:
    """Turn `image` to each page, passing a TIFF's later thumbnails and pyramid levels."""
    yield image
    if isinstance(image, TiffImageFile):
        for frame in count(1):
            try:
                image.seek(frame)
            except EOFError:
                return
            if not image.tag_v2.get(_SUBFILE_TYPE, 0) & _REDUCED_COPY:
                yield image


@contextmanager
def _opened(path: StrPath) -> Iterator[Image.Image]:
    """Open a file; pixels are decoded on demand, so its faults surface inside the block."""
    try:
        with Path(path).open("rb") as stream, Image.open(stream, formats=_FORMATS) as image:
            yield image
    except Image.DecompressionBombError as error:
        limit = 2 * (Image.MAX_IMAGE_PIXELS or 0)
        raise LimitError(f"{path} has over {limit:,} pixels; crop or shrink it.") from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{path} is not a readable image; save it as PNG, JPEG, TIFF or BMP."
        ) from error
    except FcaError as error:
        raise InputError(f"{path}: {error}") from error
    except (OSError, EOFError, SyntaxError, TypeError, ValueError, struct.error) as error:
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"{path} cannot be opened: {error.strerror}.") from error
        raise InputError(f"{path} is damaged or cut short; save or copy it again.") from error


def _from_pillow(image: Image.Image, mode: Mode) -> Pixels:
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16") and "transparency" in image.info:
        # Pillow would clip the values on the way to RGBA.
        values = np.asarray(image)
        alpha = np.where(values == image.info["transparency"], 0, 255).astype(np.uint8)
        return _from_array(np.dstack([_eight_bits(values), alpha]), mode)
    if image.has_transparency_data:
        image = image.convert("RGBA")
    elif image.mode not in _ARRAY_MODES:
        image = image.convert("L" if image.mode == "1" else "RGB")
    return _from_array(np.asarray(image), mode)


def _from_array(array: NDArray[Any], mode: Mode) -> Pixels:
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.ndim not in (2, 3) or channels > 4 or not array.size:
        raise InputError(
            "An image must have the shape (height, width) or (height, width, 1 to 4 channels), "
            f"not {array.shape}."
        )
    if array.dtype.kind not in "buif" or (array.dtype.kind == "f" and not np.isfinite(array).all()):
        raise InputError("An image must hold finite numbers only.")
    array = array.reshape(*array.shape[:2], channels)
    pixels = _eight_bits(array[..., :3] if channels > 2 else array[..., 0])
    if channels in (2, 4):
        pixels = _on_paper(pixels, _eight_bits(array[..., -1]))
    if mode == "grey":
        return _grey(pixels)
    return pixels if pixels.ndim == 3 else np.dstack([pixels] * 3)


def _grey(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))


def _eight_bits(values: NDArray[Any]) -> Pixels:
    """Scale by the least usual depth that holds the values: scanners put 12 bits in 16."""
    low, high = min(float(values.min()), 0), float(values.max())
    if values.dtype == np.uint8 and high != 1:
        return np.ascontiguousarray(values)
    # Resampled floats overshoot 1 a little.
    slack = 1.5 if values.dtype.kind == "f" else 1
    full = high if low else next((full for full in _FULL_SCALES if high <= full * slack), high)
    scaled = (values.astype(np.float32, order="C") - low) * (255 / (full - low or 1))
    return scaled.round().clip(0, 255).astype(np.uint8)


def _on_paper(pixels: Pixels, alpha: Pixels) -> Pixels:
    """Lay the image on white, or on black where white would swallow its outline."""
    if alpha.min() == 255:
        return pixels
    visible = alpha > alpha.max() // 2
    rim = visible & cv2.dilate((~visible).view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
    paper = 255
    if rim.any():
        grey = _grey(pixels)
        tones = grey[visible]
        is_marked_sheet = tones.min() < _LIGHT <= np.median(tones)
        if np.median(grey[rim]) >= _LIGHT and not is_marked_sheet:
            paper = 0
    cover = alpha / np.float32(255)
    blank = np.full_like(pixels, paper)
    return np.asarray(cv2.blendLinear(pixels, blank, cover, 1 - cover))
