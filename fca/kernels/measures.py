"""Loops that give each concept a number. Bit sets are rows of signed words."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.incidence import Indices, Offsets
from fca.kernels.covers import maximal_columns
from fca.kernels.families import Bits
from fca.kernels.jit import kernel
from fca.kernels.machine import lowest_bit, popcount

Floats = NDArray[np.float64]
Numbers = NDArray[Any]


class Tree(NamedTuple):
    """The arrays of a `SetTree`."""

    parents: Indices
    starts: Offsets
    gains: Indices


@kernel
def sum_members(tree: Tree, weights: Numbers, sums: Numbers) -> None:
    """Add up the weights of each node's members."""
    for node in range(len(sums)):
        sums[node] = sums[tree.parents[node]] if node else 0
        for place in range(tree.starts[node], tree.starts[node + 1]):
            sums[node] += weights[tree.gains[place]]


@kernel
def _derive(tree: Tree, node: int, columns: Bits, length: int, common: Bits) -> None:
    """Intersect the columns, of `length` bits each, of a node's members."""
    common[:] = -1
    if length & 63:
        common[-1] = (1 << (length & 63)) - 1
    while node >= 0:
        for place in range(tree.starts[node], tree.starts[node + 1]):
            column = columns[tree.gains[place]]
            for word in range(len(common)):
                common[word] &= column[word]
        node = tree.parents[node]


@kernel
def sum_derived(tree: Tree, first: int, columns: Bits, weights: Numbers, sums: Numbers) -> None:
    """Add up the weights on the other side of each concept from `first` on, into zeroed `sums`."""
    common = np.empty(columns.shape[1], np.int64)
    for place in range(len(sums)):
        _derive(tree, first + place, columns, len(weights), common)
        total = sums[place]
        for word in range(len(common)):
            bits = common[word]
            while bits:
                total += weights[64 * word + lowest_bit(bits)]
                bits &= bits - 1
        sums[place] = total


@kernel
def _bounds(support: int, cover_supports: Indices) -> tuple[float, float]:
    if not len(cover_supports):
        return np.inf, np.inf
    largest, total = cover_supports.max(), 0.0
    for each in cover_supports:
        total += 1 / (1 << min(largest - each, 62))
    return max(support - largest - np.log2(total), 0.0), float(support - largest)


@kernel
def bounds_from_edges(starts: Offsets, lower: Indices, supports: Indices, bounds: Floats) -> None:
    cover_supports = supports[lower]
    for concept in range(len(supports)):
        covers = cover_supports[starts[concept] : starts[concept + 1]]
        bounds[0, concept], bounds[1, concept] = _bounds(supports[concept], covers)


@kernel
def bounds_from_columns(
    tree: Tree, start: int, stop: int, columns: Bits, rows: Bits, bounds: Floats
) -> None:
    """Find each concept's lower covers in the context, frequent or not."""
    extent, present = np.empty(columns.shape[1], np.int64), np.empty(rows.shape[1], np.int64)
    for concept in range(start, stop):
        _derive(tree, concept, columns, len(rows), extent)
        words, support = np.flatnonzero(extent), 0
        for word in words:
            support += popcount(extent[word])
        # On sparse data, the rows of a small extent rule out most attributes at little cost.
        present[:] = -1 if support * len(present) > len(columns) * len(words) // 8 else 0
        if len(present) and not present[0]:
            for word in words:
                bits = extent[word]
                while bits:
                    present |= rows[64 * word + lowest_bit(bits)]
                    bits &= bits - 1
        room = 1
        for bits in present:
            room += popcount(bits)
        parts, sizes = np.empty((room, len(words)), np.int64), np.empty(room, np.int32)
        count = 0
        for attribute in range(len(columns)):
            if present[attribute >> 6] >> (attribute & 63) & 1:
                size = 0
                for place in range(len(words)):
                    parts[count, place] = columns[attribute, words[place]] & extent[words[place]]
                    size += popcount(parts[count, place])
                sizes[count] = size
                count += size < support
        if not count and room <= len(columns):  # what is left is absent: the cover is empty
            parts[0], sizes[0], count = 0, 0, 1
        covers = sizes[maximal_columns(parts[:count].view(np.uint64))]
        bounds[0, concept], bounds[1, concept] = _bounds(support, covers)


@kernel
def require_absent(
    starts: Offsets,
    lower: Indices,
    supports: Indices,
    holders: Indices,
    held: Indices,
    odds: Floats,
) -> None:
    """Take one more attribute into account; `holders` are the concepts that have it.

    `odds` is the chance that a random part of a concept's extent shares none of the attributes
    taken so far, beyond the concept's own, and `held` counts those own ones. The parts that now
    fail are the ones inside the concept's meet with the attribute, which had not failed before.
    """
    meets = np.full(len(supports), len(supports), np.int32)
    meets[holders] = holders
    for concept in range(len(supports) - 1, -1, -1):
        if meets[concept] != concept:
            # The meet is above those of all lower covers, and so has the least number of them.
            meet = meets[concept]
            for edge in range(starts[concept], starts[concept + 1]):
                meet = min(meet, meets[lower[edge]])
            meets[concept] = meet
            lost = supports[concept] - supports[meet]
            if held[meet] == held[concept] and lost < 63:
                odds[concept] -= odds[meet] / (1 << lost)
    for holder in holders:
        held[holder] += 1
