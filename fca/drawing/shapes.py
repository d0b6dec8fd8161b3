"""The few shapes that every picture is made of. Lengths are pixels, and `y` grows downward."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

# The explorer's style sheet maps these to their dark counterparts.
PAPER, INK, EDGE, FAINT = "#ffffff", "#22272e", "#7d8590", "#c9ced6"
BLUE, ACCENT, GLOW, MUTED = "#1a56a8", "#d9480f", "#ffe0c7", "#59616b"


class Line(NamedTuple):
    x: float
    y: float
    dx: float
    dy: float
    colour: str
    thickness: float
    edge: int | None = None


class Disc(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str | None
    stroke: str | None = None
    half: int = 0
    """-1 for the upper half alone, and 1 for the lower."""


class Plate(NamedTuple):
    """Translucent paper behind a label, by its top left corner."""

    x: float
    y: float
    width: float
    height: float


class Text(NamedTuple):
    """One line, by a point on its baseline."""

    x: float
    y: float
    text: str
    colour: str
    size: float
    italic: bool = False
    side: int = 0
    """Whether the line lies left of that point (-1), around it (0) or right of it (1)."""


class Picture(NamedTuple):
    """A framed square, by its top left corner."""

    x: float
    y: float
    size: float
    png: bytes


Shape = Line | Disc | Plate | Text | Picture

OUTLINE, PLATE_OPACITY, PLATE_ROUNDING = 1.2, 0.72, 3


class Group(NamedTuple):
    """A node's shapes, relative to its centre."""

    x: float
    y: float
    shapes: list[Shape]
    node: int
    tooltip: str


class Scene(NamedTuple):
    """Shapes in the order of painting, inside a rectangle."""

    x: float
    y: float
    width: float
    height: float
    parts: list[Shape | Group]

    def shapes(self) -> Iterator[Shape]:
        """Every shape, relative to the top left corner."""
        for part in self.parts:
            if isinstance(part, Group):
                yield from moved(part.shapes, part.x - self.x, part.y - self.y)
            else:
                yield from moved([part], -self.x, -self.y)


def moved(shapes: Iterable[Shape], dx: float, dy: float) -> list[Shape]:
    return [shape._replace(x=shape.x + dx, y=shape.y + dy) for shape in shapes]
