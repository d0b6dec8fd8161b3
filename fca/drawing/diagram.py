"""What a diagram shows, whatever its format: concepts, their covers and their own names."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from bitarray import frozenbitarray
from bitarray.util import subset
from numpy.typing import NDArray

from fca.aoc import AocPoset
from fca.concept import Concept
from fca.concepts import ConceptLike, Concepts
from fca.context import Context
from fca.drawing.formats import MAX_LAID_OUT
from fca.errors import InputError, LimitError
from fca.incidence import Incidence, Indices, indices_from_bits, offsets
from fca.lattice import Lattice

Source = Lattice | AocPoset | Iterable[Concept]

MAX_LISTED = 10_000  # their order takes quadratic time
_CACHED_BITS = 2**31


class Diagram:
    """Nodes are numbered from the top down, and edges are sorted by their upper end.

    A lattice and an AOC-poset keep their numbers. Other concepts are ordered among themselves.
    """

    def __init__(self, source: Source) -> None:
        self.given = source if isinstance(source, Sequence) else list(source)
        self.concepts: Sequence[Concept] = self.given
        if isinstance(source, Concepts | AocPoset):
            self.context: Context = source.context
            self.supports: Indices = source.supports
            return
        if not self.given or not all(isinstance(each, Concept) for each in self.given):
            raise InputError("Draw a lattice, an AOC-poset, or a list of one or more concepts.")
        self.context = self.given[0].context
        if any(each.context != self.context for each in self.given):
            raise InputError("Concepts of different contexts cannot be drawn together.")
        self.concepts = sorted(dict.fromkeys(self.given), key=lambda each: -each.support)
        self.supports = np.array([each.support for each in self.concepts], np.int32)

    def __len__(self) -> int:
        return len(self.concepts)

    @property
    def is_iceberg(self) -> bool:
        return isinstance(self.given, Concepts) and self.given.min_support > 0

    @cached_property
    def edges(self) -> Indices:
        if isinstance(self.given, Lattice | AocPoset):
            return np.array(self.given.edges, np.int32, order="C")
        if len(self) > MAX_LISTED:
            raise LimitError(
                f"At most {MAX_LISTED:,} separate concepts can be drawn; draw their lattice."
            )
        intents = [each.intent_bits for each in self.concepts]
        pairs = []
        for upper, intent in enumerate(intents):
            covers: list[int] = []
            for lower in range(upper + 1, len(intents)):
                if subset(intent, intents[lower]) and not any(
                    subset(intents[cover], intents[lower]) for cover in covers
                ):
                    covers.append(lower)
            pairs += [(upper, lower) for lower in covers]
        return np.array(pairs, np.int32).reshape(-1, 2)

    @cached_property
    def lower(self) -> Incidence:
        sizes = np.bincount(self.edges[:, 0], minlength=len(self))
        return Incidence(offsets(sizes), self.edges[:, 1], len(self))

    @cached_property
    def own_attributes(self) -> list[Indices]:
        """For each node, the attributes that no node above it has."""
        width = self.context.shape[1]
        return _own(lambda node: self.concepts[node].intent_bits, self.lower.transposed, width)

    @cached_property
    def own_objects(self) -> list[Indices]:
        """For each node, the objects that no node below it has.

        Where an object's own concept is left out, it belongs to each lowest node that holds it.
        """
        width = self.context.shape[0]
        return _own(lambda node: self.concepts[node].extent_bits, self.lower, width)

    def node_of(self, concept: ConceptLike) -> int:
        """The node of a concept, or of its position among those given."""
        if not isinstance(concept, Concept):
            concept = self.given[int(concept)]
        if isinstance(self.given, Concepts):
            if concept in self.given:
                return self.given.index(concept)
        elif concept in self._nodes:
            return self._nodes[concept]
        raise InputError(f"{concept} is not among the concepts that are drawn.")

    def measure(self, name: str) -> NDArray[np.float64]:
        """A measure's value at each node."""
        if name == "support":
            return self.supports.astype(float)
        from fca.measures import measure

        if isinstance(self.given, Concepts):
            return measure(self.given, name).astype(float)
        enough = self.context.lattice(int(self.supports.min()))
        return measure(enough, name)[[enough.index(each) for each in self.concepts]].astype(float)

    @cached_property
    def _nodes(self) -> dict[Concept, int]:
        return {concept: node for node, concept in enumerate(self.concepts)}


def neighbourhood(source: Context | Lattice, concept: Concept, steps: int = 1) -> list[Concept]:
    """The concept, and all that are at most `steps` edges above or below it.

    On a context, the lattice is not built.
    """
    from fca.traversal import HasseTraverser

    walk, found = HasseTraverser(source), {concept: None}
    for covers in walk.upper_covers, walk.lower_covers:
        front = {concept: None}
        for _ in range(steps):
            if len(found) > MAX_LAID_OUT:
                raise LimitError(
                    f"That neighbourhood has over {MAX_LAID_OUT:,} concepts; take fewer steps."
                )
            front = {cover: None for each in front for cover in covers(each) if cover not in found}
            found |= front
    return list(found)


def _own(bits_of: Callable[[int], frozenbitarray], covers: Incidence, width: int) -> list[Indices]:
    bits_of = lru_cache(_CACHED_BITS // (width + 1000))(bits_of)
    own = []
    for node in range(len(covers)):
        bits = bits_of(node)
        for cover in covers[node].tolist():
            bits = bits & ~bits_of(cover)
            if not bits.any():
                break
        own.append(indices_from_bits(bits))
    return own
