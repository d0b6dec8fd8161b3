"""Loops over a family of sets, held as ascending index lists."""

import numpy as np
from numpy.typing import NDArray

from fca.incidence import Indices, Offsets
from fca.kernels.jit import inline, kernel
from fca.kernels.machine import lowest_bit, popcount, shift_right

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
        for word in range((row + 1) >> 6, words):
            bits = _range(row + 1, count, word)
            bits = _holding(holders, word, bits, items[starts[row] : starts[row + 1]])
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


@kernel
def intersect_supersets(
    starts: Offsets, items: Indices, sets: Bits, holders: Bits, first: int, common: Bits
) -> None:
    """Intersect `common` with the proper supersets of each set from `first` on.

    The sets are by rising size, and are given as lists, as bits, and as `holders` of each item.
    """
    larger = first
    for place in range(len(common)):
        members = items[starts[first + place] : starts[first + place + 1]]
        while larger < len(sets) and starts[larger + 1] - starts[larger] <= len(members):
            larger += 1
        beyond = 1
        for word in range(larger >> 6, holders.shape[1]):
            bits = _holding(holders, word, _range(larger, len(sets), word), members)
            while bits and beyond:
                other, beyond = 64 * word + lowest_bit(bits), 0
                bits &= bits - 1
                for each in range(sets.shape[1]):
                    common[place, each] &= sets[other, each]
                    beyond |= common[place, each] ^ sets[first + place, each]
            if not beyond:
                break


@kernel
def subtract(
    starts: Offsets,
    items: Indices,
    chosen: Indices,
    minus_starts: Offsets,
    minus: Indices,
    marks: Indices,
    new_starts: Offsets,
    new_items: Indices,
) -> None:
    """Write each chosen set without the members of those in its list of `minus`."""
    end = 0
    for place in range(len(chosen)):
        for other in minus[minus_starts[place] : minus_starts[place + 1]]:
            for member in range(starts[other], starts[other + 1]):
                marks[items[member]] = place
        for member in range(starts[chosen[place]], starts[chosen[place] + 1]):
            new_items[end] = items[member]
            end += marks[items[member]] != place
        new_starts[place + 1] = end


@kernel
def count_holders(starts: Offsets, items: Indices, holders: Bits, counts: Offsets) -> None:
    """Count the bits that the holders of all of a set's items share, if it has several."""
    common = np.empty(holders.shape[1], np.int64)
    for row in range(len(counts)):
        if starts[row + 1] - starts[row] == 1:
            continue
        common[:] = -1
        for member in range(starts[row], starts[row + 1]):
            column = holders[items[member]]
            for word in range(len(common)):
                common[word] &= column[word]
        count = 0
        for word in range(len(common)):
            count += popcount(common[word])
        counts[row] = count


@kernel
def list_bits(sets: Bits, items: Indices) -> None:
    """Write the members of each set in turn."""
    end = 0
    for row in range(len(sets)):
        for word in range(sets.shape[1]):
            bits = sets[row, word]
            while bits:
                items[end] = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                end += 1


@inline
def _range(start: int, stop: int, word: int) -> int:
    """One word, from that of `start` on, of the set `range(start, stop)`."""
    bits = -1 if stop >= 64 * word + 64 else (1 << (stop & 63)) - 1
    return bits & -1 << (start & 63) if word == start >> 6 else bits


@inline
def _holding(holders: Bits, word: int, bits: int, members: Indices) -> int:
    """Those of the sets in `bits` that hold all `members`."""
    for place in range(len(members)):
        if not bits:
            break
        bits &= holders[members[place], word]
    return bits
