"""A binary relation, held as index lists and packed into bit rows on first use."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from bitarray import bitarray, frozenbitarray
from numpy.typing import ArrayLike, NDArray

Bytes = NDArray[np.uint8]
Indices = NDArray[np.int32]
Offsets = NDArray[np.int64]
Words = NDArray[np.uint64]

MAX_PACKED_CELLS = 2**31


class Incidence:
    """Row `i` holds the columns `items[starts[i]:starts[i + 1]]`, each once, out of `width`."""

    def __init__(self, starts: ArrayLike, items: ArrayLike, width: int) -> None:
        self.starts: Offsets = np.ascontiguousarray(starts, np.int64)
        self.items: Indices = np.ascontiguousarray(items, np.int32)
        self.width = width

    @classmethod
    def from_array(cls, crosses: NDArray[np.bool_]) -> Self:
        width = crosses.shape[1]
        return cls(offsets(crosses.sum(axis=1)), np.flatnonzero(crosses) % max(width, 1), width)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the lists alone: the cached forms can be far larger, and are quick to remake."""
        return Incidence, (self.starts, self.items, self.width)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Indices:
        return self.items[self.starts[row] : self.starts[row + 1]]

    @property
    def sizes(self) -> Offsets:
        return np.diff(self.starts)

    @property
    def owners(self) -> Indices:
        """The row of each of `items`."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    def take(self, rows: NDArray[Any]) -> "Incidence":
        """The relation of these rows only, in this order."""
        sizes = self.starts[rows + 1] - self.starts[rows]
        starts = offsets(sizes)
        places = np.repeat(self.starts[rows] - starts[:-1], sizes) + np.arange(starts[-1])
        return Incidence(starts, self.items[places], self.width)

    def to_array(self) -> NDArray[np.bool_]:
        crosses = np.zeros((len(self), self.width), bool)
        crosses[self.owners, self.items] = True
        return crosses

    @cached_property
    def transposed(self) -> "Incidence":
        from fca.kernels.relations import transpose

        starts, items = np.zeros(self.width + 1, np.int64), np.empty_like(self.items)
        transpose(self.starts, self.items, starts, items)
        return Incidence(starts, items, len(self))

    @cached_property
    def packed(self) -> Words:
        """One row of 64-bit words per row: column `j` is bit `j % 64` of word `j // 64`."""
        from fca.kernels.relations import pack

        words = np.zeros((len(self), -(-self.width // 64)), np.uint64)
        pack(self.starts, self.items, words)
        return words

    def common(self, rows: frozenbitarray) -> frozenbitarray:
        """The columns that all of the selected rows hold."""
        from fca.kernels.relations import intersect_lists, intersect_packed

        words, selection = np.empty(-(-self.width // 64), np.uint64), bytes_of(rows)
        if len(self) * self.width <= MAX_PACKED_CELLS:
            intersect_packed(self.packed, selection, words)
        else:
            intersect_lists(self.starts, self.items, selection, words)
        return bits_from_words(words, self.width)

    def common_to_each(self, selections: "Incidence", sizes: Indices) -> "Incidence":
        """`common` for many selections of rows, given the sizes of the results."""
        from fca.kernels.relations import intersect_each

        starts = offsets(sizes)
        result = Incidence(starts, np.empty(starts[-1], np.int32), self.width)
        if len(self) * self.width <= MAX_PACKED_CELLS:
            intersect_each(self.packed, selections.starts, selections.items, starts, result.items)
        else:
            for number in range(len(selections)):
                rows = bits_from_indices(selections[number], len(self))
                result[number][:] = indices_from_bits(self.common(rows))
        return result


def read_only(array: Indices) -> Indices:
    """A view for callers, so that sorting it in place cannot corrupt its owner."""
    view = array.view()
    view.flags.writeable = False
    return view


def offsets(sizes: NDArray[Any]) -> Offsets:
    """Where each of consecutive lists starts, and where the last ends."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def bytes_of(bits: frozenbitarray) -> Bytes:
    """The memory of little-endian bits, shared. A frozen array's padding is zero."""
    return np.frombuffer(bits, np.uint8)  # type: ignore[call-overload]


def bits_from_words(words: NDArray[Any], length: int) -> frozenbitarray:
    return frozenbitarray(bitarray(buffer=words.data, endian="little")[:length])


def bits_from_indices(indices: ArrayLike, length: int) -> frozenbitarray:
    bits = bitarray(length, endian="little")
    bits[np.asarray(indices).tolist()] = 1
    return frozenbitarray(bits)


def indices_from_bits(bits: bitarray) -> Indices:
    return np.frombuffer(bits.unpack(), bool).nonzero()[0].astype(np.int32)
