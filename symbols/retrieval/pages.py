"""The pages of image files, multi-page TIFFs and PDFs."""

import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from fca.errors import InputError
from fca.extras import require
from fca.files import StrPath
from symbols import images
from symbols.images import Pixels

_PDF_DPI = 200
_LARGEST_RENDERING = 10_000
_PDFIUM = threading.Lock()  # the library must not be entered by two threads


def count_pages(path: Path) -> int:
    if not is_pdf(path):
        return images.count_pages(path)
    with _opened_pdf(path) as document:
        return len(document)


def read_page(path: StrPath, number: int = 1) -> Pixels:
    """The RGB pixels of a page. A PDF page has those of its scan, or else 200 to the inch."""
    path = Path(path)
    if not is_pdf(path):
        return images.load_page(path, number, "rgb")
    with _opened_pdf(path) as document:
        if not 1 <= number <= len(document):
            raise InputError(f"{path} has no page {number}; its last is {len(document)}.")
        with closing(document[number - 1]) as page:
            scale = min(_pixels_per_point(page), _LARGEST_RENDERING / max(page.get_size()))
            # Sizes are rounded up, so an exact scale could add a row and blur the scan.
            with closing(page.render(scale * (1 - 1e-6), rev_byteorder=True)) as bitmap:
                return np.array(bitmap.to_numpy()[..., :3])


def read_query(source: images.Source) -> Pixels:
    return (
        read_page(source) if isinstance(source, str | os.PathLike) else images.load(source, "rgb")
    )


def crop(pixels: Pixels, x: int, y: int, width: int, height: int) -> Pixels:
    """The part of a page within a box."""
    rows, columns = pixels.shape[:2]
    if not (0 <= x < x + width <= columns and 0 <= y < y + height <= rows):
        raise InputError(
            f"The box {x},{y},{width},{height} does not lie within the page of {columns} × {rows} "
            "pixels; give its left, top, width and height."
        )
    return pixels[y : y + height, x : x + width].copy()


def shrink(pixels: Pixels, longest: float) -> Pixels:
    """The image with no side over `longest`."""
    height, width = pixels.shape[:2]
    factor = longest / max(height, width)
    if factor >= 1:
        return pixels
    size = max(round(width * factor), 1), max(round(height * factor), 1)
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))


def stamp_of(path: Path) -> str:
    """A text that changes when the file does."""
    status = path.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


@contextmanager
def _opened_pdf(path: Path) -> Iterator[Any]:
    pdfium = require("pypdfium2", "pdf", "Reading PDFs")
    with _PDFIUM:
        try:
            with path.open("rb") as stream, closing(pdfium.PdfDocument(stream)) as document:
                yield document
        except pdfium.PdfiumError as error:
            raise InputError(f"{path} is damaged or needs a password; save it again.") from error
        except OSError as error:
            raise InputError(f"{path} cannot be opened: {error.strerror}.") from error


def _pixels_per_point(page: Any) -> float:
    """The resolution of the sharpest image that covers most of the page."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    scales = []
    for scan in page.get_objects([FPDF_PAGEOBJ_IMAGE], max_depth=1):
        left, bottom, right, top = scan.get_bounds()
        area = (right - left) * (top - bottom)
        if area > np.prod(page.get_size()) / 2:
            scales.append(float(np.sqrt(np.prod(scan.get_px_size()) / area)))
    return max(scales, default=_PDF_DPI / 72)
