"""Visual words: the centres of clusters of descriptors."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fca.errors import InputError
from symbols.kernels.lanes import aligned
from symbols.kernels.nearest import BLOCK, largest_products

_ROUNDS = 8


class Codebook:
    """Turns descriptors into the numbers of their nearest words.

    >>> Codebook([[0, 0], [10, 0], [0, 10]]).nearest([[9, 1], [1, 6]], 2).tolist()
    [[1, 0], [2, 0]]
    """

    def __init__(self, centres: ArrayLike) -> None:
        self.centres = np.array(centres, np.float32)
        if self.centres.ndim != 2 or not self.centres.size:
            raise ValueError("A codebook needs a matrix with one row per word.")
        padded = np.pad(self.centres, ((0, -len(self) % BLOCK), (0, 0)))
        blocks = padded.reshape(-1, BLOCK, padded.shape[1]).transpose(0, 2, 1)
        self._blocks = aligned(blocks.ravel())
        # The nearest centre c to x has the largest x·c − |c|²/2.
        self._offsets = -(padded**2).sum(axis=1) / 2
        self._offsets[len(self) :] = -np.inf

    @classmethod
    def learn(cls, descriptors: NDArray[Any], words: int, *, random_state: int = 0) -> Self:
        """Cluster by k-means, into `words` words or as many as there are distinct descriptors."""
        from sklearn.cluster import KMeans

        if not len(descriptors):
            raise InputError("A codebook cannot be learned without descriptors.")
        descriptors = np.asarray(descriptors, np.float32)
        # Equal seeds would leave clusters empty; a random projection tells them apart quickly.
        random = np.random.default_rng(random_state)
        keys = descriptors @ random.random(descriptors.shape[1:], np.float32)
        distinct = np.unique(keys.round(4), return_index=True)[1]
        seeds = descriptors[random.permutation(distinct)[:words]]
        if len(distinct) <= words:
            return cls(seeds)
        k_means = KMeans(words, init=seeds, n_init=1, max_iter=_ROUNDS)
        return cls(k_means.fit(descriptors).cluster_centers_)

    def __len__(self) -> int:
        return len(self.centres)

    def nearest(self, descriptors: ArrayLike, count: int = 1) -> NDArray[np.int32]:
        """One row per descriptor with its `count` nearest words, the nearest first."""
        vectors = np.ascontiguousarray(descriptors, np.float32)
        if len(vectors) and vectors.shape[1:] != self.centres.shape[1:]:
            raise ValueError(f"Give a matrix of descriptors with {self.centres.shape[1]} columns.")
        words = np.empty((len(vectors), min(count, len(self))), np.int32)
        if len(vectors):
            largest_products(vectors, self._blocks, self._offsets, words)
        # Values that are not finite could choose the padding.
        return np.minimum(words, len(self) - 1)
