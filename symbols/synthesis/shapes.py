"""Vector models, and the pen strokes that they are made of.

Units are arbitrary, y points up, and angles are degrees anticlockwise from the x axis.

>>> target = circle(0, 0, 40) + line(20, 0, 60, 0).around(4)
>>> len(target.strokes)
5
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

_DEGREES_PER_CHORD = 5


class Stroke(NamedTuple):
    """A polyline of shape (n, 2), and whether its inside is inked too."""

    points: Points
    filled: bool = False


@dataclass(frozen=True, eq=False)
class Model:
    """A line drawing. `+` overlays two of them."""

    strokes: tuple[Stroke, ...]

    @property
    def points(self) -> Points:
        return np.concatenate([stroke.points for stroke in self.strokes])

    def __add__(self, other: "Model") -> "Model":
        return Model(self.strokes + other.strokes)

    def mapped(self, move: Callable[[Points], Points]) -> "Model":
        """The drawing with `move` applied to the points of each stroke."""
        return Model(tuple(Stroke(move(points), filled) for points, filled in self.strokes))

    def moved(self, x: float, y: float) -> "Model":
        return self.mapped(lambda points: np.add(points, (x, y)))

    def scaled(self, factor: float) -> "Model":
        return self.mapped(lambda points: points * factor)

    def turned(self, degrees: float) -> "Model":
        """The drawing turned anticlockwise about the origin."""
        cosine, sine = _direction(degrees)
        matrix = np.array([[cosine, sine], [-sine, cosine]])
        return self.mapped(lambda points: points @ matrix)

    def solid(self) -> "Model":
        """The drawing with each stroke filled."""
        return Model(tuple(Stroke(points, filled=True) for points, _ in self.strokes))

    def left_and_right(self) -> "Model":
        """The drawing with its mirror image in the y axis."""
        return self + self.mapped(lambda points: points * (-1, 1))

    def above_and_below(self) -> "Model":
        """The drawing with its mirror image in the x axis."""
        return self + self.mapped(lambda points: points * (1, -1))

    def around(self, count: int) -> "Model":
        """`count` copies, evenly turned about the origin."""
        return sum((self.turned(360 * copy / count) for copy in range(1, count)), self)

    def repeated(self, count: int, x: float, y: float) -> "Model":
        """`count` copies, each moved by (x, y) from the one before."""
        return sum((self.moved(copy * x, copy * y) for copy in range(1, count)), self)


def line(*coordinates: float) -> Model:
    """A polyline through x0, y0, x1, y1 and so on."""
    return _stroke(np.reshape(coordinates, (-1, 2)))


def polygon(*coordinates: float) -> Model:
    """A polyline that returns to its start."""
    return line(*coordinates, *coordinates[:2])


def box(left: float, bottom: float, right: float, top: float, corner: float = 0) -> Model:
    """A rectangle whose corners are rounded to the radius `corner`."""
    if not corner:
        return polygon(left, bottom, right, bottom, right, top, left, top)
    left, bottom, right, top = left + corner, bottom + corner, right - corner, top - corner
    centres = [(right, top), (left, top), (left, bottom), (right, bottom)]
    corners = [arc(x, y, corner, 90 * n, 90 * n + 90).points for n, (x, y) in enumerate(centres)]
    return polygon(*np.ravel(corners))


def arc(x: float, y: float, radius: float | tuple[float, float], start: float, end: float) -> Model:
    """Part of a circle about (x, y), or of an ellipse if `radius` is a pair."""
    chords = int(np.ceil(abs(end - start) / _DEGREES_PER_CHORD))
    return _stroke(_direction(np.linspace(start, end, chords + 1)) * radius + (x, y))


def circle(x: float, y: float, radius: float | tuple[float, float]) -> Model:
    """A circle about (x, y), or an ellipse if `radius` is a pair."""
    return arc(x, y, radius, 0, 360)


def curve(*coordinates: float) -> Model:
    """The Bézier curve with control points x0, y0, x1, y1 and so on."""
    share = np.linspace(0, 1, 25)[:, None]
    points = np.reshape(coordinates, (-1, 1, 2))
    while len(points) > 1:
        points = (1 - share) * points[:-1] + share * points[1:]
    return _stroke(points[0])


def arrow(x0: float, y0: float, x1: float, y1: float, head: float = 11) -> Model:
    """A line with a solid head of length `head` at its second end."""
    tip = polygon(0, 0, -head, 0.35 * head, -head, -0.35 * head).solid()
    heading = np.degrees(np.arctan2(y1 - y0, x1 - x0))
    return line(x0, y0, x1, y1) + tip.turned(heading).moved(x1, y1)


def _direction(degrees: float | Points) -> Points:
    angle = np.radians(degrees)
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def _stroke(points: Points) -> Model:
    return Model((Stroke(points.astype(np.float64)),))
