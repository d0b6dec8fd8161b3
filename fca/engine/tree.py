"""A family of sets stored as a tree: each node keeps only what it adds to its parent."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from bitarray import frozenbitarray

from fca import families
from fca.errors import InputError
from fca.incidence import Incidence, Indices, bits_from_words, bytes_of, offsets
from fca.kernels import tree as kernels
from fca.kernels.tree import Hashes

# Ten million distinct sets collide under one seed in 300,000.
SEEDS = range(32)

_GOLDEN = 0x9E3779B97F4A7C15
_MIXERS = (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)


def random_keys(size: int, seed: int) -> Hashes:
    """SplitMix64, which spares small jobs the import of numpy's generators."""
    keys = (np.arange(size, dtype=np.uint64) + np.uint64(seed << 32 | 1)) * np.uint64(_GOLDEN)
    for shift, factor in _MIXERS:
        keys = (keys ^ keys >> np.uint64(shift)) * np.uint64(factor)
    return keys.view(np.int64)


class HashIndex(NamedTuple):
    """An open-addressing table in which no two nodes have the same hash."""

    keys: Hashes
    hashes: Hashes
    slots: Indices


class SetTree:
    """Every node comes after its parent; a root's is -1."""

    def __init__(self, parents: Indices, gains: Incidence) -> None:
        self.parents = parents
        self.gains = gains
        self._arrays = parents, gains.starts, gains.items

    def __len__(self) -> int:
        return len(self.parents)

    def __getitem__(self, node: int) -> frozenbitarray:
        words = np.zeros(-(-self.gains.width // 64), np.int64)
        kernels.collect(*self._arrays, node, words)
        return bits_from_words(words, self.gains.width)

    def take(self, nodes: Indices) -> Incidence:
        """The sets of these nodes, each in ascending order."""
        starts = offsets(self.sizes[nodes])
        members = np.empty(starts[-1], np.int32)
        kernels.collect_each(*self._arrays, nodes, members)
        return Incidence(starts, members, self.gains.width).transposed.transposed

    def restricted(self, nodes: Indices) -> "SetTree":
        """The same sets for these ascending nodes. One that loses its parent becomes a root."""
        numbers = np.full(len(self) + 1, -1, np.int32)  # the last stands for no parent
        numbers[nodes] = np.arange(len(nodes))
        parents = numbers[self.parents[nodes]]
        roots = np.flatnonzero(parents < 0)
        sources = nodes.copy()
        sources[roots] = len(self) + np.arange(len(roots))
        gains = families.stack([self.gains, self.take(nodes[roots])], self.gains.width)
        return SetTree(parents, gains.take(sources))

    @cached_property
    def sizes(self) -> Indices:
        sizes = np.empty_like(self.parents)
        kernels.measure(self.parents, self.gains.starts, sizes)
        return sizes

    def find(self, members: frozenbitarray) -> int | None:
        node = kernels.find(bytes_of(members), *self._index)
        return node if node >= 0 and self[node] == members else None

    def index_with(self, keys: Hashes) -> HashIndex | None:
        """Index the nodes by these keys, unless two of them collide."""
        slots = np.full(1 << (3 * len(self)).bit_length(), -1, np.int32)
        index = HashIndex(keys, np.empty(len(self), np.int64), slots)
        return index if kernels.index_by_hash(*self._arrays, *index) else None

    @cached_property
    def _index(self) -> HashIndex:
        for seed in SEEDS:
            if index := self.index_with(random_keys(self.gains.width, seed)):
                return index
        raise InputError("The same concept is stored twice; build the lattice again.")
