"""How contexts and lattices show themselves in Jupyter."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fca.context import Context
    from fca.lattice import Lattice

MAX_ROWS, MAX_COLUMNS, MAX_CONCEPTS = 40, 30, 200


def cross_table(context: Context) -> str:
    """The table's top left corner as HTML."""
    objects, attributes = context.objects[:MAX_ROWS], context.attributes[:MAX_COLUMNS]
    rows = ["<th></th>" + "".join(map(_heading, attributes))]
    for row, name in enumerate(objects):
        held = set(context.rows[row].tolist())
        crosses = ("×" * (column in held) for column in range(len(attributes)))
        cells = (f'<td style="text-align: center">{cross}</td>' for cross in crosses)
        rows.append(_heading(name) + "".join(cells))
    size = "{:,} objects × {:,} attributes".format(*context.shape)
    if context.shape != (len(objects), len(attributes)):
        size += f"; the first {len(objects)} × {len(attributes)} are shown"
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    # The classes keep MathJax away from names with dollar signs.
    return f'<table class="tex2jax_ignore mathjax_ignore">{body}</table><p>{size}</p>'


def diagram(source: Lattice) -> str | None:
    """SVG, or `None` where showing a variable should not start a long layout."""
    from fca.drawing.drawing import draw

    return draw(source).to_svg() if len(source) <= MAX_CONCEPTS else None


def _heading(name: str) -> str:
    return f"<th>{escape(name)}</th>"
