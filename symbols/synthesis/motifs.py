"""The motifs planted in generated pages. Several are alike on purpose."""

from typing import NamedTuple

from symbols.synthesis.shapes import Model, arc, box, circle, curve, line, polygon


class Motif(NamedTuple):
    body: Model
    """Drawn in a strong colour."""
    trim: Model
    """Drawn finely, in another."""
    width: int
    """In pixels, at its usual size."""


_FRAME = box(-10, -10, 10, 10) + curve(6, 9, 11, 9, 6, 3, 9, 6).around(4)
_TAIL = curve(-8, 8, -14, 0, -4, -8, -10, -16) + circle(0, 0, 2)
_STAFF = line(-10, -14, -10, 9)
_CLOTH = polygon(-10, 8, 10, 8, 5, 2.5, 10, -3, -10, -3)
_SHIELD = line(-8, 0, -8, 9, 8, 9, 8, 0) + curve(8, 0, 8, -7, 0, -11).left_and_right()

MOTIFS = {
    "initial-s": Motif(
        arc(0, 3.5, (5, 3.5), 20, 270) + arc(0, -3.5, (5, 3.5), -160, 90), _FRAME, 44
    ),
    "initial-o": Motif(circle(0, 0, (5.5, 7)), _FRAME, 44),
    "initial-d": Motif(line(-5, -7, -5, 7) + arc(-5, 0, (11, 7), -90, 90), _TAIL, 34),
    "initial-e": Motif(arc(0, 0, 7, 45, 315) + line(-7, 0, 4, 0), _TAIL, 32),
    "flag-cross": Motif(line(-8, 2.5, 3, 2.5) + line(-3, 7, -3, -2), _STAFF + _CLOTH, 40),
    "flag-disc": Motif(circle(-3, 2.5, 2.5).solid(), _STAFF + _CLOTH, 40),
    "shield": Motif(line(-6, -3, 0, 4, 6, -3), _SHIELD + circle(0, -4, 1.5), 30),
    "rosette": Motif(circle(6, 0, (3, 1.6)).solid().around(6), circle(0, 0, 11), 70),
    "pilcrow": Motif(
        arc(2, 0, (7, 6), 90, 270).solid() + line(2, 6, 8, 7), line(4, 8, 4, -9, 0, -11), 14
    ),
    "separator": Motif(
        polygon(-4, 0, 0, 4.5, 4, 0, 0, -4.5).solid(), circle(7.5, 0, 2).left_and_right(), 20
    ),
    "line-filler": Motif(
        line(-30, -3, -20, 3, -10, -3, 0, 3, 10, -3, 20, 3, 30, -3), box(-32, -6, 32, 6), 80
    ),
}
