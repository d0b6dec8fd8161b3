"""Showing where an image is unusual."""

import os
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from fca.errors import InputError
from fca.files import StrPath, replacing
from symbols.folders import find_images
from symbols.images import Pixels, Source, load
from symbols.texture.detector import Inspection

# From clear, through yellow just under the threshold, to red beyond it.
_HEATS = (0.5, 1, 1.6)
_RED, _GREEN, _BLUE, _COVER = (255, 255, 230), (230, 170, 0), (0, 0, 0), (0, 0.35, 0.55)
_OUTLINE = (200, 0, 0)
_SUFFIX = ".heat.png"


def heat_map(image: Source, inspection: Inspection) -> Pixels:
    """The image in RGB, tinted by the mean heat of its windows; flagged ones are outlined."""
    grey, side = load(image), inspection.side
    sums, counts = np.zeros((2, *grey.shape), np.float32)
    flagged = np.zeros_like(grey)
    taper = np.hanning(side + 2)[1:-1]
    weights = np.outer(taper, taper)
    for (top, left), heat in zip(inspection.corners, inspection.heat, strict=True):
        area = np.s_[top : top + side, left : left + side]
        sums[area] += weights * min(heat, 2 * _HEATS[-1])
        counts[area] += weights
        flagged[area] |= heat > 1
    *colour, cover = (np.interp(sums / counts, _HEATS, at) for at in (_RED, _GREEN, _BLUE, _COVER))
    picture = np.dstack([(grey + cover * (part - grey)).astype(np.uint8) for part in colour])
    outlines, _ = cv2.findContours(flagged, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(picture, outlines, -1, _OUTLINE, 1 + max(grey.shape) // 500)
    return picture


def write_heat_map(image: Source, inspection: Inspection, path: StrPath) -> None:
    """Write `heat_map` as a PNG file."""
    with replacing(path) as stream:
        Image.fromarray(heat_map(image, inspection)).save(stream, "PNG")


def heat_map_paths(images: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """A file of its own in `folder` for each image, in folders like those the images are in."""
    places = {image: Path(os.path.normpath(image.absolute())) for image in images}
    root = os.path.commonpath([place.parent for place in places.values()])
    return {image: folder / f"{p.relative_to(root)}{_SUFFIX}" for image, p in places.items()}


def find_originals(path: Path) -> list[Path]:
    """Like `find_images`, without the heat maps that an earlier run left among them."""
    if images := [i for i in find_images(path) if i == path or not i.name.endswith(_SUFFIX)]:
        return images
    raise InputError(f"{path} holds heat maps only; give the images themselves.")
