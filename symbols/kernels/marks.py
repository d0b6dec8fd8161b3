"""Measuring connected marks, faster than OpenCV, which measures the paper too."""

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel


@kernel
def measure_marks(labels: NDArray[np.int32], count: int) -> NDArray[np.int32]:
    """The left, top, width, height and area of the marks labelled 1 to `count`."""
    stats = np.zeros((count, 5), np.int32)
    stats[:, 0], stats[:, 1] = labels.shape[1], labels.shape[0]
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            if labels[y, x]:
                mark = labels[y, x] - 1
                stats[mark, 0], stats[mark, 1] = min(stats[mark, 0], x), min(stats[mark, 1], y)
                stats[mark, 2], stats[mark, 3] = max(stats[mark, 2], x + 1), y + 1
                stats[mark, 4] += 1
    for mark in range(count):
        stats[mark, 2] -= stats[mark, 0]
        stats[mark, 3] -= stats[mark, 1]
    return stats
