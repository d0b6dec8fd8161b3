"""The beam descent of `fca.descent`, on packed rows and columns seen as signed words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.incidence import Indices, Offsets
from fca.kernels.covers import maximal_columns
from fca.kernels.jit import kernel
from fca.kernels.machine import lowest_bit, popcount

Bits = NDArray[np.int64]
Weights = NDArray[np.float64]

FULL = -1
_MIXER = 0x2545F4914F6CDD1D


class Table(NamedTuple):
    rows: Bits
    columns: Bits
    row_sizes: NDArray[np.int64]
    weights: Weights


class Limits(NamedTuple):
    beam: int
    min_support: int
    exact: bool
    """Whether a step must add only attributes of the query."""


class Met(NamedTuple):
    """The concepts that a descent met, in order. The first is the top."""

    extents: Bits
    scores: Weights
    parents: Indices
    """The concept that each was first reached from, or -1."""
    object_concepts: Indices
    """For each object, the concept whose intent is its row, or -1 if that was not met."""


@kernel
def descend(table: Table, query: Indices, limits: Limits, met: Met) -> int:
    """Fill `met`, which holds the top's extent; count its concepts, or return `FULL`."""
    capacity = len(met.scores)
    slots = np.zeros(2 * capacity, np.int32)
    matched = np.zeros(len(table.weights))
    matched[query] = table.weights[query]
    query_weight = matched.sum()
    every_attribute = np.arange(len(table.weights)).astype(np.int32)
    intent = np.empty(table.rows.shape[1], np.int64)
    # A concept's score, negated, if it has more below it than an empty extent; else infinity.
    promise = np.empty(capacity)

    _score(table, matched, query_weight, met, 0, intent)
    met.parents[0] = -1
    forbidden = ~intent
    for attribute in query:
        forbidden[attribute >> 6] &= ~(1 << (attribute & 63))
    count, frontier = 1, np.zeros(1, np.int64)
    while len(frontier):
        first_new = count
        for parent in frontier:
            extent = met.extents[parent]
            parts = _proper_parts(table.columns, query, extent, limits.min_support)
            if not len(parts) and not limits.exact:
                parts = _proper_parts(table.columns, every_attribute, extent, limits.min_support)
            for cover in maximal_columns(parts.view(np.uint64)):
                if limits.exact and _share_any(table.rows, parts[cover], forbidden, intent):
                    continue
                if count == capacity:
                    return FULL
                for word in range(parts.shape[1]):
                    met.extents[count, word] = parts[cover, word]
                if _is_new(met.extents, count, slots):
                    met.parents[count] = parent
                    divisible = _score(table, matched, query_weight, met, count, intent)
                    promise[count] = -met.scores[count] if divisible else np.inf
                    count += 1
        if limits.exact:
            frontier = np.arange(first_new, count)
        else:
            frontier = first_new + _take_least(promise[first_new:count], limits.beam)
    return count


@kernel
def _proper_parts(columns: Bits, attributes: Indices, extent: Bits, fewest: int) -> Bits:
    """The columns cut down to `extent`, except those that leave all of it or under `fewest`."""
    parts = np.empty((len(attributes), len(extent)), np.int64)
    count = 0
    for attribute in attributes:
        inside = outside = 0
        for word in range(len(extent)):
            parts[count, word] = columns[attribute, word] & extent[word]
            inside += popcount(parts[count, word])
            outside |= parts[count, word] ^ extent[word]
        count += inside >= fewest and outside != 0
    return parts[:count]


@kernel
def _is_new(extents: Bits, concept: int, slots: Indices) -> bool:
    """Enter a concept in the hash table `slots`, unless its extent is there. 0 marks a gap."""
    digest = 0
    for word in range(extents.shape[1]):
        digest = (digest ^ extents[concept, word] ^ extents[concept, word] >> 32) * _MIXER
    slot = (digest >> 32) % len(slots)
    while slots[slot]:
        difference = 0
        for word in range(extents.shape[1]):
            difference |= extents[concept, word] ^ extents[slots[slot], word]
        if not difference:
            return False
        slot = (slot + 1) % len(slots)
    slots[slot] = concept
    return True


@kernel
def _intersect(rows: Bits, extent: Bits, attributes: Bits) -> bool:
    """Keep those of `attributes` that all of `extent` has, and say whether any are left."""
    for word in range(len(extent)):
        bits = extent[word]
        while bits:
            member = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            left = 0
            for place in range(len(attributes)):
                attributes[place] &= rows[member, place]
                left |= attributes[place]
            if not left:
                return False
    return True


@kernel
def _share_any(rows: Bits, extent: Bits, attributes: Bits, scratch: Bits) -> bool:
    for place in range(len(scratch)):
        scratch[place] = attributes[place]
    return _intersect(rows, extent, scratch)


@kernel
def _score(
    table: Table, matched: Weights, query_weight: float, met: Met, concept: int, intent: Bits
) -> bool:
    """Score a concept and note whose object concept it is; say whether it has other objects."""
    extent = met.extents[concept]
    intent[:] = -1
    _intersect(table.rows, extent, intent)

    size, shared, whole = 0, 0.0, 0.0
    for word in range(len(intent)):
        bits = intent[word]
        while bits:
            attribute = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            size += 1
            shared += matched[attribute]
            whole += table.weights[attribute]
    met.scores[concept] = min(shared / np.sqrt(whole * query_weight), 1.0) if shared else 0.0

    divisible = False
    for word in range(len(extent)):
        bits = extent[word]
        while bits:
            member = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            if table.row_sizes[member] == size:
                met.object_concepts[member] = concept
            else:
                divisible = True
    return divisible


@kernel
def add_shared_weights(
    starts: Offsets, holders: Indices, weights: Weights, query: Indices, sums: Weights
) -> None:
    """Add each attribute's weight to the sums of the objects in its column."""
    for attribute in query:
        weight = weights[attribute]
        for holder in holders[starts[attribute] : starts[attribute + 1]]:
            sums[np.uint32(holder)] += weight


@kernel
def _take_least(values: Weights, most: int) -> NDArray[np.int64]:
    """The positions of up to `most` least finite values, which are used up."""
    taken = np.empty(min(most, len(values)), np.int64)
    for place in range(len(taken)):
        taken[place] = values.argmin()
        if values[taken[place]] == np.inf:
            return taken[:place]
        values[taken[place]] = np.inf
    return taken
