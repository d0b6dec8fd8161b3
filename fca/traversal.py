"""Walks through the Hasse diagram, of a built lattice or straight on a context."""

import heapq
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from bitarray import frozenbitarray

from fca.concept import Concept
from fca.context import Context
from fca.descent import Match, Weighting, descend
from fca.engine.walker import Job, Walker
from fca.errors import InputError
from fca.incidence import Incidence, bits_from_indices, indices_from_bits
from fca.lattice import Lattice
from fca.names import Selection


class HasseTraverser:
    """On a context it computes covers as it goes, so the lattice may be too large to build.

    On a lattice it reads the stored covers, keeps to an iceberg, and numbers its concepts.

    >>> walk = HasseTraverser(Context([[1, 0, 0], [0, 1, 0], [1, 1, 1]], "123", "abc"))
    >>> ["".join(concept.intent) for concept in walk.top_down()]
    ['', 'a', 'b', 'abc']
    >>> walk.concept_of("a")
    Concept(extent=('1', '3'), intent=('a',))
    """

    def __init__(self, source: Context | Lattice) -> None:
        self.lattice = source if isinstance(source, Lattice) else None
        self.context = source.context if isinstance(source, Lattice) else source
        self._source = source

    def concept_of(self, attributes: Selection) -> Concept:
        """The broadest concept that has all of `attributes`."""
        return self._source.concept_of_attributes(attributes)

    def lower_covers(self, concept: Concept) -> list[Concept]:
        """The nearest narrower concepts."""
        if self.lattice is not None:
            return self.lattice.lower_covers(concept)
        extents = _largest_parts(self.context.rows, self._own(concept).extent_bits)
        return [Concept(self.context, extent_bits=extent) for extent in extents]

    def upper_covers(self, concept: Concept) -> list[Concept]:
        """The nearest broader concepts."""
        if self.lattice is not None:
            return self.lattice.upper_covers(concept)
        intents = _largest_parts(self.context.columns, self._own(concept).intent_bits)
        return [Concept(self.context, intent_bits=intent) for intent in intents]

    def top_down(self, start: Concept | None = None) -> Iterator[Concept]:
        """Yield `start` (by default the top) and all below it, those with most objects first."""
        if start is not None:
            starts = [start]
        else:
            starts = [self.concept_of([])] if self.lattice is None else self.lattice[:1]
        return _walk(starts, self.lower_covers, lambda concept: -concept.support)

    def bottom_up(self, start: Concept | None = None) -> Iterator[Concept]:
        """Yield `start` (by default the lowest) and all above it, the fewest objects first."""
        if start is not None:
            starts = [start]
        elif self.lattice is None:
            starts = [self.context.concept_of_objects([])]
        else:
            starts = [self.lattice[n] for n in np.flatnonzero(self.lattice.lower.sizes == 0)]
        return _walk(starts, self.upper_covers, lambda concept: concept.support)

    def descend(
        self,
        attributes: Selection,
        *,
        weights: Weighting = None,
        beam: int = 5,
        top: int | None = None,
    ) -> list[Match]:
        """The concepts that best match `attributes`, some of which may be missing or spurious.

        `fca.descent` defines the search. Each match has a score and its path from the top.
        """
        lattice = self.lattice
        fewest = 0 if lattice is None else lattice.min_support
        matches = descend(
            self.context, attributes, weights=weights, beam=beam, top=top, min_support=fewest
        )
        if lattice is None:
            return matches
        paths = [tuple(lattice[lattice.index(step)] for step in match.path) for match in matches]
        return [Match(path[-1], old.score, path) for old, path in zip(matches, paths, strict=True)]

    def _own(self, concept: Concept) -> Concept:
        if concept.context != self.context:
            raise InputError("That is not a concept of this context.")
        return concept


def _largest_parts(rows: Incidence, selection: frozenbitarray) -> list[frozenbitarray]:
    """The largest closed proper subsets of some rows: the top's covers in their own context."""
    if not selection.any():
        return []
    chosen = rows.take(indices_from_bits(selection))
    job = Job(chosen, 1, np.zeros(rows.width, np.int64), with_edges=True)
    parts = [
        selection & rows.transposed.common(bits_from_indices([column], rows.width))
        for column in Walker(job).top_covers()
    ]
    if parts or len(chosen[0]) == rows.width:
        return parts
    return [bits_from_indices([], len(rows))]


def _walk(
    starts: Iterable[Concept],
    covers: Callable[[Concept], list[Concept]],
    rank: Callable[[Concept], int],
) -> Iterator[Concept]:
    """Ranks rise along every edge, so a concept that has left the heap is never met again."""
    heap: list[tuple[int, frozenbitarray, Concept]] = []
    waiting: set[Concept] = set()
    met = starts
    while True:
        for concept in met:
            if concept not in waiting:
                waiting.add(concept)
                heapq.heappush(heap, (rank(concept), ~concept.intent_bits, concept))
        if not heap:
            return
        concept = heapq.heappop(heap)[-1]
        waiting.remove(concept)
        yield concept
        met = covers(concept)
