"""One formal concept, and a sequence that makes its concepts only when asked for them."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, SupportsIndex, overload

from bitarray import frozenbitarray
from bitarray.util import subset

from fca.errors import InputError

if TYPE_CHECKING:
    from fca.context import Context


class Concept:
    """Some objects (the extent) and all the attributes that they share (the intent).

    Concepts of one context are ordered by their extents: `narrow <= broad`. `index` is the
    concept's number where it came from a lattice or a list of concepts, and `None` elsewhere.
    """

    __slots__ = ("_extent_bits", "_intent_bits", "_support", "context", "index")

    def __init__(
        self,
        context: Context,
        *,
        extent_bits: frozenbitarray | None = None,
        intent_bits: frozenbitarray | None = None,
        support: int | None = None,
        index: int | None = None,
    ) -> None:
        """Take either side, which must be closed; the other is derived when first needed."""
        self.context = context
        self.index = index
        self._extent_bits = extent_bits
        self._intent_bits = intent_bits
        self._support = support

    @property
    def extent_bits(self) -> frozenbitarray:
        """One bit for each object."""
        if self._extent_bits is None:
            self._extent_bits = self.context.extent_bits(self.intent_bits)
        return self._extent_bits

    @property
    def intent_bits(self) -> frozenbitarray:
        """One bit for each attribute."""
        if self._intent_bits is None:
            self._intent_bits = self.context.intent_bits(self.extent_bits)
        return self._intent_bits

    @property
    def extent(self) -> tuple[str, ...]:
        """The names of the objects, in the context's order."""
        return self.context.object_names.of(self.extent_bits)

    @property
    def intent(self) -> tuple[str, ...]:
        """The names of the attributes, in the context's order."""
        return self.context.attribute_names.of(self.intent_bits)

    @property
    def support(self) -> int:
        """The number of objects."""
        return self.extent_bits.count() if self._support is None else self._support

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Concept):
            return NotImplemented
        return self.intent_bits == other.intent_bits and self.context == other.context

    def __hash__(self) -> int:
        return hash(self.intent_bits)

    def __le__(self, other: Concept) -> bool:
        if self.context != other.context:
            raise InputError("Concepts of different contexts cannot be compared.")
        return subset(other.intent_bits, self.intent_bits)

    def __lt__(self, other: Concept) -> bool:
        return self <= other and self != other

    def __repr__(self) -> str:
        return f"Concept(extent={_shortened(self.extent)}, intent={_shortened(self.intent)})"


class NumberedConcepts(Sequence[Concept]):
    @abstractmethod
    def _made(self, number: int) -> Concept:
        """The concept of a number that is known to be in range."""

    @overload
    def __getitem__(self, index: SupportsIndex) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> list[Concept]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Concept | list[Concept]:
        if isinstance(index, slice):
            return list(map(self._made, range(len(self))[index]))
        return self._made(self._checked(index))

    def __iter__(self) -> Iterator[Concept]:
        return map(self._made, range(len(self)))

    def _checked(self, index: SupportsIndex) -> int:
        number, count = operator.index(index), len(self)
        if not -count <= number < count:
            raise IndexError(f"There is no concept {number} among {count}.")
        return number % count


def _shortened(names: tuple[str, ...], most: int = 8) -> str:
    if len(names) <= most:
        return repr(names)
    return f"({', '.join(map(repr, names[:most]))}, ... {len(names) - most} more)"
