"""Bordat's step: a concept's lower covers are the maximal columns of its table.

J.-P. Bordat, Calcul pratique du treillis de Galois d'une correspondance, 1986.
"""

import numpy as np

from fca.incidence import Indices, Words
from fca.kernels.jit import inline, kernel
from fca.kernels.machine import Pointer, at, compare_words, lowest_bit, popcount, shift_right
from fca.kernels.tables import high, low, pair, sort_falling

PROBED_WORDS = 8
SCRATCH_PER_COLUMN = PROBED_WORDS + 1  # with one more column's worth, this covers the last vector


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
def find_covers(bits: Pointer, width: int, count: int, scratch: Pointer, members: Pointer) -> int:
    """List the maximal columns in `members`, as pairs of cover number and column; count them.

    Each column that is left strikes out those inside it. If none that is left is larger, it is a
    cover's extent, and the columns equal to it are that cover's other new attributes. (A larger
    column that is gone would have struck it out, or was struck out by one that did.)
    """
    chunks, probed = (count + 63) >> 6, min(width, PROBED_WORDS)
    left, probes, members = at(scratch, 0), at(scratch, chunks), at(members, 0)
    bits = at(bits, 0)
    for chunk in range(chunks):
        left[chunk] = shift_right(-1, max(64 * chunk + 64 - count, 0))
    # The first words of the columns, side by side, so that one comparison takes many columns.
    for word in range(probed):
        for column in range(count):
            probes[word * count + column] = bits[column * width + word]

    cover = found = 0
    for first in range(chunks):
        while left[first]:
            column = 64 * first + lowest_bit(left[first])
            left[first] &= left[first] - 1
            members[found] = pair(cover, column)
            end, larger = found + 1, 0
            for chunk in range(first, chunks):
                start, inside, around = 64 * chunk, left[chunk], left[chunk]
                for word in range(probed):
                    row = at(probes, word * count)
                    masks = compare_words(at(row, start), min(count - start, 64), row[column])
                    inside, around = inside & masks[0], around & masks[1]
                if width > probed:
                    own, rivals = at(bits, column * width), at(bits, start * width)
                    inside, around = _confirm(own, rivals, width, inside, around)
                left[chunk] &= ~inside
                larger |= around & ~inside
                equal = inside & around
                while equal:
                    members[end] = pair(cover, start + lowest_bit(equal))
                    end += 1
                    equal &= equal - 1
            found = found if larger else end
            cover += not larger
    return found


@inline
def _confirm(
    own: Pointer, rivals: Pointer, width: int, inside: int, around: int
) -> tuple[int, int]:
    """Check on whole columns what their first words suggest."""
    doubtful = inside | around
    while doubtful:
        rival, bit = at(rivals, lowest_bit(doubtful) * width), doubtful & -doubtful
        doubtful ^= bit
        if inside & bit and not is_subset(rival, own, width):
            inside ^= bit
        if around & bit and not is_subset(own, rival, width):
            around ^= bit
    return inside, around


@kernel
def maximal_columns(columns: Words) -> Indices:
    """One position for each distinct maximal bit set among the rows of `columns`, largest first.

    Given the attributes outside an intent, each cut down to the extent, these are the extents of
    the lower covers.
    """
    count, width = columns.shape
    bits, members = columns.ravel().view(np.int64), np.empty(count + 1, np.int64)
    scratch = np.empty(SCRATCH_PER_COLUMN * (count + 1), np.int64)
    found = find_covers(bits, width, count, scratch, members)
    ranks = np.empty(high(members[found - 1]) + 1 if found else 0, np.int64)
    for member in members[:found]:
        support = 0
        for word in range(width):
            support += popcount(bits[low(member) * width + word])
        ranks[high(member)] = pair(support, low(member))
    sort_falling(ranks, len(ranks))
    covers = np.empty(len(ranks), np.int32)
    for place in range(len(ranks)):
        covers[place] = low(ranks[place])
    return covers
