"""Loops over a relation held as index lists or as packed bit rows."""

import numpy as np

from fca.incidence import Bytes, Indices, Offsets, Words
from fca.kernels.jit import kernel
from fca.kernels.machine import lowest_bit


@kernel
def transpose(starts: Offsets, items: Indices, new_starts: Offsets, new_items: Indices) -> None:
    """Fill zeroed `new_starts`, and `new_items`, with the ascending rows of each column."""
    for item in items:
        new_starts[item] += 1
    for column in range(1, len(new_starts)):
        new_starts[column] += new_starts[column - 1]
    # Filling backwards moves each column's end to its start.
    for row in range(len(starts) - 2, -1, -1):
        for place in range(starts[row], starts[row + 1]):
            new_starts[items[place]] -= 1
            new_items[new_starts[items[place]]] = row


@kernel
def pack(starts: Offsets, items: Indices, words: Words) -> None:
    for row in range(len(words)):
        for item in items[starts[row] : starts[row + 1]]:
            words[row, item >> 6] |= np.uint64(1 << (item & 63))


@kernel
def selected(selection: Bytes) -> Indices:
    """The positions of the set bits."""
    positions, count = np.empty(8 * len(selection), np.int32), 0
    for place in range(len(selection)):
        byte = int(selection[place]) & 0xFF
        while byte:
            positions[count] = 8 * place + lowest_bit(byte)
            count += 1
            byte &= byte - 1
    return positions[:count]


@kernel
def intersect_packed(words: Words, selection: Bytes, common: Words) -> None:
    common[:] = ~np.uint64(0)
    for row in selected(selection):
        for word in range(len(common)):
            common[word] &= words[row, word]


@kernel
def intersect_each(
    words: Words, starts: Offsets, rows: Indices, result_starts: Offsets, result: Indices
) -> None:
    common = np.empty(words.shape[1], np.int64)
    for number in range(len(starts) - 1):
        common[:] = -1
        for row in rows[starts[number] : starts[number + 1]]:
            for word in range(len(common)):
                common[word] &= np.int64(words[row, word])
        place, end = result_starts[number], result_starts[number + 1]
        for word in range(len(common)):
            bits = common[word]
            while bits and place < end:
                result[place] = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                place += 1


@kernel
def intersect_lists(starts: Offsets, items: Indices, selection: Bytes, common: Words) -> None:
    rows, counts = selected(selection), np.zeros(64 * len(common), np.int32)
    for row in rows:
        for item in items[starts[row] : starts[row + 1]]:
            counts[item] += 1
    common[:] = 0
    for column in range(len(counts)):
        if counts[column] == len(rows):
            common[column >> 6] |= np.uint64(1 << (column & 63))
