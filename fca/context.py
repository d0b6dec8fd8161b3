"""A formal context: objects, attributes, and which object has which."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from bitarray import frozenbitarray
from numpy.typing import NDArray

from fca.concept import Concept
from fca.files import StrPath
from fca.incidence import Incidence, indices_from_bits
from fca.names import Names, Selection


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
    def read(cls, path: StrPath) -> Context:
        """Read a context in the format that the file's suffix names."""
        from fca.formats import read

        return cls(*read(path))

    def write(self, path: StrPath) -> None:
        """Write the context in the format that the file's suffix names."""
        from fca.formats import write

        write(self, path)

    @property
    def objects(self) -> tuple[str, ...]:
        return self.object_names.all

    @property
    def attributes(self) -> tuple[str, ...]:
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
        return len(self.rows.items)

    def to_array(self) -> NDArray[np.bool_]:
        return self.rows.to_array()

    def extent(self, attributes: Selection) -> tuple[str, ...]:
        """The objects that have all of `attributes`."""
        return self.object_names.of(self.extent_bits(attributes))

    def intent(self, objects: Selection) -> tuple[str, ...]:
        """The attributes that all of `objects` have."""
        return self.attribute_names.of(self.intent_bits(objects))

    def extent_bits(self, attributes: Selection) -> frozenbitarray:
        return self.columns.common(indices_from_bits(self.attribute_names.bits(attributes)))

    def intent_bits(self, objects: Selection) -> frozenbitarray:
        return self.rows.common(indices_from_bits(self.object_names.bits(objects)))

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

    def __repr__(self) -> str:
        objects, attributes = self.shape
        return f"<Context of {objects} objects, {attributes} attributes, {self.crosses} crosses>"
