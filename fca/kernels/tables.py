"""The memory of a search: a stack of tables, one for each concept on the current path.

A concept's table has one column for each attribute that is outside its intent and still frequent
in its extent. The *open* columns come first, by falling support; each may start a child. The
*barred* ones follow: a concept that gains one of those belongs to another branch.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import inline
from fca.kernels.machine import Pointer, at

Record = Any

TABLE = np.dtype(
    [
        (field, np.int64)
        for field in (
            "count",  # columns
            "open",  # how many of them are open
            "child",  # the next column to visit
            "stop",  # the end of the columns that this search is to visit
            "hash",  # of the concept's intent
            "width",  # words in each bit column, or SPARSE for a table of index lists
            # Offsets into `cells`:
            "headers",  # for each column, its support and attribute as a pair
            "bits",  # the bit columns, one after the other
            "weights",  # for each word, log2 of the objects that each of its rows stands for
            "row_starts",
            "column_starts",
            "cells_end",
            # Offsets into `lists`:
            "row_items",
            "column_items",
            "lists_end",
        )
    ]
)
SPARSE = 0

STATE = np.dtype(
    [
        (field, np.int64)
        for field in (
            "min_support",
            "with_edges",
            "bottom_is_empty",  # then concepts with no lower cover get an edge to that bottom
            "bottom_hash",
            "depth",  # of the table whose children are being visited
            "allowance",  # concepts to find before returning; other threads may lower it
            "members",  # how many `Workspace.members` describe the last concept's covers
            # How much of the output is filled:
            "concepts",
            "gains",
            "edges",
        )
    ]
)

# What came of an attempt to visit a child.
FOUND, NOT_OURS, NO_ROOM = range(3)


class Workspace(NamedTuple):
    tables: NDArray[np.void]
    cells: NDArray[np.int64]
    lists: NDArray[np.int32]
    # Scratch, with room for every attribute. `tallies` is all zero between uses.
    tallies: NDArray[np.int32]
    picks: NDArray[np.int64]
    members: NDArray[np.int64]


class Columns(NamedTuple):
    """A view of a table of bit columns."""

    width: int
    headers: Pointer
    bits: Pointer
    weights: Pointer


@inline
def columns_of(cells: Pointer, table: Record, width: int) -> Columns:
    return Columns(width, at(cells, table.headers), at(cells, table.bits), at(cells, table.weights))


@inline
def place_columns(table: Record, start: int, capacity: int, width: int) -> None:
    """Lay out room for `capacity` bit columns from `start` on."""
    table.width = width
    table.weights = start
    table.headers = start + width
    table.bits = table.headers + capacity
    table.cells_end = table.bits + capacity * width


@inline
def pair(high: int, low: int) -> int:
    """Two numbers in one word, which sorts by the first."""
    return high << 32 | low


@inline
def high(word: int) -> int:
    return word >> 32


@inline
def low(word: int) -> int:
    return word & 0xFFFFFFFF


@inline
def sort_falling(values: Pointer, count: int) -> None:
    """Shell's sort, which is a plain insertion sort for the few values that are usual."""
    gap = 1
    while 9 * gap < count:
        gap = 3 * gap + 1
    while gap:
        for unsorted in range(gap, count):
            value, place = values[unsorted], unsorted
            while place >= gap and values[place - gap] < value:
                values[place] = values[place - gap]
                place -= gap
            values[place] = value
        gap //= 3
