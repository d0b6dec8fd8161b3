"""Concepts with their order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property, reduce
from operator import and_, or_
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from bitarray import frozenbitarray
from bitarray.util import ones, zeros

from fca.concept import Concept
from fca.concepts import ConceptLike, Concepts
from fca.context import Context
from fca.engine.tree import SetTree
from fca.files import StrPath
from fca.incidence import Incidence, Indices, read_only
from fca.kernels.order import edge_pairs, reachable
from fca.names import Selection

if TYPE_CHECKING:
    import networkx

    from fca.drawing import Drawing
STORED_SUFFIX = ".lattice"


class Lattice(Concepts):
    """Made by `Context.lattice`. Methods that take a concept also take its number.

    >>> lattice = Context([[1, 1, 0], [1, 0, 1], [0, 1, 1]], "123", "abc").lattice()
    >>> lattice
    <Lattice: 8 concepts, 12 edges>
    >>> lattice.meet(lattice.attribute_concept("a"), lattice.attribute_concept("b"))
    Concept(extent=('1',), intent=('a', 'b'))
    """

    def __init__(
        self,
        context: Context,
        min_support: int,
        tree: SetTree,
        transposed: bool,
        supports: Indices,
        covers: Incidence,
    ) -> None:
        super().__init__(context, min_support, tree, transposed, supports)
        self._node_covers = covers

    @cached_property
    def lower(self) -> Incidence:
        """The numbers of each concept's lower covers."""
        return self.upper.transposed if self._transposed else self._node_covers

    @cached_property
    def upper(self) -> Incidence:
        """The numbers of each concept's upper covers."""
        if not self._transposed:
            return self.lower.transposed
        starts, items = self._node_covers.starts, self._node_covers.items
        return Incidence(len(items) - starts[::-1], len(self) - 1 - items[::-1], len(self))

    @property
    def edge_count(self) -> int:
        """The number of edges, without listing them."""
        return len(self._node_covers.items)

    @cached_property
    def edges(self) -> Indices:
        """One row for each edge of the Hasse diagram: the upper concept, then the lower."""
        pairs = np.empty((self.edge_count, 2), np.int32)
        edge_pairs(self.lower.starts, self.lower.items, pairs)
        return read_only(pairs)

    @property
    def top(self) -> Concept:
        """The concept of all objects."""
        return self[0]

    @property
    def bottom(self) -> Concept | None:
        """The concept below all others. An iceberg may have none."""
        if self.min_support and np.count_nonzero(self.lower.sizes == 0) != 1:
            return None
        return self[-1]

    def upper_covers(self, concept: ConceptLike) -> list[Concept]:
        """The nearest broader concepts."""
        return self._all(self.upper[self._number(concept)])

    def lower_covers(self, concept: ConceptLike) -> list[Concept]:
        """The nearest narrower concepts."""
        return self._all(self.lower[self._number(concept)])

    def filter(self, concept: ConceptLike) -> list[Concept]:
        """The concept and all above it, from the top down."""
        return self._reachable(self.upper, concept)

    def ideal(self, concept: ConceptLike) -> list[Concept]:
        """The concept and all below it, from the top down."""
        return self._reachable(self.lower, concept)

    def meet(self, *concepts: ConceptLike) -> Concept:
        """The broadest concept below all of `concepts`."""
        nothing = zeros(self.context.shape[1], "little")
        return self.concept_of_attributes(reduce(or_, self._intents(concepts), nothing))

    def join(self, *concepts: ConceptLike) -> Concept:
        """The narrowest concept above all of `concepts`."""
        everything = ones(self.context.shape[1], "little")
        shared = frozenbitarray(reduce(and_, self._intents(concepts), everything))
        return self._numbered(Concept(self.context, intent_bits=shared))

    def object_concept(self, name: str) -> Concept:
        """The narrowest concept that holds this object, where a diagram writes its name."""
        return self.concept_of_objects([name])

    def attribute_concept(self, name: str) -> Concept:
        """The broadest concept that has this attribute, where a diagram writes its name."""
        return self.concept_of_attributes([name])

    def add_objects(
        self, objects: Context | Mapping[str, Selection], n_jobs: int = -1, **options: Any
    ) -> Lattice:
        """The lattice with more objects, at the same `min_support` count. This one is unchanged.

        It is searched afresh, so add many at once. `options` are those of `Context.lattice`.
        """
        return self.context.add_objects(objects).lattice(self.min_support, n_jobs, **options)

    def to_networkx(self) -> networkx.DiGraph:
        """The Hasse diagram, directed downward, with `extent`, `intent` and `support` on nodes."""
        import networkx

        graph = networkx.DiGraph()
        for each in self:
            graph.add_node(each.index, extent=each.extent, intent=each.intent, support=each.support)
        graph.add_edges_from(self.edges.tolist())
        return graph

    def save(self, path: StrPath) -> None:
        """Store the lattice and its context, for `Lattice.open`."""
        from fca.storage.lattice import Parts, save

        search = self._tree, self._transposed, self._node_supports, self._node_covers
        save(path, Parts(self.context, self.min_support, *search))

    @staticmethod
    def open(path: StrPath) -> Lattice:
        """Map a stored lattice into memory."""
        from fca.storage.lattice import load

        return Lattice(*load(path))

    def draw(self, **options: Any) -> Drawing:
        """A diagram to show in Jupyter or to export. See `fca.drawing.Options`."""
        from fca.drawing import draw

        return draw(self, **options)

    def export(self, path: StrPath, **options: Any) -> None:
        """Write the lattice in the format that the file's suffix names, with `draw`'s options."""
        if Path(path).suffix.lower() == STORED_SUFFIX:
            self.save(path)
            return
        from fca.drawing import export

        export(self, path, **options)

    def _repr_svg_(self) -> str | None:
        from fca.drawing.notebook import diagram

        return diagram(self)

    def __repr__(self) -> str:
        return f"<Lattice: {len(self):,} concepts, {self.edge_count:,} edges>"

    def _all(self, numbers: Indices) -> list[Concept]:
        return [self[number] for number in numbers.tolist()]

    def _intents(self, concepts: Iterable[ConceptLike]) -> Iterable[frozenbitarray]:
        return (self[self._number(concept)].intent_bits for concept in concepts)

    def _reachable(self, covers: Incidence, concept: ConceptLike) -> list[Concept]:
        return self._all(np.sort(reachable(covers.starts, covers.items, self._number(concept))))
