"""Loops over a Hasse diagram held as lists of covers."""

import numpy as np

from fca.incidence import Indices, Offsets
from fca.kernels.jit import kernel


@kernel
def edge_pairs(starts: Offsets, covers: Indices, pairs: Indices) -> None:
    for concept in range(len(starts) - 1):
        for edge in range(starts[concept], starts[concept + 1]):
            pairs[edge, 0], pairs[edge, 1] = concept, covers[edge]


@kernel
def reachable(starts: Offsets, covers: Indices, origin: int) -> Indices:
    seen, queue = np.zeros(len(starts), np.bool_), np.empty(len(starts), np.int32)
    queue[0], done, end = origin, 0, 1
    while done < end:
        for cover in covers[starts[queue[done]] : starts[queue[done] + 1]]:
            if not seen[cover]:
                seen[cover], queue[end] = True, cover
                end += 1
        done += 1
    return queue[:end]
