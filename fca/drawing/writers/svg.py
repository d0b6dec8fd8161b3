"""SVG, with text as text."""

from base64 import b64encode
from html import escape
from typing import BinaryIO

from fca.drawing.drawing import Drawing
from fca.drawing.shapes import (
    FAINT,
    OUTLINE,
    PAPER,
    PLATE_OPACITY,
    PLATE_ROUNDING,
    Disc,
    Group,
    Line,
    Picture,
    Plate,
    Scene,
    Shape,
    Text,
)
from fca.drawing.text import FONTS


def write(drawing: Drawing, stream: BinaryIO) -> None:
    stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{drawing.to_svg()}\n'.encode())


def markup(scene: Scene) -> str:
    x, y, width, height, parts = scene
    paper = _element("rect", class_="paper", x=x, y=y, width=width, height=height, fill=PAPER)
    return _element(
        "svg",
        "\n".join(["", paper, *map(_part, parts), ""]),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=" ".join(map(_value, (x, y, width, height))),
        font_family=", ".join([*FONTS, "sans-serif"]),
        text_anchor="middle",
        stroke_width=OUTLINE,
    )


def data_url(png: bytes) -> str:
    return "data:image/png;base64," + b64encode(png).decode()


def _part(part: Shape | Group) -> str:
    match part:
        case Group(x, y, shapes, node, tooltip):
            content = _element("title", escape(tooltip)) + "".join(map(_part, shapes))
            place = f"translate({_value(x)} {_value(y)})"
            return _element("g", content, class_="node", data_node=node, transform=place)
        case Line(x, y, dx, dy, colour, thickness, edge):
            ends = {"x1": x, "y1": y, "x2": x + dx, "y2": y + dy}
            return _element(
                "line", "", data_edge=edge, **ends, stroke=colour, stroke_width=thickness
            )
        case Disc(x, y, radius, fill, stroke, 0):
            return _element("circle", cx=x, cy=y, r=radius, fill=fill or "none", stroke=stroke)
        case Disc(x, y, radius, fill, _, half):
            arc = (
                f"M{x - radius:g} {y:g}a{radius:g} {radius:g} 0 0 {int(half < 0)} {2 * radius:g} 0z"
            )
            return _element("path", d=arc, fill=fill)
        case Plate(x, y, width, height):
            box = {"x": x, "y": y, "width": width, "height": height, "rx": PLATE_ROUNDING}
            return _element("rect", "", **box, fill=PAPER, fill_opacity=PLATE_OPACITY)
        case Text(x, y, text, colour, size, italic, side):
            font = {"font_size": size, "font_style": "italic" if italic else None}
            font["text_anchor"] = {-1: "end", 1: "start"}.get(side)
            return _element("text", escape(text, quote=False), x=x, y=y, fill=colour, **font)
        case Picture(x, y, size, png):
            box = {"x": x, "y": y, "width": size, "height": size}
            frame = _element("rect", "", **box, fill="none", stroke=FAINT, stroke_width=0.8)
            return _element("image", "", **box, href=data_url(png)) + frame
    raise AssertionError(part)


def _element(tag: str, content: str = "", **attributes: object) -> str:
    """`content` is markup, and no attribute holds a user's text."""
    listed = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{listed}>{content}</{tag}>" if content else f"<{tag}{listed}/>"


def _value(value: object) -> str:
    return f"{round(value, 2):.10g}" if isinstance(value, float) else str(value)
