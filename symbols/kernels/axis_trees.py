"""Descending ordinary decision trees that are stored as flat arrays."""

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel


@kernel
def find_leaves(
    table: NDArray[np.float32],
    root: int,
    features: NDArray[np.int32],
    cuts: NDArray[np.float64],
    children: NDArray[np.int32],
    leaves: NDArray[np.int64],
) -> None:
    for row in range(len(table)):
        node = root
        while children[node, 0] >= 0:
            node = children[node, int(table[row, features[node]] > cuts[node])]
        leaves[row] = node
