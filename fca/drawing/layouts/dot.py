"""The places that the Graphviz program `dot` gives the nodes."""

import json

import graphviz
import numpy as np

from fca.drawing.layouts.figure import Boxes, Points, cleared
from fca.errors import InputError
from fca.incidence import Indices


def run_dot(boxes: Boxes, edges: Indices, spacing: float) -> bytes:
    """Graphviz's JSON for nodes as large as their boxes."""
    graph = graphviz.Digraph(
        graph_attr={"nodesep": str(spacing / 144), "ranksep": str(spacing / 100)},
        node_attr={"shape": "box", "fixedsize": "true", "label": ""},
        edge_attr={"dir": "none"},
    )
    for node, (_, half_width, above, below) in enumerate(zip(*boxes, strict=True)):
        graph.node(str(node), width=str(half_width / 36), height=str(max(above, below) / 36))
    graph.edges((str(upper), str(lower)) for upper, lower in edges.tolist())
    try:
        return graph.pipe(format="json0", quiet=True)
    except graphviz.ExecutableNotFound:
        raise InputError(
            "The layout 'dot' needs the Graphviz program; install it, or choose 'layered'."
        ) from None


def dot(boxes: Boxes, edges: Indices, spacing: float) -> Points:
    nodes = json.loads(run_dot(boxes, edges, spacing))["objects"]
    points = np.array([node["pos"].split(",") for node in nodes], float) * (1, -1)
    return cleared(points, boxes, edges)
