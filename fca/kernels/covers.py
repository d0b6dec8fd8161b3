"""Bordat's step: a concept's lower covers are the maximal columns of its table.

J.-P. Bordat, Calcul pratique du treillis de Galois d'une correspondance, 1986.
"""

import numpy as np

from fca.incidence import Indices, Words
from fca.kernels.jit import inline, kernel
from fca.kernels.machine import Pointer, at, popcount
from fca.kernels.tables import high, low, pair


@inline
def is_subset(inner: Pointer, outer: Pointer, width: int) -> bool:
    if 1 < width <= 4:  # testing all words of a short column costs less than a wrong guess
        last = width - 1
        outside = inner[0] & ~outer[0] | inner[1] & ~outer[1]
        return not outside | inner[last - 1] & ~outer[last - 1] | inner[last] & ~outer[last]
    for word in range(width):  # noqa: SIM110 - numba compiles no generators
        if inner[word] & ~outer[word]:
            return False
    return True


@inline
def find_covers(bits: Pointer, width: int, ranks: Pointer, count: int, members: Pointer) -> int:
    """List the maximal columns in `members`, as pairs of cover number and column; count them.

    `ranks` pairs each column's support with its position, and is used up. The column of largest
    support is maximal, so it is a cover's extent. Equal columns are that cover's other new
    attributes; smaller ones inside it are struck out; and the rest go round again.
    """
    best = 0
    for place in range(count):
        best = max(best, ranks[place])
    cover = found = 0
    while count:
        extent, support = at(bits, low(best) * width), high(best)
        best = left = 0
        # Writing always and advancing sometimes avoids branches that cannot be predicted.
        for place in range(count):
            rank = ranks[place]
            inside = is_subset(at(bits, low(rank) * width), extent, width)
            members[found] = pair(cover, low(rank))
            found += inside & (high(rank) == support)
            ranks[left] = rank
            left += not inside
            best = max(best, rank & (inside - 1))
        count = left
        cover += 1
    return found


@kernel
def maximal_columns(columns: Words) -> Indices:
    """One position for each distinct maximal bit set among the rows of `columns`, largest first.

    Given the attributes outside an intent, each cut down to the extent, these are the extents of
    the lower covers.
    """
    count, width = columns.shape
    ranks, members = np.empty(count, np.int64), np.empty(count + 1, np.int64)
    for column in range(count):
        support = 0
        for word in range(width):
            support += popcount(columns[column, word])
        ranks[column] = pair(support, column)
    found = find_covers(at(columns.ravel(), 0), width, at(ranks, 0), count, at(members, 0))
    covers = np.empty(high(members[found - 1]) + 1 if found else 0, np.int32)
    for member in members[:found]:
        covers[high(member)] = low(member)
    return covers
