"""The frequency filter, which turns the words of one class's images into rows of a context.

A. Boumaiza and S. Tabbone, Impact of a codebook filtering step on a Galois lattice structure for
graphics recognition, ICPR 2012.
"""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Variant = Literal["gl", "dgl", "ndgl"]
Rows = Literal["class", "style"]

_IMAGES_PER_STYLE = 12
_MOST_CLUSTERED = 2000


def filter_words(frequencies: NDArray[Any], variant: Variant, theta: float) -> NDArray[np.bool_]:
    """Of the words seen at all, GL keeps all, DGL those of frequency ≥ θ and NDGL the others.

    >>> filter_words(np.array([0, 0.2, 0.5, 1]), "ndgl", 0.5).tolist()
    [False, True, False, False]
    """
    seen = frequencies > 0
    if variant == "gl":
        return seen
    return seen & ((frequencies >= theta) == (variant == "dgl"))


def word_frequencies(counts: NDArray[Any], drawings: NDArray[Any], rows: Rows) -> NDArray[Any]:
    """For each row that a class gets, the share of its drawings that contain each word.

    Training image `i` stands for `drawings[i]` drawings, itself and its warped copies, of which
    `counts[i, w]` contain word `w`.
    """
    groups = np.zeros(len(counts), int) if rows == "class" else _styles(counts / drawings[:, None])
    return np.array(
        [
            counts[groups == group].sum(axis=0) / drawings[groups == group].sum()
            for group in np.unique(groups)
        ]
    )


def _styles(shares: NDArray[Any]) -> NDArray[Any]:
    """Group the images that are drawn alike, since no word is frequent across unlike styles."""
    if round(len(shares) / _IMAGES_PER_STYLE) < 2:
        return np.zeros(len(shares), int)
    # Ward's method is quadratic, so a very large class is taken in parts.
    if len(shares) > _MOST_CLUSTERED:
        first, second = _styles(shares[: len(shares) // 2]), _styles(shares[len(shares) // 2 :])
        return np.concatenate([first, second + first.max() + 1])
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.spatial.distance import squareform

    directions = shares / np.linalg.norm(shares, axis=1, keepdims=True)
    distances = np.sqrt(np.maximum(2 - 2 * directions @ directions.T, 0))
    tree = ward(squareform(distances, checks=False))
    return fcluster(tree, round(len(shares) / _IMAGES_PER_STYLE), "maxclust")
