"""A formal context: objects, attributes, and which object has which."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from bitarray import frozenbitarray
from numpy.typing import NDArray

from fca.concept import Concept
from fca.engine.options import MAX_CONCEPTS, Effort, Support
from fca.files import StrPath
from fca.incidence import Incidence
from fca.names import Names, Selection
from fca.progress import Progress, silent
from fca.rules.limits import MAX_IMPLICATIONS

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fca.aoc import AocPoset
    from fca.concepts import Concepts
    from fca.formats import TableOptions
    from fca.lattice import Lattice
    from fca.rules import AssociationRules, Implications, Verdict
    from fca.structure import Arrows


class Context:
    """A cross table, with one row per object and one column per attribute.

    `table` is a 2-D array, a sparse matrix or a DataFrame. Names are strings; without any,
    objects and attributes are numbered from 0.

    >>> context = Context([[1, 0, 0], [0, 1, 0], [1, 1, 1]], "123", "abc")
    >>> context.extent("a")
    ('1', '3')
    >>> context.closure(["a", "b"])
    ('a', 'b', 'c')
    """

    def __init__(
        self,
        table: Any,
        objects: Iterable[object] | None = None,
        attributes: Iterable[object] | None = None,
    ) -> None:
        if not isinstance(table, Incidence):
            from fca.formats.arrays import parse_array

            table, own_objects, own_attributes = parse_array(table)
            objects = own_objects if objects is None else objects
            attributes = own_attributes if attributes is None else attributes
        self.rows: Incidence = table
        self.object_names = Names("object", objects, len(table))
        self.attribute_names = Names("attribute", attributes, table.width)

    @classmethod
    def read(
        cls, path: StrPath, format: str | None = None, **options: Unpack[TableOptions]
    ) -> Context:
        """Read a context in `format`, or in the one that the file's suffix names.

        A many-valued table is scaled, with `scales` or else with a choice that is logged.
        """
        from fca.formats import read

        return cls(*read(path, format, **options))

    def write(self, path: StrPath, format: str | None = None, *, lossy: bool = False) -> None:
        """Write the context in `format`, or in the one that the file's suffix names.

        What the format cannot store is refused; `lossy` lets FIMI and pairs leave it out.
        """
        from fca.formats import write

        write(self, path, format, lossy)

    @property
    def objects(self) -> tuple[str, ...]:
        """The names of the rows, in the file's order."""
        return self.object_names.all

    @property
    def attributes(self) -> tuple[str, ...]:
        """The names of the columns, in the file's order."""
        return self.attribute_names.all

    @property
    def columns(self) -> Incidence:
        """The objects of each attribute, as `rows` holds the attributes of each object."""
        return self.rows.transposed

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of objects and of attributes."""
        return len(self.rows), self.rows.width

    @property
    def crosses(self) -> int:
        """The number of crosses."""
        return len(self.rows.items)

    def to_array(self) -> NDArray[np.bool_]:
        """The crosses as a 2-D array of booleans."""
        return self.rows.to_array()

    def to_sparse(self) -> Any:
        """The crosses as a `scipy.sparse.csr_array` of booleans."""
        from scipy.sparse import csr_array

        parts = np.ones(self.crosses, bool), self.rows.items, self.rows.starts
        return csr_array(parts, self.shape).sorted_indices()

    def to_dataframe(self) -> Any:
        """The crosses as a pandas DataFrame of booleans, labelled with the names."""
        from fca.extras import require

        pandas = require("pandas", "pandas", "A DataFrame")
        return pandas.DataFrame(self.to_array(), list(self.objects), list(self.attributes))

    def extent(self, attributes: Selection) -> tuple[str, ...]:
        """The objects that have all of `attributes`."""
        return self.object_names.of(self.extent_bits(attributes))

    def intent(self, objects: Selection) -> tuple[str, ...]:
        """The attributes that all of `objects` have."""
        return self.attribute_names.of(self.intent_bits(objects))

    def extent_bits(self, attributes: Selection) -> frozenbitarray:
        """`extent`, as one bit for each object."""
        return self.columns.common(self.attribute_names.bits(attributes))

    def intent_bits(self, objects: Selection) -> frozenbitarray:
        """`intent`, as one bit for each attribute."""
        return self.rows.common(self.object_names.bits(objects))

    def closure(self, attributes: Selection) -> tuple[str, ...]:
        """The attributes of every object that has all of `attributes`."""
        return self.concept_of_attributes(attributes).intent

    def object_closure(self, objects: Selection) -> tuple[str, ...]:
        """The objects that have everything that `objects` share."""
        return self.concept_of_objects(objects).extent

    def concept_of_attributes(self, attributes: Selection) -> Concept:
        """The broadest concept that has all of `attributes`."""
        return Concept(self, extent_bits=self.extent_bits(attributes))

    def concept_of_objects(self, objects: Selection) -> Concept:
        """The narrowest concept that holds all of `objects`."""
        return Concept(self, intent_bits=self.intent_bits(objects))

    def concepts(
        self,
        min_support: Support = 0,
        n_jobs: int = -1,
        *,
        max_concepts: int | None = MAX_CONCEPTS,
        progress: Progress = silent,
    ) -> Concepts:
        """Find the concepts without their edges, which is faster. See `lattice` for the options."""
        from fca.engine.build import build_concepts

        return build_concepts(self, min_support, Effort(n_jobs, max_concepts, progress))

    def lattice(
        self,
        min_support: Support = 0,
        n_jobs: int = -1,
        *,
        max_concepts: int | None = MAX_CONCEPTS,
        progress: Progress = silent,
    ) -> Lattice:
        """Build the concepts and their cover edges, numbered the same for any `n_jobs`.

        A `min_support` above 0 gives the iceberg of the concepts with at least that many objects:
        a count, a share such as `0.05`, or text such as `"5%"`. More than `max_concepts`, or more
        than fit in memory, raise `LimitError`.
        """
        from fca.engine.build import build_lattice

        return build_lattice(self, min_support, Effort(n_jobs, max_concepts, progress))

    def count_concepts(
        self,
        min_support: Support = 0,
        n_jobs: int = -1,
        *,
        max_concepts: int | None = MAX_CONCEPTS,
        progress: Progress = silent,
        executor: Executor | None = None,
    ) -> int:
        """Count the concepts without keeping any. See `lattice` for the options.

        With an `executor`, such as a Dask cluster's, `n_jobs` tasks at a time run there.
        """
        from fca.engine.build import count_concepts

        return count_concepts(self, min_support, Effort(n_jobs, max_concepts, progress), executor)

    def iter_concepts(self, min_support: Support = 0) -> Iterator[Concept]:
        """Yield the concepts from the top down as they are found, in bounded memory."""
        from fca.engine.stream import stream

        for concepts, numbers in stream(self, min_support):
            for concept in concepts[numbers[0] :]:
                concept.index = None  # its place in one batch means nothing to the caller
                yield concept

    def support_for_top(
        self, concepts: int, n_jobs: int = -1, *, progress: Progress = silent
    ) -> int:
        """The lowest `min_support` that gives at most this many concepts."""
        from fca.engine.build import support_for_top

        return support_for_top(self, concepts, n_jobs, progress)

    def aoc_poset(self, *, progress: Progress = silent) -> AocPoset:
        """The object concepts and attribute concepts in their order, without the lattice."""
        from fca.aoc import AocPoset

        return AocPoset(self, progress)

    def implications(
        self,
        min_support: Support = 0,
        *,
        max_rules: int | None = MAX_IMPLICATIONS,
        max_concepts: int | None = MAX_CONCEPTS,
        progress: Progress = silent,
    ) -> Implications:
        """The canonical basis, or that part of it whose premises have `min_support` objects."""
        from fca.rules import canonical_basis

        return canonical_basis(
            self, min_support, max_rules=max_rules, max_concepts=max_concepts, progress=progress
        )

    def association_rules(
        self, min_support: Support = 1, min_confidence: float | str = 0, **options: Any
    ) -> AssociationRules:
        """The Luxenburger basis. See `fca.rules.association_rules` for the options."""
        from fca.rules import association_rules

        return association_rules(self, min_support, min_confidence, **options)

    def holds(self, premise: Selection, conclusion: Selection) -> Verdict:
        """Whether all objects with `premise` have `conclusion`; if not, those that do not."""
        from fca.rules import holds

        return holds(self, premise, conclusion)

    def clarify(self, *, objects: bool = True, attributes: bool = True) -> Context:
        """Keep only the first of equal rows, and of equal columns."""
        from fca.structure import simplify

        return simplify(self, reduce=False, objects=objects, attributes=attributes)

    def reduce(
        self, *, objects: bool = True, attributes: bool = True, progress: Progress = silent
    ) -> Context:
        """Clarify, and drop each row or column that is an intersection of others."""
        from fca.structure import simplify

        return simplify(
            self, reduce=True, objects=objects, attributes=attributes, progress=progress
        )

    def arrows(self, *, progress: Progress = silent) -> Arrows:
        """The arrow relations `down`, `up` and `double`, as tables like `to_array`."""
        from fca.structure import arrows

        return arrows(self, progress)

    def subcontext(
        self, objects: Selection | None = None, attributes: Selection | None = None
    ) -> Context:
        """Some rows and columns, in this context's order. None keeps them all."""
        from fca.structure import subcontext

        return subcontext(self, objects, attributes)

    def transpose(self) -> Context:
        """Swap objects and attributes."""
        return Context(self.columns, self.attributes, self.objects)

    def appose(self, other: Context) -> Context:
        """Add the attributes of a context that has the same objects, in any order."""
        from fca.structure import apposition

        return apposition(self, other)

    def add_objects(self, objects: Context | Mapping[str, Selection]) -> Context:
        """Add the rows of a context over these attributes, or rows as `{name: attributes}`."""
        from fca.structure import from_rows, subposition

        if not isinstance(objects, Context):
            objects = from_rows(objects.items(), self.attributes)
        return subposition(self, objects)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Context):
            return NotImplemented
        return self is other or (
            (self.objects, self.attributes) == (other.objects, other.attributes)
            and np.array_equal(self.columns.starts, other.columns.starts)
            and np.array_equal(self.columns.items, other.columns.items)
        )

    def __hash__(self) -> int:
        return hash((self.shape, self.crosses))

    def _repr_html_(self) -> str:
        from fca.drawing.notebook import cross_table

        return cross_table(self)

    def __repr__(self) -> str:
        objects, attributes = self.shape
        return f"<Context of {objects} objects, {attributes} attributes, {self.crosses} crosses>"
