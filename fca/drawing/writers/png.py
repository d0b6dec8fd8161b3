"""PNG at 288 dots per inch, or fewer for a very large diagram."""

from typing import BinaryIO

from fca.drawing.drawing import Drawing
from fca.drawing.writers.painter import PIXELS_PER_INCH, paint

MAX_PIXELS, MAX_SIDE = 40e6, 30_000


def write(drawing: Drawing, stream: BinaryIO) -> None:
    _, _, width, height, _ = scene = drawing.scene
    zoom = min(3, (MAX_PIXELS / width / height) ** 0.5, MAX_SIDE / max(width, height))
    paint(scene, stream, format="png", dpi=zoom * PIXELS_PER_INCH)
