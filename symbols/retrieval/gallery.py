"""One self-contained HTML page that shows hits, each also in place on its page."""

import base64
import io
from collections import defaultdict
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

import jinja2
from PIL import Image

from fca.errors import FcaError, InputError
from fca.files import StrPath, write_text
from symbols.images import Pixels, Source
from symbols.retrieval.boxes import Hit
from symbols.retrieval.index import PageIndex
from symbols.retrieval.pages import read_page, read_query, shrink, stamp_of
from symbols.retrieval.tasks import running

_PAGE_SIDE, _CROP_SIDE = 1100, 320
_CONTEXT = 0.2  # the margin around a hit, as a share of its longer side


def write_gallery(
    path: StrPath, index: PageIndex, queries: Sequence[Source], hits: Sequence[Hit]
) -> list[str]:
    """Write the gallery from the original pages. Returns why any of those could not be shown."""
    ranked: dict[tuple[str, int], dict[int, Hit]] = defaultdict(dict)
    for rank, hit in enumerate(hits, 1):
        ranked[hit.sheet][rank] = hit
    stamps = {page.file: page.stamp for page in index.pages}
    with running(None, -1) as tasks:
        sheets = list(tasks.map(lambda own: _Sheet(index.source, stamps, own), ranked.values()))
    layout = resources.files(__package__).joinpath("gallery.html").read_text("utf-8")
    page = jinja2.Template(layout, autoescape=True, trim_blocks=True).render(
        queries=[_embedded(read_query(query), _CROP_SIDE) for query in queries],
        cards=sorted((rank, sheet) for sheet in sheets for rank in sheet.hits),
        sheets=sheets,
        searched=len(index),
        books={page.file for page in index.pages if page.number > 1},
    )
    write_text(path, page.encode(errors="replace").decode())  # file names need not be Unicode
    return list(dict.fromkeys(sheet.problem for sheet in sheets if sheet.problem))


class _Sheet:
    """The pictures of one page and of its hits."""

    def __init__(self, root: Path, stamps: dict[str, str], hits: dict[int, Hit]) -> None:
        self.hits, self.problem = hits, ""
        self.file, self.number = next(iter(hits.values())).sheet
        self.crops: dict[int, tuple[str, str]] = {}
        try:
            pixels = read_page(path := root / self.file, self.number)
            if stamp_of(path) != stamps.get(self.file):  # the boxes would mark something else
                raise InputError(f"{path} has changed since it was indexed; index the pages again.")
        except FcaError as error:
            self.problem = str(error)
            return
        self.height, self.width = pixels.shape[:2]
        self.picture = _embedded(pixels, _PAGE_SIDE)
        for rank, hit in hits.items():
            margin = round(_CONTEXT * max(hit.width, hit.height)) + 4
            left, top = max(hit.x - margin, 0), max(hit.y - margin, 0)
            part = pixels[top : hit.y + hit.height + margin, left : hit.x + hit.width + margin]
            if part.size:
                view = f"{left} {top} {part.shape[1]} {part.shape[0]}"
                self.crops[rank] = view, _embedded(part, _CROP_SIDE)


def _embedded(pixels: Pixels, longest: int) -> str:
    stream = io.BytesIO()
    is_small = max(pixels.shape) <= _CROP_SIDE
    Image.fromarray(shrink(pixels, longest)).save(stream, "JPEG", quality=95 if is_small else 70)
    return "data:image/jpeg;base64," + base64.b64encode(stream.getvalue()).decode()
