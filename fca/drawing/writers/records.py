"""A drawing's nodes as plain data, for the formats that other programs read."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

from fca.drawing.drawing import Drawing


def records(drawing: Drawing) -> Iterator[dict[str, Any]]:
    """`attributes` and `objects` are the reduced labels, whole. A value may be `None`."""
    diagram = drawing.diagram
    objects, attributes = diagram.context.objects, diagram.context.attributes
    points = drawing.plan.points.tolist() if drawing.has_layout else []
    for node, concept in enumerate(diagram.concepts):
        record: dict[str, Any] = {
            "id": node,
            "support": int(diagram.supports[node]),
            "attributes": [attributes[each] for each in diagram.own_attributes[node].tolist()],
            "objects": [objects[each] for each in diagram.own_objects[node].tolist()],
            "intent": list(concept.intent),
            "extent": list(concept.extent),
        }
        for name, values in drawing.scales.values():
            record.setdefault(name, float(values[node]) if isfinite(values[node]) else None)
        if points:
            record["x"], record["y"] = points[node]
        if node in drawing.highlighted:
            record["highlighted"] = True
        if node in drawing.notes:
            record["note"] = str(drawing.notes[node])
        yield record
