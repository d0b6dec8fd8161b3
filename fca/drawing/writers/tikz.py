"""TikZ, as a document that compiles alone and that the `standalone` package can `\\input`."""

import re
import unicodedata
from typing import BinaryIO

from fca.drawing import shapes
from fca.drawing.drawing import Drawing
from fca.drawing.shapes import Disc, Line, Plate, Shape, Text

_LONGEST = 16_000  # TeX holds no length above 16,383 pt
_ESCAPES = {letter: "\\" + letter for letter in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
}
_BEYOND_PDFLATEX = re.compile("[^ -\xff…–—\u2018\u2019“”„€Ă-ěŁ-ňŐ-ťŮ-űŹ-ž]")


def write(drawing: Drawing, stream: BinaryIO) -> None:
    scene = drawing.without_pictures().scene
    texts = "".join(shape.text for shape in scene.shapes() if isinstance(shape, Text))
    body = "\n".join(map(_command, scene.shapes()))
    colours = sorted(set(re.findall(r"=fca([0-9a-f]{6})\b", body)))
    unit = min(0.75, _LONGEST / max(scene.width, scene.height))
    lines = [
        *_preamble("".join(_BEYOND_PDFLATEX.findall(texts))),
        r"\begin{document}",
        rf"\begin{{tikzpicture}}[x=0.75pt, y=-0.75pt, scale={unit / 0.75:.3g}, transform shape,",
        rf"  line width={shapes.OUTLINE * 0.75:g}pt, inner sep=0]",
        *(rf"\definecolor{{fca{colour}}}{{HTML}}{{{colour.upper()}}}" for colour in colours),
        body,
        r"\end{tikzpicture}",
        r"\end{document}",
    ]
    stream.write("\n".join([*lines, ""]).encode())


def _preamble(foreign: str) -> list[str]:
    start = [r"\documentclass[border=6pt]{standalone}", r"\usepackage{tikz}"]
    if not foreign:
        return [*start, r"\usepackage[T1]{fontenc}", r"\usepackage{lmodern}"]
    from fca.drawing.writers.fonts import families_for

    main, *others = families_for(foreign)[0]
    directions = set(map(unicodedata.bidirectional, foreign))
    features = "mode=node;" + "script=arab;" * ("AL" in directions)  # Arabic letters join
    fallbacks = ", ".join(f'"{family}:{features}"' for family in [main, *others])
    right_to_left = [r"\usepackage[english, bidi=basic]{babel}"] if directions & {"R", "AL"} else []
    return [
        "% !TeX program = lualatex",
        *start,
        *right_to_left,
        r"\usepackage{fontspec}",
        rf'\directlua{{luaotfload.add_fallback("names", {{{fallbacks}}})}}',
        rf"\setsansfont{{{main}}}[Scale=0.95, Ligatures=TeXOff, RawFeature={{fallback=names}}]",
    ]


def _command(shape: Shape) -> str:
    at = f"({shape.x:.1f},{shape.y:.1f})"
    match shape:
        case Line(_, _, dx, dy, colour, thickness):
            style = f"{_colours(draw=colour)}, line width={thickness * 0.75:g}pt"
            return rf"\path[{style}] {at} -- ++({dx:.1f},{dy:.1f});"
        case Disc(_, _, radius, fill, stroke, 0):
            return rf"\path[{_colours(fill=fill, draw=stroke)}] {at} circle[radius={radius:g}];"
        case Disc(_, _, radius, fill, _, half):
            arc = f"arc[start angle=0, end angle={180 * half}, radius={radius:g}]"
            return rf"\path[{_colours(fill=fill)}] {at} ++({radius:g},0) {arc} -- cycle;"
        case Plate(_, _, width, height):
            style = f"{_colours(fill=shapes.PAPER)}, opacity={shapes.PLATE_OPACITY}"
            return rf"\path[{style}, rounded corners=2pt] {at} rectangle ++({width:g},{height:g});"
        case Text(_, _, text, colour, size, italic, side):
            font = rf"\sffamily\fontsize{{{size * 0.75:g}}}{{{size:g}}}\selectfont"
            font += r"\itshape" * italic
            style = f"{_colours(text=colour)}, anchor=base{(' east', '', ' west')[side + 1]}"
            return rf"\node[{style}, font={font}] at {at} {{{_escaped(text)}}};"
    raise AssertionError(shape)


def _colours(**roles: str | None) -> str:
    return ", ".join(f"{role}=fca{colour[1:]}" for role, colour in roles.items() if colour)


def _escaped(text: str) -> str:
    """Also part the pairs that TeX would join into one sign."""
    return re.sub(r"([-,])(?=\1)", r"\1{}", "".join(_ESCAPES.get(each, each) for each in text))
