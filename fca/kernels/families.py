"""Loops over a family of sets, held as ascending index lists."""

import numpy as np
from numpy.typing import NDArray

from fca.incidence import Indices, Offsets
from fca.kernels.jit import inline, kernel
from fca.kernels.machine import lowest_bit, shift_right

Bits = NDArray[np.int64]

_MIXER = 0x2545F4914F6CDD1D


@kernel
def first_equal(starts: Offsets, items: Indices, firsts: Indices) -> None:
    """For each set, the first that equals it."""
    slots = np.full(2 * len(firsts) + 1, -1, np.int32)
    for row in range(len(firsts)):
        members, digest = items[starts[row] : starts[row + 1]], 0
        for member in members:
            digest = (digest ^ shift_right(digest, 29) ^ (member + 1)) * _MIXER
        slot = shift_right(digest, 24) % len(slots)
        while slots[slot] >= 0:
            other = slots[slot]
            same = starts[other + 1] - starts[other] == len(members)
            for place in range(len(members) if same else 0):
                same &= items[starts[other] + place] == members[place]
            if same:
                break
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot] = row
        firsts[row] = slots[slot]


@kernel
def least_supersets(
    starts: Offsets, items: Indices, holders: Bits, weights: Offsets, first: int, totals: Offsets
) -> Indices:
    """Pair each set from `first` on with its least proper supersets, and weigh all its supersets.

    The sets are distinct and by rising size; `holders` has one bit for each set that holds an
    item. So the first superset that is left is a least one, and its own are then struck out.
    """
    count, words = len(weights), holders.shape[1]
    places, left = np.empty(words, np.int64), np.empty(words, np.int64)
    pairs = [np.int32(0) for _ in range(0)]
    for row in range(first, first + len(totals)):
        total = used = 0
        for word in range(row >> 6, words):
            bits = -1 if count >= 64 * word + 64 else (1 << (count & 63)) - 1
            bits = _holding(holders, word, bits, items[starts[row] : starts[row + 1]])
            if word == row >> 6:
                bits &= ~(1 << (row & 63))
            places[used], left[used] = word, bits
            used += bits != 0
            while bits:
                total += weights[64 * word + lowest_bit(bits)]
                bits &= bits - 1
        totals[row - first] = total + weights[row]
        for place in range(used):
            while left[place]:
                least = 64 * places[place] + lowest_bit(left[place])
                pairs.append(np.int32(row))
                pairs.append(np.int32(least))
                members = items[starts[least] : starts[least + 1]]
                for later in range(place, used):
                    left[later] ^= _holding(holders, places[later], left[later], members)
    return np.array(pairs, np.int32).reshape(-1, 2)


@inline
def _holding(holders: Bits, word: int, bits: int, members: Indices) -> int:
    """Those of the sets in `bits` that hold all `members`."""
    for place in range(len(members)):
        if not bits:
            break
        bits &= holders[members[place], word]
    return bits
