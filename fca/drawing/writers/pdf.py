"""PDF, cropped to the diagram, with its fonts embedded."""

from typing import BinaryIO

from fca.drawing.drawing import Drawing
from fca.drawing.writers.painter import paint


def write(drawing: Drawing, stream: BinaryIO) -> None:
    paint(drawing.scene, stream, format="pdf", dpi=288, metadata={"CreationDate": None})
