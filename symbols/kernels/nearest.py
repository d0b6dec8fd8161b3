"""Selecting the best few of many scores."""

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel


@kernel
def select_largest(
    scores: NDArray[np.float32], penalties: NDArray[np.float32], chosen: NDArray[np.int32]
) -> None:
    """Fill each row of `chosen` with the columns where `scores - penalties` is largest."""
    count = chosen.shape[1]
    best = np.empty(count, np.float32)
    for row in range(len(scores)):
        best[:] = -np.inf
        chosen[row] = 0
        worst = best[-1]
        for column in range(len(penalties)):
            score = scores[row, column] - penalties[column]
            if score > worst:
                place = count - 1
                while place and score > best[place - 1]:
                    best[place], chosen[row, place] = best[place - 1], chosen[row, place - 1]
                    place -= 1
                best[place], chosen[row, place] = score, column
                worst = best[-1]
