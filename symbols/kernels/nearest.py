"""Finding the nearest centres, without the matrix of all distances that a library would write."""

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel
from symbols.kernels.lanes import LANES, load, multiply_add, repeat, store

Floats = NDArray[np.float32]

BLOCK = 2 * LANES
_MINUS_INFINITY = np.float32(-np.inf).view(np.int32)


@kernel
def largest_products(
    vectors: Floats, blocks: Floats, offsets: Floats, chosen: NDArray[np.int32]
) -> None:
    """Fill each row of `chosen` with the centres c that make `vector · c + offsets[c]` largest.

    `blocks` holds the centres flat, in the order of the shape (blocks, dimensions, `BLOCK`).
    """
    width, last = len(offsets), len(vectors) - 1
    scores = np.empty((4, width), np.float32)
    bits = scores.view(np.int32)
    # Four vectors at a time give eight independent sums, which keep the multipliers busy.
    for first in range(0, len(vectors), 4):
        a, b = vectors[first], vectors[min(first + 1, last)]
        c, d = vectors[min(first + 2, last)], vectors[min(first + 3, last)]
        for start in range(0, width, BLOCK):
            a0 = b0 = c0 = d0 = load(offsets, start)
            a1 = b1 = c1 = d1 = load(offsets, start + LANES)
            for axis in range(len(a)):
                place = start * len(a) + axis * BLOCK
                low, high = load(blocks, place), load(blocks, place + LANES)
                x, y, z, w = repeat(a[axis]), repeat(b[axis]), repeat(c[axis]), repeat(d[axis])
                a0, a1 = multiply_add(x, low, a0), multiply_add(x, high, a1)
                b0, b1 = multiply_add(y, low, b0), multiply_add(y, high, b1)
                c0, c1 = multiply_add(z, low, c0), multiply_add(z, high, c1)
                d0, d1 = multiply_add(w, low, d0), multiply_add(w, high, d1)
            for row, (low, high) in enumerate(((a0, a1), (b0, b1), (c0, c1), (d0, d1))):
                store(scores, row * width + start, low)
                store(scores, row * width + start + LANES, high)
        for row in range(min(4, len(vectors) - first)):
            for rank in range(chosen.shape[1]):
                chosen[first + row, rank] = _take_largest(bits[row])


@kernel
def _take_largest(bits: NDArray[np.int32]) -> np.int32:
    """Use up the largest float and give its place. Only loops over integers are vectorised."""
    largest = np.int32(-(2**31))
    for place in range(len(bits)):
        largest = max(largest, _in_order(bits[place]))
    wanted, first = _in_order(largest), np.int32(len(bits) - 1)
    for place in range(len(bits)):
        first = min(first, np.int32(place if bits[place] == wanted else 2**30))
    bits[first] = _MINUS_INFINITY
    return first


@kernel
def _in_order(bits: np.int32) -> np.int32:
    """Turn a float's bits into an integer that sorts as the float does, or back."""
    return np.int32(bits ^ (bits >> 31) & 0x7FFFFFFF)
