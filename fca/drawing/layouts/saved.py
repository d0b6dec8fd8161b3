"""Coordinates from a file that the explorer or a JSON export wrote, matched by intent."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from fca.drawing.diagram import Diagram
from fca.drawing.layouts.figure import Points
from fca.errors import InputError
from fca.files import StrPath
from fca.formats.text import read_json


def saved(path: StrPath, diagram: Diagram) -> Points:
    # Attributes that share a name can make intents read the same; those keep their order.
    places = defaultdict(list)
    document = read_json(Path(path))
    try:
        for node in document["nodes"]:
            places[tuple(sorted(node["intent"]))].append((float(node["x"]), float(node["y"])))
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{path} is not a layout; save one from the explorer, or export a diagram as .json."
        ) from None
    points = np.zeros((len(diagram), 2))
    for node, concept in enumerate(diagram.concepts):
        found = places[tuple(sorted(concept.intent))]
        if not found:
            raise InputError(
                f"{path} has no place for {concept}; use a layout saved from this lattice."
            )
        points[node] = found.pop(0)
    if not (np.abs(points) < 1e6).all():
        raise InputError(f"{path} has a coordinate that is not a number under a million.")
    for upper, lower in diagram.edges.tolist():
        if points[upper, 1] >= points[lower, 1]:
            raise InputError(
                f"{path} puts {diagram.concepts[lower]} no lower than a broader concept; "
                "give it a larger y."
            )
    return points
