"""Symbols of floor plans, seen from above, each about 100 units across."""

from symbols.synthesis.shapes import arc, arrow, box, circle, curve, line, polygon

_WALLS = box(40, -5, 54, 5).solid().left_and_right()
_CHAIR = box(-9, 4, 9, 17, 3) + line(-9, 22, 9, 22)
_TAP = line(0, 0, 0, -13) + circle(10, 0, 2).solid().left_and_right()

ARCHITECTURAL = {
    # Openings
    "door": _WALLS + box(-40, 5, -34, 80) + arc(-35, 5, 75, 0, 89),
    "double-door": _WALLS + (line(40, 5, 40, 45) + arc(40, 5, 40, 90, 180)).left_and_right(),
    "sliding-door": _WALLS + box(-40, 0, 8, 6).around(2) + arrow(-34, 20, 6, 20),
    "folding-door": _WALLS + line(40, 0, 24, 32, 8, 0).left_and_right(),
    "revolving-door": (
        line(0, 0, 38, 0).turned(25).around(4)
        + (arc(0, 0, 38, -50, 50) + box(39, -5, 56, 5).solid()).left_and_right()
    ),
    "window": box(36, -9, 52, 9).solid().left_and_right() + line(-36, -9, 36, -9).repeated(3, 0, 9),
    "bay-window": (
        _WALLS
        + (
            line(48, 5, 26, 38, 0, 38) + line(40, 2, 21, 30, 0, 30) + line(21, 30, 26, 38)
        ).left_and_right()
    ),
    # Structure
    "stairs": (
        box(-50, -22, 50, 22)
        + line(-36, -22, -36, 22).repeated(6, 14.4, 0)
        + arrow(-58, 0, 47, 0, 8)
    ),
    "spiral-stairs": (
        circle(0, 0, 8)
        + arc(0, 0, 48, 0, 270)
        + sum((line(8, 0, 48, 0).turned(30 * step) for step in range(1, 10)), line(8, 0, 48, 0))
    ),
    "lift": (
        line(18, -44, 44, -44, 44, 44, 0, 44).left_and_right()
        + box(-33, -33, 33, 33)
        + line(-33, -33, 33, 33).left_and_right()
    ),
    "steel-column": (
        box(-40, -40, 40, 40)
        + (box(-24, 20, 24, 26).above_and_below() + box(-3, -20, 3, 20)).solid()
    ),
    # Bathroom
    "toilet": (
        box(-30, 26, 30, 50, 4)
        + circle(0, 38, 4)
        + curve(17, 26, 34, -8, 26, -48, 0, -48).left_and_right()
        + circle(0, -11, (16, 27))
    ),
    "washbasin": (
        line(-46, 6, -46, 32, 46, 32, 46, 6)
        + arc(0, 6, (46, 44), 180, 360)
        + circle(0, -7, (34, 22))
        + circle(0, -9, 4)
        + _TAP.moved(0, 23)
    ),
    "bathtub": (
        box(-54, -26, 54, 26)
        + line(26, 19, -45, 19, -45, -19, 26, -19)
        + arc(26, 0, (21, 19), -90, 90)
        + circle(-32, 0, 4)
    ),
    "shower": box(-40, -40, 40, 40) + circle(0, 0, 8) + line(5.7, 5.7, 40, 40).around(4),
    "corner-bath": (
        line(45, 45, -45, 45, -45, -45)
        + arc(-45, 45, 90, 270, 360)
        + (circle(0, 0, (40, 22)) + circle(-26, 0, 4)).turned(45).moved(-4, 4)
    ),
    # Kitchen and services
    "kitchen-sink": (
        box(-54, -28, 54, 28)
        + box(-46, -20, -4, 20, 7)
        + circle(-25, 0, 4)
        + line(6, -15, 45, -15).repeated(4, 0, 10)
    ),
    "double-sink": (
        box(-52, -30, 52, 30, 4)
        + (box(5, -22, 44, 14, 7) + circle(24.5, -4, 4)).left_and_right()
        + _TAP.scaled(0.8).moved(0, 23)
    ),
    "hob": (
        box(-42, -42, 42, 42)
        + (circle(-19, 19, 15) + circle(-19, 19, 6) + circle(20, 20, 11)).around(2)
    ),
    "washing-machine": (
        box(-38, -44, 38, 44)
        + line(-38, 26, 38, 26)
        + circle(0, -9, 26)
        + circle(0, -9, 17)
        + circle(15, 35, 2).solid().repeated(2, 12, 0)
    ),
    "ceiling-fan": circle(0, 0, 9) + (curve(5, 8, 28, 62, -28, 62, -5, 8)).around(3),
    # Furniture
    "single-bed": (
        box(-26, -52, 26, 52)
        + box(-17, 30, 17, 45, 5)
        + line(-26, 22, 2, 22)
        + polygon(2, 22, 2, -2, 26, -2)
    ),
    "double-bed": (
        box(-44, -50, 44, 50)
        + box(5, 27, 37, 43, 5).left_and_right()
        + line(-44, 19, 44, 19).repeated(2, 0, -11)
    ),
    "sofa": (
        box(-56, -23, 56, 23, 6)
        + line(-45, -23, -45, 11, 45, 11, 45, -23)
        + line(15, -23, 15, 11).left_and_right()
    ),
    "armchair": (
        (box(24, -38, 40, 22, 7) + curve(38, 20, 38, 42, 20, 42, 0, 42)).left_and_right()
        + curve(-24, 15, -20, 28, 20, 28, 24, 15)
        + curve(-24, -30, 0, -40, 24, -30)
    ),
    "dining-table": (
        box(-46, -20, 46, 20) + _CHAIR.moved(-29, 21).repeated(3, 29, 0).above_and_below()
    ),
    "round-table": circle(0, 0, 27) + _CHAIR.moved(0, 28).around(4),
    "desk": (
        polygon(-48, 40, 48, 40, 48, -40, 20, -40, 20, 8, -48, 8)
        + box(-30, 22, 2, 29)
        + circle(-14, -15, 14)
        + arc(-14, -15, 21, 210, 330)
    ),
    "wardrobe": (
        box(-52, -24, 52, 24)
        + line(-52, 0, 52, 0)
        + (line(-38, -16, -34, 16) + line(-18, -16, -24, 16)).repeated(3, 29, 0)
    ),
    "grand-piano": (
        line(-36, 22, -36, -50, 36, -50, 36, -18)
        + arc(-13, 22, (23, 28), 0, 180)
        + curve(10, 22, 10, -8, 36, 2, 36, -18)
        + line(-36, -35, 36, -35)
        + line(-27, -50, -27, -35).repeated(7, 9, 0)
    ),
    # Site
    "tree": (
        arc(38.6, 0, 12.54, -90, 90).around(10) + (line(0, 0, 0, 30) + line(0, 14, 9, 23)).around(5)
    ),
    "north-arrow": (
        circle(0, 0, 36)
        + polygon(0, 52, 0, -12, -20, -30).solid()
        + polygon(0, 52, 0, -12, 20, -30)
    ),
}
