"""Counting the votes of `symbols.recognition.vote`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel

Floats = NDArray[np.float32]


@kernel
def add_votes(
    votes: Floats, strengths: NDArray[Any], classes: NDArray[Any], totals: Floats
) -> None:
    """Add each row of `votes`, times its strength, to the totals of its class."""
    for row in range(len(votes)):
        strength, own = strengths[row], classes[row]
        for rival in range(votes.shape[1]):
            totals[own, rival] += strength * votes[row, rival]
