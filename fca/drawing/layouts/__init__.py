"""Ways to place the nodes. In each, edges run strictly downward and miss all other nodes."""

from importlib import import_module

import numpy as np

from fca.drawing.layouts.figure import Boxes, Points, cleared
from fca.incidence import Indices


def arrange(layout: str, boxes: Boxes, edges: Indices, spacing: float) -> Points:
    """Run the function of this name, from the module of this name."""
    if not len(edges):
        widths = 2 * boxes.half_width + spacing / 2
        row = np.column_stack([np.cumsum(widths) - widths / 2, np.zeros(len(widths))])
        return cleared(row, boxes, edges)
    return getattr(import_module(f"{__name__}.{layout}"), layout)(boxes, edges, spacing)
