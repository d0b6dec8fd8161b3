"""Loops that give each concept a number. Bit sets are rows of signed words."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.incidence import Indices, Offsets
from fca.kernels.covers import maximal_columns
from fca.kernels.families import Bits
from fca.kernels.jit import inline, kernel
from fca.kernels.machine import lowest_bit, popcount

Floats = NDArray[np.float64]
Numbers = NDArray[Any]

_NEGLIGIBLE = 63  # a term this many halvings below the largest is lost in a float's rounding


class Tree(NamedTuple):
    """The arrays of a `SetTree`."""

    parents: Indices
    starts: Offsets
    gains: Indices


class Table(NamedTuple):
    """A context, by columns and as the lists of its rows."""

    columns: Bits
    starts: Offsets
    items: Indices


@kernel
def sum_members(tree: Tree, weights: Numbers, sums: Numbers) -> None:
    """Add up the weights of each node's members."""
    for node in range(len(sums)):
        sums[node] = sums[tree.parents[node]] if tree.parents[node] >= 0 else 0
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
        total += 1 / (1 << largest - each) if largest - each < _NEGLIGIBLE else 0
    return max(support - largest - np.log2(total), 0.0), float(support - largest)


@kernel
def bounds_from_edges(starts: Offsets, lower: Indices, supports: Indices, bounds: Floats) -> None:
    cover_supports = supports[lower]
    for concept in range(len(supports)):
        covers = cover_supports[starts[concept] : starts[concept + 1]]
        bounds[0, concept], bounds[1, concept] = _bounds(supports[concept], covers)


@kernel
def bounds_from_context(tree: Tree, start: int, stop: int, table: Table, bounds: Floats) -> None:
    """Find each concept's lower covers in the context, frequent or not."""
    columns, objects = table.columns, len(table.starts) - 1
    extent, slots = np.empty(columns.shape[1], np.int64), np.full(len(columns), -1, np.int32)
    for concept in range(start, stop):
        _derive(tree, concept, columns, objects, extent)
        support = _count(extent)
        if 16 * support * len(table.items) < columns.size * objects:
            parts = _parts_from_rows(table, extent, support, slots)
        else:
            parts = _parts_from_columns(columns, extent)
        sizes, largest = np.empty(len(parts), np.int32), 0
        for part in range(len(parts)):
            sizes[part] = _count(parts[part])
            if sizes[part] < support:
                largest = max(largest, sizes[part])
        near = np.flatnonzero((sizes < support) & (sizes > largest - _NEGLIGIBLE))
        covers = sizes[near[maximal_columns(parts[near].view(np.uint64))]]
        bounds[0, concept], bounds[1, concept] = _bounds(support, covers)


@kernel
def _parts_from_columns(columns: Bits, extent: Bits) -> Bits:
    parts = np.empty_like(columns)
    for attribute in range(len(columns)):
        for word in range(len(extent)):
            parts[attribute, word] = columns[attribute, word] & extent[word]
    return parts


@kernel
def _parts_from_rows(table: Table, extent: Bits, support: int, slots: Indices) -> Bits:
    """The columns that meet a small extent, over its objects alone, and one for any that do not.

    `slots` is all -1 before and after.
    """
    members, met, count = np.empty(support, np.int64), np.empty(len(slots), np.int32), 0
    place = 0
    for word in range(len(extent)):
        bits = extent[word]
        while bits:
            members[place] = member = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            place += 1
            for attribute in table.items[table.starts[member] : table.starts[member + 1]]:
                if slots[attribute] < 0:
                    slots[attribute], met[count] = count, attribute
                    count += 1
    parts = np.zeros((min(count + 1, len(slots)), (support + 63) >> 6), np.int64)
    for place, row in enumerate(members):
        for attribute in table.items[table.starts[row] : table.starts[row + 1]]:
            parts[slots[attribute], place >> 6] |= 1 << (place & 63)
    for attribute in met[:count]:
        slots[attribute] = -1
    return parts


@inline
def _count(bits: Bits) -> int:
    count = 0
    for word in range(len(bits)):
        count += popcount(bits[word])
    return count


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
            if held[meet] == held[concept] and lost < _NEGLIGIBLE:
                odds[concept] -= odds[meet] / (1 << lost)
    for holder in holders:
        held[holder] += 1
