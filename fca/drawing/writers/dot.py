"""DOT. `dot` lays it out afresh, and `neato -n` keeps our coordinates."""

import re
from typing import BinaryIO

import graphviz

from fca.drawing.drawing import Drawing
from fca.drawing.marks import Mark
from fca.drawing.shapes import ACCENT, EDGE, INK, PAPER
from fca.drawing.text import FONTS, one_line

_RULE = "———"


def write(drawing: Drawing, stream: BinaryIO) -> None:
    drawing = drawing.without_pictures()
    font = {"fontname": FONTS[0], "fontsize": "11"}
    graph = graphviz.Digraph(
        graph_attr={**font, "labelloc": "t", "outputorder": "edgesfirst"},
        node_attr={**font, "style": "filled,rounded", "fillcolor": PAPER, "color": INK},
        edge_attr={"dir": "none", "color": EDGE},
    )
    if drawing.options.title:
        graph.attr(label=_text([one_line(drawing.options.title)]))
    for node, (x, y) in enumerate(drawing.plan.points.tolist()):
        values = {name: str(values[node]) for name, values in drawing.scales.values()}
        values |= {"support": str(drawing.diagram.supports[node]), "pos": f"{x:.10g},{0 - y:.10g}"}
        graph.node(str(node), **_looks(drawing.marks[node]), **values)
    for upper, lower in drawing.diagram.edges.tolist():
        lit = {upper, lower} <= drawing.highlighted
        graph.edge(str(upper), str(lower), **{"color": ACCENT, "penwidth": "2.4"} if lit else {})
    stream.write(graph.source.encode())


def _looks(mark: Mark) -> dict[str, str]:
    """A node with names is a box, with attributes above a rule and objects below it."""
    lines = {label.kind: label.lines for label in mark.labels}
    size = f"{mark.radius / 36:.2f}"
    looks = {"shape": "circle", "label": "", "width": size, "height": size}
    if lines.keys() - {"note"}:
        names = [*lines.get("attribute", ()), _RULE, *lines.get("object", ())]
        looks |= {"shape": "box", "label": _text(names), "margin": "0.1,0.06"}
    if "note" in lines:
        looks["xlabel"] = _text(list(lines["note"]))
    if mark.fill:
        dark = sum(bytes.fromhex(mark.fill[1:])) < 380
        looks |= {"fillcolor": mark.fill, "fontcolor": PAPER if dark and looks["label"] else INK}
    if mark.highlighted:
        looks |= {"color": ACCENT, "penwidth": "2.4"}
    return looks


def _text(lines: list[str]) -> str:
    """Graphviz reads backslashes as escapes, and HTML entities even in plain labels."""
    escaped = (re.sub(r"&(?=#?\w+;)", "&amp;", graphviz.escape(line)) for line in lines)
    return graphviz.nohtml("\\n".join(escaped))
