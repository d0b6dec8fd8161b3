"""Suppressing boxes that overlap a better one."""

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel


@kernel
def mark_distinct(
    pages: NDArray[np.int64], boxes: NDArray[np.float64], limit: float, kept: NDArray[np.bool_]
) -> None:
    """Boxes are centres and sizes, by page and then best first. `kept` starts all true.

    A box goes if its intersection over union with a kept one passes `limit`, or if one of the
    two lies mostly within the other.
    """
    for i in range(len(pages)):
        other = i + 1
        while kept[i] and other < len(pages) and pages[other] == pages[i]:
            shared = 1.0
            for axis in range(2):
                first, second = boxes[i, axis + 2], boxes[other, axis + 2]
                reach = (first + second) / 2 - abs(boxes[i, axis] - boxes[other, axis])
                shared *= max(min(reach, first, second), 0.0)
            first, second = boxes[i, 2] * boxes[i, 3], boxes[other, 2] * boxes[other, 3]
            if shared > min(limit * (first + second - shared), 0.7 * min(first, second)):
                kept[other] = False
            other += 1
