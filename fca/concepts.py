"""The concepts of a context, as flat arrays that make a `Concept` only when asked for one."""

from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from fca.concept import Concept, NumberedConcepts
from fca.context import Context
from fca.engine.tree import SetTree
from fca.errors import InputError
from fca.incidence import Incidence, Indices, read_only
from fca.names import Selection

ConceptLike = Concept | SupportsIndex
"""A concept, or its number."""


class Concepts(NumberedConcepts):
    """Made by `Context.concepts`. Every concept is numbered before all that are below it."""

    def __init__(
        self, context: Context, min_support: int, tree: SetTree, transposed: bool, supports: Indices
    ) -> None:
        """Take a search's results. Those of a `transposed` one are extents, from the bottom up."""
        self.context = context
        self.min_support = min_support
        self._tree = tree
        self._transposed = transposed
        self._node_supports = supports

    @cached_property
    def supports(self) -> Indices:
        """The number of objects in each concept."""
        return read_only(self._tree.sizes[::-1] if self._transposed else self._node_supports)

    @cached_property
    def intent_sizes(self) -> Indices:
        """The number of attributes in each concept."""
        return read_only(self._node_supports[::-1] if self._transposed else self._tree.sizes)

    def extents(self, numbers: ArrayLike) -> Incidence:
        """The positions of the objects of many concepts at once."""
        return self._sides(numbers, self._transposed, self.context.columns)

    def intents(self, numbers: ArrayLike) -> Incidence:
        """The positions of the attributes of many concepts at once."""
        return self._sides(numbers, not self._transposed, self.context.rows)

    def __len__(self) -> int:
        return len(self._tree)

    def _made(self, number: int) -> Concept:
        bits = self._tree[self._flipped(number)]
        if self._transposed:
            return Concept(self.context, extent_bits=bits, index=number)
        support = int(self.supports[number])
        return Concept(self.context, intent_bits=bits, support=support, index=number)

    def __contains__(self, concept: object) -> bool:
        return (
            isinstance(concept, Concept)
            and concept.context == self.context
            and concept.support >= self.min_support
        )

    def index(self, concept: Any, start: int = 0, stop: int | None = None) -> int:
        """The number of a concept of this context, wherever the concept came from."""
        if not isinstance(concept, Concept) or concept.context != self.context:
            raise InputError("That is not a concept of this context.")
        node = self._tree.find(concept.extent_bits if self._transposed else concept.intent_bits)
        if node is None:
            raise InputError(
                f"That concept has {concept.support} objects, and so is not in this iceberg; "
                f"lower min_support from {self.min_support}."
            )
        if self._flipped(node) not in range(len(self))[start:stop]:
            raise InputError("That concept is not in the given range.")
        return self._flipped(node)

    def find(self, intent: Selection) -> Concept | None:
        """The concept with exactly these attributes, if there is one."""
        bits = self.context.attribute_names.bits(intent)
        node = self._tree.find(self.context.extent_bits(bits) if self._transposed else bits)
        concept = None if node is None else self[self._flipped(node)]
        return concept if concept and concept.intent_bits == bits else None

    def concept_of_attributes(self, attributes: Selection) -> Concept:
        """The broadest concept that has all of `attributes`."""
        return self._numbered(self.context.concept_of_attributes(attributes))

    def concept_of_objects(self, objects: Selection) -> Concept:
        """The narrowest concept that holds all of `objects`."""
        return self._numbered(self.context.concept_of_objects(objects))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} concepts>"

    def _sides(self, numbers: ArrayLike, stored: bool, derivation: Incidence) -> Incidence:
        chosen = np.ravel(numbers)
        if chosen.dtype == bool and len(chosen) == len(self):
            chosen = np.flatnonzero(chosen)
        if len(chosen) and not (
            chosen.dtype.kind in "iu" and 0 <= chosen.min() <= chosen.max() < len(self)
        ):
            raise IndexError(f"Give numbers from 0 to {len(self) - 1}, or a mask of all concepts.")
        nodes = chosen.astype(np.int32)
        nodes = len(self) - 1 - nodes if self._transposed else nodes
        sets = self._tree.take(nodes)
        return sets if stored else derivation.common_to_each(sets, self._node_supports[nodes])

    def _numbered(self, concept: Concept) -> Concept:
        concept.index = self.index(concept)
        return concept

    def _number(self, concept: ConceptLike) -> int:
        return self.index(concept) if isinstance(concept, Concept) else self._checked(concept)

    def _flipped(self, number: int) -> int:
        """A concept's node in the tree, or a node's concept."""
        return len(self) - 1 - number if self._transposed else number
