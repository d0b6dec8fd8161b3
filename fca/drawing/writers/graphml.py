"""GraphML. It has no lists, so each list of names is a text with one name on each line."""

from typing import BinaryIO

import networkx

from fca.drawing.drawing import Drawing
from fca.drawing.text import printable
from fca.drawing.writers.records import records


def write(drawing: Drawing, stream: BinaryIO) -> None:
    graph = networkx.DiGraph()
    for record in records(drawing):
        node = record.pop("id")
        sides = (", ".join(record[side]) for side in ("attributes", "objects"))
        record["label"] = " / ".join(filter(None, sides))
        graph.add_node(node)
        for name, value in record.items():
            value = "\n".join(value) if isinstance(value, list) else value
            if value is not None:
                graph.nodes[node][name] = printable(value) if isinstance(value, str) else value
    graph.add_edges_from(drawing.diagram.edges.tolist())
    networkx.write_graphml(graph, stream, named_key_ids=True)
