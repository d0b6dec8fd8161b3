"""A scene as a matplotlib figure, for PDF and PNG."""

import io
from functools import cache
from typing import Any, BinaryIO

import matplotlib
import numpy as np
from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.text import Text as TextArtist
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox
from PIL import Image

from fca.drawing import shapes
from fca.drawing.shapes import Disc, Line, Picture, Plate, Scene, Shape, Text
from fca.drawing.text import width_of
from fca.drawing.writers.fonts import families_for, has_italics
from fca.errors import InputError

PIXELS_PER_INCH = 96
_POINTS = 72 / PIXELS_PER_INCH


def paint(scene: Scene, stream: BinaryIO, **saving: Any) -> None:
    texts = [shape.text for shape in scene.shapes() if isinstance(shape, Text)]
    families, missing = families_for("".join(texts))
    if missing:
        raise InputError(
            f"No installed font has {min(missing)!r}; install one that does, such as a Noto font, "
            "or write .svg or .html."
        )
    # The user's own matplotlib style must not change the diagram. Type 42 keeps text as text.
    settings: Any = {**matplotlib.rcParamsDefault, "pdf.fonttype": 42, "text.hinting": "none"}
    del settings["backend"]
    with matplotlib.rc_context(settings):
        figure = Figure(figsize=(scene.width / PIXELS_PER_INCH, scene.height / PIXELS_PER_INCH))
        flip = Affine2D().scale(1 / scene.width, -1 / scene.height).translate(0, 1)
        pixels = flip + figure.transFigure
        for shape in scene.shapes():
            for artist in _artists(shape, tuple(families), pixels):
                if not isinstance(artist, BboxImage):
                    artist.set_transform(pixels)
                artist.set(zorder=1, snap=False)
                figure.add_artist(artist)
        figure.savefig(stream, **saving)


def _artists(shape: Shape, families: tuple[str, ...], pixels: Transform) -> list[Artist]:
    match shape:
        case Line(x, y, dx, dy, colour, thickness):
            return [Line2D([x, x + dx], [y, y + dy], color=colour, linewidth=thickness * _POINTS)]
        case Disc(x, y, radius, fill, stroke, 0):
            colours: Any = {"facecolor": fill or "none", "edgecolor": stroke or "none"}
            return [patches.Circle((x, y), radius, linewidth=shapes.OUTLINE * _POINTS, **colours)]
        case Disc(x, y, radius, fill, _, half):
            start = 180 if half < 0 else 0
            return [patches.Wedge((x, y), radius, start, start + 180, facecolor=fill)]
        case Plate(x, y, width, height):
            style = f"round,pad=0,rounding_size={shapes.PLATE_ROUNDING}"
            look: Any = {"fc": shapes.PAPER, "ec": "none", "alpha": shapes.PLATE_OPACITY}
            return [patches.FancyBboxPatch((x, y), width, height, style, **look)]
        case Text(x, y, text, colour, size, italic, side):
            font = _font(text, size, italic, families)
            align = ("right", "center", "left")[side + 1]
            return [TextArtist(x, y, text, color=colour, font=font, ha=align, parse_math=False)]
        case Picture(x, y, size, png):
            image = BboxImage(TransformedBbox(Bbox.from_bounds(x, y + size, size, -size), pixels))
            image.set_data(np.asarray(Image.open(io.BytesIO(png)).convert("RGB")))
            frame = patches.Rectangle((x, y), size, size, fc="none", ec=shapes.FAINT, lw=0.6)
            return [image, frame]
    raise AssertionError(shape)


@cache
def _font(text: str, size: float, italic: bool, families: tuple[str, ...]) -> FontProperties:
    """The font at the size that keeps the text inside the room that the layout gave it."""
    italic = italic and has_italics(text, families)
    font = FontProperties(family=list(families), style="italic" if italic else "normal", size=size)
    width = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
    font.set_size(size * _POINTS * min(1, (width_of(text, size) + 4) / max(width, 1)))
    return font
