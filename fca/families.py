"""Set algebra on many sets at once: the rows of an `Incidence`."""

from collections.abc import Sequence

import numpy as np

from fca.incidence import Incidence, Indices, Offsets, offsets
from fca.kernels import families as kernels
from fca.kernels.families import Bits


def stack(parts: Sequence[Incidence], width: int) -> Incidence:
    """The rows of all the parts, one after the other."""
    sizes = np.concatenate([np.empty(0, np.int64), *(part.sizes for part in parts)])
    items = np.concatenate([np.empty(0, np.int32), *(part.items for part in parts)])
    return Incidence(offsets(sizes), items, width)


def as_set(items: Indices) -> Indices:
    """In order and without repeats. On a few hundred, `np.unique` takes several times as long."""
    ordered = np.sort(items, axis=None)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def from_lists(lists: Sequence[Indices], width: int) -> Incidence:
    sizes = np.array([len(each) for each in lists], np.int64)
    return Incidence(offsets(sizes), np.concatenate([np.empty(0, np.int32), *lists]), width)


def from_bits(sets: Bits, width: int) -> Incidence:
    sets = np.ascontiguousarray(sets)
    starts = offsets(np.bitwise_count(sets.view(np.uint64)).sum(axis=1, dtype=np.int64))
    rows = Incidence(starts, np.empty(starts[-1], np.int32), width)
    kernels.list_bits(sets, rows.items)
    return rows


def to_bits(rows: Incidence) -> Bits:
    """The packed rows as the signed words that kernels take."""
    return rows.packed.view(np.int64)


def singletons(items: Indices, width: int) -> Incidence:
    return Incidence(np.arange(len(items) + 1), items, width)


def everything(width: int) -> Incidence:
    """One set that holds every item."""
    return Incidence([0, width], np.arange(width), width)


def ascending(rows: Incidence) -> Incidence:
    """The same sets, each in order."""
    return rows.transposed.transposed


def side_by_side(left: Incidence, right: Incidence, shift: int = 0) -> Incidence:
    """Each row of `left`, followed by the same row of `right` with `shift` added."""
    items = np.empty(len(left.items) + len(right.items), np.int32)
    items[np.arange(len(left.items)) + right.starts[left.owners]] = left.items
    items[np.arange(len(right.items)) + left.starts[right.owners + 1]] = right.items + shift
    return Incidence(left.starts + right.starts, items, max(left.width, right.width + shift))


def subtract(sets: Incidence, chosen: Indices, minus: Incidence) -> Incidence:
    """Each `chosen` row of `sets`, without the rows of `sets` that its row of `minus` lists."""
    chosen = np.ascontiguousarray(chosen, np.int32)
    room = (sets.starts[chosen + 1] - sets.starts[chosen]).sum()
    starts, items = np.zeros(len(chosen) + 1, np.int64), np.empty(room, np.int32)
    marks = np.full(sets.width, -1, np.int32)
    kernels.subtract(
        sets.starts, sets.items, chosen, minus.starts, minus.items, marks, starts, items
    )
    return Incidence(starts, items[: starts[-1]].copy(), sets.width)


def count_holders(sets: Incidence, holders: Incidence) -> Offsets:
    """For sets of attributes, none empty, and a context's columns: the support of each set."""
    counts = holders.sizes[sets.items[sets.starts[:-1]]]  # right for a set of one, as most are
    kernels.count_holders(sets.starts, sets.items, to_bits(holders), counts)
    return counts


def first_equal(rows: Incidence) -> Indices:
    """For each row, the position of the first that equals it."""
    ordered, firsts = ascending(rows), np.empty(len(rows), np.int32)
    kernels.first_equal(ordered.starts, ordered.items, firsts)
    return firsts


def distinct(rows: Incidence) -> tuple[Incidence, Indices]:
    """The distinct rows in their order, and each row's position among them."""
    kept, classes = np.unique(first_equal(rows), return_inverse=True)
    return rows.take(kept), classes.astype(np.int32)
