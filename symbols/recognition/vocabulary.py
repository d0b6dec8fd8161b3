"""The visual words of a model: one codebook per channel of descriptors, numbered in a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from symbols.codebook import Codebook
from symbols.descriptors import Features, Floats
from symbols.descriptors.grid import CHANNELS, describe

DESCRIPTORS_PER_WORD = 25
"""More than this only slows k-means down."""
_FEWEST_DESCRIPTORS_PER_WORD = 12


class Occurrences(NamedTuple):
    """Where a symbol's words lie: `words[i]` was seen at `points[i]`, an x and a y."""

    words: NDArray[np.int32]
    points: Floats


@dataclass(frozen=True)
class Vocabulary:
    codebooks: Sequence[Codebook]
    upright: bool
    neighbours: int
    """How many of its nearest words a descriptor counts as."""

    @classmethod
    def learn(
        cls,
        samples: Sequence[Sequence[Features]],
        words: int,
        upright: bool,
        random: np.random.Generator,
    ) -> Self:
        """Share `words` between the channels; a small training set supports fewer."""
        codebooks = []
        for number, channel in enumerate(zip(*samples, strict=True)):
            vectors = random.permutation(np.vstack([features.vectors for features in channel]))
            size = (words + number) // len(CHANNELS)
            size = max(1, min(size, len(vectors) // _FEWEST_DESCRIPTORS_PER_WORD))
            codebooks.append(Codebook.learn(vectors[: size * DESCRIPTORS_PER_WORD], size))
        # Upright words are tied to a place, so the same stroke falls on several.
        return cls(codebooks, upright, 3 if upright else 1)

    def __len__(self) -> int:
        return sum(map(len, self.codebooks))

    @property
    def names(self) -> list[str]:
        return [
            f"{channel} {word}"
            for channel, codebook in zip(CHANNELS, self.codebooks, strict=True)
            for word in range(len(codebook))
        ]

    def encode(self, canvas: NDArray[Any]) -> Occurrences:
        words, points, first = [], [], 0
        for features, codebook in zip(describe(canvas, self.upright), self.codebooks, strict=True):
            nearest = codebook.nearest(features.vectors, self.neighbours)
            words.append(nearest.ravel() + first)
            points.append(features.points.repeat(nearest.shape[1], axis=0))
            first += len(codebook)
        return Occurrences(np.concatenate(words), np.vstack(points))
