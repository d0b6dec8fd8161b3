"""Counting the strokes that lie in each direction from a point."""

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel

Floats = NDArray[np.float32]

SECTORS = 32
_SOFTENING = 9  # squared pixels, so that the point's own stroke counts for little


@kernel
def count_crossings(elements: Floats, points: Floats) -> Floats:
    """For each point and sector, the mean number of strokes that a ray would cross.

    That is the angle under which the sector's elements are seen, over the sector's own. Each is
    shared linearly between the two nearest sectors.
    """
    counts = np.zeros((len(points), SECTORS), np.float32)
    xs, ys = elements[:, 0].copy(), elements[:, 1].copy()
    lengths = elements[:, 3] * np.float32(SECTORS / (2 * np.pi))
    across_x, across_y = np.cos(elements[:, 2]) * lengths, np.sin(elements[:, 2]) * lengths
    shares, turns = np.empty(len(xs), np.float32), np.empty(len(xs), np.float32)
    for point in range(len(points)):
        x, y = points[point, 0], points[point, 1]
        for element in range(len(xs)):
            right, down = xs[element] - x, ys[element] - y
            facing = abs(right * across_x[element] + down * across_y[element])
            shares[element] = facing / (right * right + down * down + np.float32(_SOFTENING))
            # A cubic is within half a degree of the arc tangent, and can be vectorised.
            slope = (abs(down) - abs(right)) / max(abs(down) + abs(right), np.float32(1))
            eighths = slope * (np.float32(1.2407) - np.float32(0.2407) * slope * slope)
            eighths = np.float32(1) + eighths if right >= 0 else np.float32(3) - eighths
            eighths = eighths if down >= 0 else np.float32(8) - eighths
            turns[element] = eighths * np.float32(SECTORS / 8)
        for element in range(len(xs)):
            low = int(turns[element])
            upper = shares[element] * (turns[element] - np.float32(low))
            counts[point, low & SECTORS - 1] += shares[element] - upper
            counts[point, low + 1 & SECTORS - 1] += upper
    return counts
