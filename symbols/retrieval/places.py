"""Places where a pattern may stand, as rows of a structured array."""

import numpy as np
from numpy.typing import NDArray

from symbols.retrieval.kernels.overlaps import mark_distinct

Places = NDArray[np.void]
PLACE = np.dtype(
    [
        ("page", np.int64),  # counted through all shards
        *((name, np.float64) for name in ("x", "y")),  # the centre, in working pixels
        *((name, np.float64) for name in ("width", "height", "scale", "angle", "score")),
        ("widening", np.float64),  # the ratio of width to height, over that of the pattern
    ]
)
_OVERLAP = 0.25


def best_first(places: Places) -> NDArray[np.intp]:
    return np.argsort(-places["score"], kind="stable")


def distinct(places: Places) -> NDArray[np.intp]:
    """The positions of the places that no better one overlaps, best first."""
    order = np.lexsort((-places["score"], places["page"]))
    boxes = np.column_stack([places[name][order] for name in ("x", "y", "width", "height")])
    kept = np.ones(len(order), np.bool_)
    mark_distinct(places["page"][order], boxes, _OVERLAP, kept)
    chosen = np.sort(order[kept])
    return chosen[best_first(places[chosen])]
