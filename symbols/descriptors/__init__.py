"""Local descriptors: vectors that say what a symbol looks like around some of its points.

Each kind is a module with `channels(upright)`, which gives each channel's name and the half-width
of its patch on the canvas, and `describe(canvas, upright)`, which gives their `Features`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Features(NamedTuple):
    """One channel of a symbol's descriptors. Each channel has a codebook of its own."""

    points: Floats
    """x and y on the canvas, one row per descriptor."""
    vectors: Floats
