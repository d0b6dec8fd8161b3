"""The explorer: one page that holds its data, its script and its style."""

import json
import re
import zlib
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from fca.concepts import Concepts
from fca.drawing.drawing import Drawing
from fca.drawing.pictures import Thumbnails
from fca.drawing.text import one_line
from fca.drawing.writers.svg import data_url
from fca.families import from_lists
from fca.incidence import Incidence

MAX_PICTURES = 3000
_SCRIPTS = "lattice", "canvas", "whole", "walk", "panel", "search", "main"


def write(drawing: Drawing, stream: BinaryIO) -> None:
    folder = files("fca.drawing") / "explorer"
    parts = {
        "title": escape(one_line(drawing.options.title or "Concept lattice")),
        "style": (folder / "page.css").read_text("utf-8"),
        "script": "\n".join((folder / f"{name}.js").read_text("utf-8") for name in _SCRIPTS),
        "svg": drawing.to_svg() if drawing.has_layout else "",
        # Without "<", no name can end the script element.
        "data": json.dumps(_data(drawing), ensure_ascii=False).replace("<", "\\u003c"),
    }
    page = (folder / "page.html").read_text("utf-8")
    stream.write(re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], page).encode())


def _data(drawing: Drawing) -> dict[str, Any]:
    """The page derives intents from the own attributes, and extents from the columns."""
    diagram, context = drawing.diagram, drawing.diagram.context
    own = from_lists(diagram.own_attributes, context.shape[1])
    used, renumbered = np.unique(own.items, return_inverse=True)
    return {
        "objects": context.objects,
        "attributes": [context.attributes[each] for each in used.tolist()],
        "columns": _lists(context.columns.take(used)),
        "own": _lists(Incidence(own.starts, renumbered, len(used))),
        "lower": _lists(diagram.lower),
        "supports": _integers(diagram.supports),
        "measures": {name: _packed(values, "<f8") for name, values in _measures(drawing).items()},
        "pictures": {
            "object": _pictures(drawing.thumbnails["object"], range(context.shape[0])),
            "attribute": _pictures(drawing.thumbnails["attribute"], used.tolist()),
        },
        "highlighted": sorted(drawing.highlighted),
        "notes": {node: str(note) for node, note in drawing.notes.items()},
        "movable": drawing.has_layout and drawing.options.nested is None,
    }


def _measures(drawing: Drawing) -> dict[str, NDArray[Any]]:
    """Those that were asked for, and those that need no more concepts than there are."""
    diagram = drawing.diagram
    values = {name: values for name, values in drawing.scales.values() if name != "support"}
    if isinstance(diagram.given, Concepts) and len(diagram):
        for name in "stability-low" if diagram.is_iceberg else "stability", "separation", "lift":
            if name not in values:
                values[name] = diagram.measure(name)
    return values


def _pictures(thumbnails: Thumbnails, positions: Iterable[int]) -> dict[int, str]:
    found = zip(range(MAX_PICTURES), map(thumbnails.of, positions), strict=False)
    return {place: data_url(png) for place, png in found if png}


def _lists(lists: Incidence) -> list[str]:
    return [_integers(lists.starts), _integers(lists.items)]


def _integers(values: NDArray[Any]) -> str:
    """Differences compress better than the numbers."""
    return _packed(np.diff(values, prepend=0), "<i4")


def _packed(values: NDArray[Any], kind: str) -> str:
    return b64encode(zlib.compress(values.astype(kind).tobytes(), 3)).decode()
