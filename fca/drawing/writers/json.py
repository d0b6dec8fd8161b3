"""JSON with one node on each line. It is also a saved layout."""

import json
from typing import BinaryIO

from fca.drawing.drawing import Drawing
from fca.drawing.writers.records import records


def write(drawing: Drawing, stream: BinaryIO) -> None:
    stream.write(b'{"version": 1, "nodes": [')
    for node, record in enumerate(records(drawing)):
        stream.write(f"{',' if node else ''}\n{json.dumps(record, ensure_ascii=False)}".encode())
    stream.write(f'\n], "edges": {json.dumps(drawing.diagram.edges.tolist())}}}\n'.encode())
