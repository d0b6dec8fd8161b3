"""The AOC-poset: the concepts that carry a label, found without the lattice."""

from functools import cached_property

import numpy as np

from fca import families
from fca.concept import Concept, NumberedConcepts
from fca.context import Context
from fca.incidence import Incidence, Indices, bits_from_indices, indices_from_bits, offsets
from fca.kernels.families import least_supersets
from fca.pacing import pieces
from fca.progress import Progress, silent


class AocPoset(NumberedConcepts):
    """The object concepts and attribute concepts, each numbered before all that are below it.

    `edges` has a row (upper, lower) for each cover. `object_nodes` and `attribute_nodes` give the
    number of each object's and attribute's concept, and `intents` each concept's attributes.

    >>> poset = Context([[1, 1, 0], [1, 0, 1], [0, 1, 1]], "123", "abc").aoc_poset()
    >>> poset, poset[poset.attribute_nodes[0]]
    (<AocPoset: 6 concepts, 6 edges>, Concept(extent=('1', '2'), intent=('a',)))
    """

    def __init__(self, context: Context, progress: Progress = silent) -> None:
        objects, attributes = context.shape
        labelled = families.stack([context.rows, _attribute_intents(context, progress)], attributes)
        intents, nodes = families.distinct(labelled)
        order = np.argsort(intents.sizes, kind="stable")
        nodes = np.argsort(order).astype(np.int32)[nodes]
        self.context = context
        self.intents = intents = intents.take(order)
        self.object_nodes: Indices = nodes[:objects]
        self.attribute_nodes: Indices = nodes[objects:]

        own_objects = np.bincount(self.object_nodes, minlength=len(self))
        holders = families.to_bits(intents.transposed)
        supports, edges = np.empty(len(self), np.int64), [np.empty((0, 2), np.int32)]
        for part in pieces(len(self), "Ordering concepts", progress):
            lists = intents.starts, intents.items
            edges.append(least_supersets(*lists, holders, own_objects, part.start, supports[part]))
        self.supports: Indices = supports.astype(np.int32)
        self.edges: Indices = np.concatenate(edges)

    @cached_property
    def lower(self) -> Incidence:
        """The numbers of each concept's lower covers."""
        sizes = np.bincount(self.edges[:, 0], minlength=len(self))
        return Incidence(offsets(sizes), self.edges[:, 1], len(self))

    @property
    def upper(self) -> Incidence:
        """The numbers of each concept's upper covers."""
        return self.lower.transposed

    def __len__(self) -> int:
        return len(self.intents)

    def _made(self, number: int) -> Concept:
        bits = bits_from_indices(self.intents[number], self.intents.width)
        support = int(self.supports[number])
        return Concept(self.context, intent_bits=bits, support=support, index=number)

    def __repr__(self) -> str:
        return f"<AocPoset: {len(self):,} concepts, {len(self.edges):,} edges>"


def _attribute_intents(context: Context, progress: Progress) -> Incidence:
    objects, attributes = context.shape
    intents = []
    for attribute in range(attributes):
        extent = bits_from_indices(context.columns[attribute], objects)
        intents.append(indices_from_bits(context.intent_bits(extent)))
        progress("Closing attributes", attribute + 1, attributes)
    return families.from_lists(intents, attributes)
