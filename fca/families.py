"""Stacking and comparing the rows of an `Incidence`."""

from collections.abc import Sequence

import numpy as np

from fca.incidence import Incidence, Indices, offsets
from fca.kernels import families as kernels


def stack(parts: Sequence[Incidence], width: int) -> Incidence:
    """The rows of all the parts, one after the other."""
    sizes = np.concatenate([np.empty(0, np.int64), *(part.sizes for part in parts)])
    items = np.concatenate([np.empty(0, np.int32), *(part.items for part in parts)])
    return Incidence(offsets(sizes), items, width)


def from_lists(lists: Sequence[Indices], width: int) -> Incidence:
    sizes = np.array([len(each) for each in lists], np.int64)
    return Incidence(offsets(sizes), np.concatenate([np.empty(0, np.int32), *lists]), width)


def first_equal(rows: Incidence) -> Indices:
    """For each row, the position of the first that equals it."""
    ascending = rows.transposed.transposed
    firsts = np.empty(len(rows), np.int32)
    kernels.first_equal(ascending.starts, ascending.items, firsts)
    return firsts


def distinct(rows: Incidence) -> tuple[Incidence, Indices]:
    """The distinct rows in their order, and each row's position among them."""
    kept, classes = np.unique(first_equal(rows), return_inverse=True)
    return rows.take(kept), classes.astype(np.int32)
