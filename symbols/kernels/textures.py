"""The per-pixel loops of the texture descriptors."""

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel
from fca.kernels.machine import popcount

Floats = NDArray[np.float32]


@kernel
def code_patterns(
    image: Floats,
    corners: NDArray[np.int64],
    weights: Floats,
    low: np.float32,
    high: np.float32,
    codes: NDArray[np.uint8],
) -> None:
    """Code each pixel by how many neighbours differ from it by at most `low`, or `high` or more.

    Neighbour n lies among the four pixels from `corners[n]` on, which have `weights[n]`. A ring
    with more than two changes gets the one code for all patterns that are not uniform.
    """
    count, width = len(corners), codes.shape[1]
    margin = (image.shape[1] - width) // 2
    rings = np.empty(width, np.int32)
    for y in range(len(codes)):
        centres = image[y + margin, margin:]
        rings[:] = 0
        for neighbour in range(count):
            top, left = y + margin + corners[neighbour, 0], margin + corners[neighbour, 1]
            upper, lower = image[top, left:], image[top + 1, left:]
            a, b, c, d = weights[neighbour]
            bit = np.int32(1 << neighbour)
            for x in range(width):
                # Differences first, so that a flat area gives exactly zero.
                centre = centres[x]
                difference = a * (upper[x] - centre) + b * (upper[x + 1] - centre)
                difference += c * (lower[x] - centre) + d * (lower[x + 1] - centre)
                rings[x] |= bit * ((difference <= low) | (difference >= high))
        for x in range(width):
            ring = rings[x]
            changes = popcount(ring ^ (ring >> 1 | (ring & 1) << count - 1))
            codes[y, x] = popcount(np.int64(ring)) if changes <= 2 else count + 1


@kernel
def count_pairs(levels: NDArray[np.uint8], down: int, right: int, pairs: NDArray[np.int64]) -> None:
    """Count the pairs of grey levels that lie `down` and `right` of each other."""
    for y in range(len(levels) - down):
        firsts, seconds = levels[y], levels[y + down, right:]
        for x in range(len(seconds)):
            pairs[firsts[x], seconds[x]] += 1
