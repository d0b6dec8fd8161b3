"""Minimal generators of concepts, and the proper premises among them.

A set generates an intent if it lies within no upper cover's intent, that is, if it meets each
*face*: what the intent adds to that cover. So minimal generators are minimal transversals.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from fca import families
from fca.concept import Concept
from fca.concepts import ConceptLike
from fca.engine.tree import random_keys
from fca.incidence import Incidence, Indices, Offsets, indices_from_bits
from fca.kernels import transversals as kernels
from fca.lattice import Lattice
from fca.pacing import pieces
from fca.progress import Progress, silent
from fca.rules.implications import Implications
from fca.rules.limits import MAX_RULES, check_count
from fca.rules.rule_list import spell
from fca.traversal import HasseTraverser

_BATCH = 1 << 15


@dataclass(frozen=True, repr=False)
class Generators:
    """Row `i` of `sets` is a minimal generator of concept `concepts[i]`. Those numbers rise."""

    lattice: Lattice
    sets: Incidence
    concepts: Indices

    def of(self, concept: ConceptLike) -> list[tuple[str, ...]]:
        """The minimal generators of one concept, by name."""
        number = self.lattice._number(concept)
        start, stop = np.searchsorted(self.concepts, np.array([number, number + 1], np.int32))
        rows = np.arange(start, stop)
        return spell(_shortest_first(self.sets.take(rows)), self.lattice.context.attributes)

    def __len__(self) -> int:
        return len(self.sets)

    def __repr__(self) -> str:
        return f"<Generators: {len(self):,} of {len(self.lattice):,} concepts>"


def minimal_generators(
    concept: Concept, *, max_rules: int | None = MAX_RULES, progress: Progress = silent
) -> list[tuple[str, ...]]:
    """The least sets of attributes that pick out exactly this extent. Needs no lattice.

    >>> import fca
    >>> context = fca.Context([[1, 0, 0], [0, 1, 0], [1, 1, 1]], "123", "abc")
    >>> minimal_generators(context.concept_of_objects("3"))
    [('c',), ('a', 'b')]
    """
    return spell(generator_sets(concept, max_rules, progress), concept.context.attributes)


def generator_sets(concept: Concept, max_rules: int | None, progress: Progress) -> Incidence:
    """`minimal_generators` as positions."""
    context, intent = concept.context, concept.intent_bits
    covers = HasseTraverser(context).upper_covers(concept)
    faces = [indices_from_bits(intent & ~cover.intent_bits) for cover in covers]
    collector = _Collector(context.shape[1], max_rules, progress)
    collector.add(families.from_lists(faces, len(intent)), np.array([0, len(faces)]), 0)
    return _shortest_first(collector.result()[0])


def all_generators(
    lattice: Lattice, *, max_rules: int | None = MAX_RULES, progress: Progress = silent
) -> Generators:
    """The minimal generators of every concept of a lattice or an iceberg."""
    intents, upper = lattice.intents(np.arange(len(lattice))), lattice.upper
    collector = _Collector(intents.width, max_rules, progress)
    for part in pieces(len(lattice), "", silent):
        covers = upper.take(np.arange(part.start, part.stop))
        minus = families.singletons(covers.items, len(lattice))
        faces = families.subtract(intents, covers.owners + part.start, minus)
        collector.add(faces, covers.starts, part.start)
    return Generators(lattice, *collector.result())


def proper_premises(
    lattice: Lattice, *, max_rules: int | None = MAX_RULES, progress: Progress = silent
) -> Implications:
    """Each set that implies something which none of its parts does, with just that as conclusion.

    These are more than the canonical basis, but one pass over them closes any set.
    """
    generators = all_generators(lattice, max_rules=max_rules, progress=progress)
    sets, concepts = generators.sets, generators.concepts
    both = families.stack([lattice.intents(np.arange(len(lattice))), sets], sets.width)
    find_parts, gains = _part_finder(sets), []
    for part in pieces(len(sets), "Finding proper premises", progress):
        numbers = np.arange(part.start, part.stop, dtype=np.int32)
        parts = find_parts(numbers)
        known = families.side_by_side(
            Incidence(parts.starts, concepts[parts.items], len(lattice)),
            families.singletons(numbers, len(sets)),
            len(lattice),
        )
        gains.append(families.subtract(both, concepts[part], known))
    columns = {"support": lattice.supports[concepts].astype(np.int64)}
    found = Implications(
        lattice.context.attributes, sets, families.stack(gains, sets.width), columns
    )
    return found.take(np.flatnonzero(found.gains.sizes)).sorted_by("support")


def _part_finder(sets: Incidence) -> Callable[[Indices], Incidence]:
    """A function from generators to those that are one attribute smaller.

    Every part of a generator is one too, so hashes that are distinct among them name it exactly.
    """
    for seed in count():
        keys = random_keys(sets.width, seed)
        running = np.bitwise_xor.accumulate(np.append(0, keys[sets.items]))
        hashes = running[sets.starts[1:]] ^ running[sets.starts[:-1]]
        ordered, order = np.unique(hashes, return_index=True)
        if len(ordered) == len(sets):
            break

    def find(numbers: Indices) -> Incidence:
        chosen = sets.take(numbers)
        wanted = hashes[numbers][chosen.owners] ^ keys[chosen.items]
        return Incidence(chosen.starts, order[np.searchsorted(ordered, wanted)], len(sets))

    return find


def _shortest_first(sets: Incidence) -> Incidence:
    return sets.take(np.argsort(sets.sizes, kind="stable"))


class _Collector:
    """Gathers the minimal transversals of numbered hypergraphs."""

    def __init__(self, width: int, limit: int | None, progress: Progress) -> None:
        self._width, self._limit, self._progress = width, limit, progress
        self._sets: list[Incidence] = []
        self._graphs = [np.empty(0, np.int32)]
        self._count = 0

    def add(self, edges: Incidence, starts: Offsets, first: int) -> None:
        for sets, graphs in _transversals(edges, starts):
            self._sets.append(families.ascending(sets))
            self._graphs.append(graphs + first)
            self._count += len(sets)
            check_count(self._count, self._limit, "minimal generators")
            self._progress("Finding generators", self._count, None)

    def result(self) -> tuple[Incidence, Indices]:
        return families.stack(self._sets, self._width), np.concatenate(self._graphs)


def _transversals(edges: Incidence, starts: Offsets) -> Iterator[tuple[Incidence, Indices]]:
    """Yield batches of transversals with their hypergraphs, which begin at `starts` in `edges`."""
    graphs = kernels.Hypergraphs(starts.astype(np.int64), families.to_bits(edges))
    most_edges = int(np.diff(starts).max())
    depths = min(most_edges, edges.width) + 2
    of_edges, of_vertices = -(-most_edges // 64), graphs.edges.shape[1]
    stack = kernels.Stack(
        np.empty((edges.width, of_edges), np.int64),
        np.empty((depths, of_edges), np.int64),
        np.empty((depths, of_edges), np.int64),
        np.empty((depths, of_vertices), np.int64),
        np.empty((depths, of_vertices), np.int64),
        np.empty(depths, np.int32),
    )
    found = kernels.Found(
        np.empty(_BATCH, np.int32),
        np.zeros(_BATCH + 1, np.int64),
        np.empty(8 * _BATCH + depths, np.int32),
    )
    state, finished = np.array([(0, kernels.UNOPENED, 0)], kernels.STATE), False
    while not finished:
        finished = kernels.advance(graphs, stack, state, found)
        ends = found.starts[: state["found"][0] + 1]
        sets = Incidence(ends.copy(), found.vertices[: ends[-1]].copy(), edges.width)
        yield sets, found.graphs[: len(sets)].copy()
