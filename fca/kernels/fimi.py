"""Parsing FIMI text: lines of numbers, separated by blanks."""

import numpy as np
from numpy.typing import NDArray

from fca.incidence import Indices, Offsets
from fca.kernels.jit import kernel

Bytes = NDArray[np.uint8]

_TAB, _NEWLINE, _RETURN, _SPACE, _ZERO = b"\t\n\r 0"


@kernel
def measure(text: Bytes) -> tuple[int, int]:
    """Count the numbers and the newlines. Any byte that `scan` does not expect gives -1, -1."""
    numbers, lines, strays = 0, 0, 0
    for place in range(len(text) - 1):
        byte, following = text[place], text[place + 1]
        digit = (byte >= _ZERO) & (byte <= _ZERO + 9)
        blank = (byte == _SPACE) | (byte == _TAB) | ((byte == _RETURN) & (following == _NEWLINE))
        numbers += digit & (following < _ZERO)
        lines += byte == _NEWLINE
        strays += not (digit | blank | (byte == _NEWLINE))
    return (-1, -1) if strays else (numbers, lines + 1)  # the last byte is a newline


@kernel
def scan(text: Bytes, starts: Offsets, items: Indices) -> np.uint64:
    """Fill `starts`, and `items` with its one spare place. Return a bound on the numbers.

    Nothing branches on where a number ends, which no processor could predict: each byte stores
    the value so far, and the first byte after a number moves on to the next place.
    """
    value = bound = count = in_number = np.uint64(0)
    row = starts[0] = 0
    for byte in text:
        items[count] = value
        digit = np.uint64(byte >= _ZERO)
        count += in_number & ~digit
        in_number = digit
        value = (value * np.uint64(10) + np.uint64(byte & 15)) & -digit
        bound |= value
        if byte == _NEWLINE:
            row += 1
            starts[row] = count
    return bound


@kernel
def renumber(starts: Offsets, items: Indices, last_rows: Indices) -> None:
    """Drop the repeats in each row, and replace each number by its rank among those that occur.

    `last_rows` comes zeroed, with a place for each number, and is left non-zero where one occurs.
    """
    kept = start = np.uint64(0)
    for row in range(1, len(starts)):
        end = np.uint64(starts[row])
        for place in range(start, end):
            number = np.uint32(items[place])
            items[kept] = number
            kept += np.uint64(last_rows[number] != row)
            last_rows[number] = row
        starts[row], start = kept, end
    ranks, rank = np.empty_like(last_rows), 0
    for column in range(len(last_rows)):
        ranks[column] = rank
        rank += last_rows[column] > 0
    for place in range(kept):
        items[place] = ranks[np.uint32(items[place])]
