"""Symbols of circuit diagrams and wiring plans, each about 100 units across."""

from symbols.synthesis.shapes import Model, arc, arrow, box, circle, curve, line, polygon


def _leads(gap: float) -> Model:
    """The two wires of a component that reaches `gap` to either side of the origin."""
    return line(gap, 0, 50, 0).left_and_right()


_ZIGZAG = line(-30, 0, -25, 12, -15, -12, -5, 12, 5, -12, 15, 12, 25, -12, 30, 0) + _leads(30)
_BODY = box(-30, -12, 30, 12)
_PLATES = line(7, -26, 7, 26).left_and_right() + _leads(7)
_PLUS = line(0, 0, 6, 0).around(4)
_ANODE = polygon(-17, 20, 17, 0, -17, -20) + _leads(17)
_DIODE = _ANODE + line(17, -20, 17, 20)
_DIAL = circle(0, 0, 30) + _leads(30)
_WINDING = arc(-20, -27, 9, -90, 90).repeated(4, 0, 18) + line(-50, 36, -20, 36).above_and_below()
_CONTACTS = circle(25, 0, 5).left_and_right() + _leads(30)
_SHIELD = curve(-26, 25, 14, 27, 30, 0).above_and_below() + curve(-26, 25, -8, 0, -26, -25)
_AND = line(0, 25, -27, 25, -27, -25, 0, -25) + arc(0, 0, 25, -90, 90)
_BRIDGE_DIODE = polygon(-8, 9, 7, 0, -8, -9).solid() + line(7, -9, 7, 9)

ELECTRICAL = {
    # Passive components
    "resistor": _ZIGZAG,
    "potentiometer": _BODY + _leads(30) + arrow(0, 46, 0, 13, 13),
    "fuse": _BODY + line(-50, 0, 50, 0),
    "capacitor": _PLATES,
    "variable-capacitor": _PLATES + arrow(-28, -30, 30, 32),
    "polarised-capacitor": (
        line(-50, 0, -7, 0)
        + line(-7, -26, -7, 26)
        + curve(19, 26, -7, 0, 19, -26)
        + line(6, 0, 50, 0)
        + _PLUS.moved(-24, 18)
    ),
    "inductor": arc(-27, 0, (9, 14), 0, 180).repeated(4, 18, 0) + _leads(36),
    "transformer": (_WINDING + line(-3.5, -38, -3.5, 38)).left_and_right(),
    "crystal": box(-9, -28, 9, 28) + line(18, -19, 18, 19).left_and_right() + _leads(18),
    # Sources and earths
    "battery": (line(-21, -28, -21, 28) + line(-7, -12, -7, 12)).repeated(2, 28, 0) + _leads(21),
    "ac-source": (_DIAL.turned(90) + curve(0, 0, 6, -16, 13, -16, 19, 0).around(2)),
    "current-source": (_DIAL + arrow(-19, 0, 19, 0, 15)).turned(90),
    "earth": line(0, 45, 0, 0)
    + line(-36, 0, 36, 0)
    + line(-23, -14, 23, -14)
    + line(-9, -28, 9, -28),
    "chassis": line(0, 42, 0, 0) + line(-30, 0, 30, 0) + line(-30, 0, -44, -24).repeated(3, 30, 0),
    "antenna": line(0, -50, 0, 45) + polygon(0, 5, 28, 45, -28, 45),
    # Semiconductors
    "diode": _DIODE,
    "zener-diode": _ANODE.solid() + line(6, 28, 17, 20, 17, -20, 28, -28),
    "led": _DIODE + arrow(-6, 26, 12, 48).repeated(2, 18, 0),
    "bridge-rectifier": (
        (line(38, 0, 0, 38) + line(38, 0, 52, 0)).around(4)
        + (
            _BRIDGE_DIODE.turned(45).moved(-19, 19) + _BRIDGE_DIODE.turned(-45).moved(19, 19)
        ).above_and_below()
    ),
    "npn-transistor": (
        circle(0, 0, 34)
        + line(-52, 0, -14, 0)
        + box(-15, -19, -13, 19).solid()
        + line(-14, 8, 16, 24, 16, 50)
        + arrow(-14, -8, 14, -23)
        + line(14, -23, 16, -24, 16, -50)
    ),
    "mosfet": (
        line(-48, -24, -18, -24, -18, 24)
        + line(-8, -31, -8, -17).repeated(3, 0, 24)
        + line(-8, 24, 24, 24, 24, 50).above_and_below()
        + arrow(24, 0, -6, 0, 13)
        + line(24, 0, 24, -24)
    ),
    "op-amp": (
        polygon(-32, 38, 36, 0, -32, -38)
        + line(-52, 17, -32, 17).above_and_below()
        + line(36, 0, 54, 0)
        + line(-25, 15, -13, 15)
        + _PLUS.moved(-19, -15)
    ),
    # Logic gates
    "and-gate": _AND + line(-50, 13, -27, 13).above_and_below() + line(25, 0, 50, 0),
    "nor-gate": (
        _SHIELD + line(-50, 13, -19.5, 13).above_and_below() + circle(36, 0, 6) + line(42, 0, 58, 0)
    ),
    "xor-gate": (
        _SHIELD
        + curve(-36, 25, -18, 0, -36, -25)
        + line(-54, 13, -29.5, 13).above_and_below()
        + line(30, 0, 50, 0)
    ),
    "not-gate": polygon(-28, 26, 14, 0, -28, -26) + circle(21, 0, 7) + _leads(28),
    # Switches, loads and meters
    "switch": _CONTACTS + line(-20.5, 2.5, 22, 26),
    "push-button": _CONTACTS + line(-30, 16, 30, 16) + line(0, 16, 0, 38) + line(-10, 38, 10, 38),
    "lamp": _DIAL + line(0, 0, 30, 0).turned(45).around(4),
    "motor": _DIAL + line(-14, -15, -14, 15, 0, -6, 14, 15, 14, -15),
    "voltmeter": _DIAL + line(-13, 15, 0, -17, 13, 15),
    "loudspeaker": (
        box(-18, -18, 4, 18)
        + line(4, 18, 32, 44, 32, -44, 4, -18)
        + line(-44, 9, -18, 9).above_and_below()
    ),
    "bell": (
        arc(0, 0, 38, 0, 180) + line(-38, 0, 38, 0) + line(13, 0, 13, -28, 44, -28).left_and_right()
    ),
    "socket-outlet": arc(0, -30, 34, 0, 180) + line(-34, 4, 34, 4) + line(0, 4, 0, 44),
}
