"""Loops over the search tree, in which each concept keeps its parent and what it adds to it."""

import numpy as np
from numpy.typing import NDArray

from fca.incidence import Bytes, Indices, Offsets
from fca.kernels.jit import inline, kernel
from fca.kernels.machine import Pointer, at
from fca.kernels.relations import selected

Hashes = NDArray[np.int64]


@kernel
def link(
    concepts: NDArray[np.void],
    first: int,
    lineage: Indices,
    supports: Indices,
    parents: Indices,
    gain_starts: Offsets,
    edge_starts: Offsets,
) -> None:
    """Number a run of visited concepts from `first`. `lineage` has the last one at each depth."""
    for number in range(first, first + len(concepts)):
        concept = concepts[number - first]
        supports[number] = concept.support
        parents[number] = lineage[concept.depth]
        lineage[concept.depth + 1] = number
        gain_starts[number + 1] = gain_starts[number] + concept.gains
        if len(edge_starts):
            edge_starts[number + 1] = edge_starts[number] + concept.edges


@kernel
def collect(parents: Indices, starts: Offsets, gains: Indices, node: int, words: Hashes) -> None:
    """Set the bits that `node` and its ancestors gained."""
    while node >= 0:
        for item in gains[starts[node] : starts[node + 1]]:
            words[item >> 6] |= 1 << (item & 63)
        node = parents[node]


@kernel
def collect_each(
    parents: Indices, starts: Offsets, gains: Indices, nodes: Indices, members: Indices
) -> None:
    """List what each of `nodes` and its ancestors gained, one node after the other."""
    filled = 0
    for node in nodes:
        while node >= 0:
            for place in range(starts[node], starts[node + 1]):
                members[filled] = gains[place]
                filled += 1
            node = parents[node]


@kernel
def measure(parents: Indices, starts: Offsets, sizes: Indices) -> None:
    """Count what each node and its ancestors gained."""
    for node in range(len(parents)):
        inherited = sizes[parents[node]] if parents[node] >= 0 else 0
        sizes[node] = inherited + starts[node + 1] - starts[node]


@inline
def _slot_of(wanted: int, hashes: Pointer, slots: Pointer, mask: int) -> int:
    """The slot of the node with this hash, or the empty slot where it would go."""
    slot = wanted & mask
    while slots[slot] >= 0 and hashes[slots[slot]] != wanted:
        slot = (slot + 1) & mask
    return slot


@kernel
def index_by_hash(
    parents: Indices, starts: Offsets, gains: Indices, keys: Hashes, hashes: Hashes, slots: Indices
) -> bool:
    """Hash each node and enter it in the empty `slots`. False if two nodes share a hash."""
    for node in range(len(parents)):
        value = hashes[parents[node]] if parents[node] >= 0 else 0
        for place in range(starts[node], starts[node + 1]):
            value ^= keys[gains[place]]
        hashes[node] = value
    for node in range(len(parents)):
        slot = _slot_of(hashes[node], at(hashes, 0), at(slots, 0), len(slots) - 1)
        if slots[slot] >= 0:
            return False
        slots[slot] = node
    return True


@kernel
def look_up(wanted: Hashes, hashes: Hashes, slots: Indices, nodes: Indices) -> None:
    """Write the node with each wanted hash, or -1."""
    for place in range(len(wanted)):
        slot = _slot_of(wanted[place], at(hashes, 0), at(slots, 0), len(slots) - 1)
        nodes[place] = at(slots, 0)[slot]


@kernel
def find(members: Bytes, keys: Hashes, hashes: Hashes, slots: Indices) -> int:
    """The node that has the hash of this bit set, or -1."""
    wanted = 0
    for member in selected(members):
        wanted ^= keys[member]
    return slots[_slot_of(wanted, at(hashes, 0), at(slots, 0), len(slots) - 1)]
