"""The visual words of a model: one codebook per channel of descriptors, numbered in a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fca.errors import InputError
from symbols.codebook import Codebook
from symbols.descriptors import Features, Floats
from symbols.recognition.settings import Settings

_DESCRIPTORS_PER_WORD = 25  # more only slow k-means down
_FEWEST_DESCRIPTORS_PER_WORD = 12
_DIMENSIONS = 32


class Occurrences(NamedTuple):
    """Where a symbol's words lie: `words[i]` was seen at `points[i]`, an x and a y."""

    words: NDArray[np.int32]
    points: Floats


class Channel(NamedTuple):
    axes: Floats
    """The principal axes of the descriptors, along which the words are found."""
    codebook: Codebook


def describe(canvas: NDArray[Any], settings: Settings) -> list[Features]:
    return _descriptor(settings).describe(canvas, settings.upright)


@dataclass(frozen=True)
class Vocabulary:
    channels: Sequence[Channel]
    settings: Settings

    @classmethod
    def learn(cls, samples: Sequence[Sequence[Features]], settings: Settings) -> Self:
        """Share the words between the channels; a small training set supports fewer."""
        random, channels = np.random.default_rng(settings.random_state), []
        for number, channel in enumerate(zip(*samples, strict=True)):
            vectors = np.vstack([features.vectors for features in channel])
            size = (settings.words + number) // len(samples[0])
            size = max(1, min(size, len(vectors) // _FEWEST_DESCRIPTORS_PER_WORD))
            vectors = vectors[random.permutation(len(vectors))[: size * _DESCRIPTORS_PER_WORD]]
            channels.append(_learn_channel(vectors, size, settings.prune))
        return cls(channels, settings)

    def __len__(self) -> int:
        return sum(len(channel.codebook) for channel in self.channels)

    @property
    def names(self) -> list[str]:
        return [
            f"{name} {word}"
            for name, channel in zip(self._reaches, self.channels, strict=True)
            for word in range(len(channel.codebook))
        ]

    @cached_property
    def reaches(self) -> NDArray[np.float64]:
        """For each word, half of the width of the patch that it describes, on the canvas."""
        sizes = [len(channel.codebook) for channel in self.channels]
        return np.repeat(list(self._reaches.values()), sizes)

    def encode(self, canvas: NDArray[Any]) -> Occurrences:
        words, points, first = [], [], 0
        described = describe(canvas, self.settings)
        for features, (axes, codebook) in zip(described, self.channels, strict=True):
            # Upright words are tied to a place, so the same stroke falls on several.
            count = 2 if self.settings.upright else 1
            nearest = codebook.nearest(features.vectors @ axes, count)
            words.append(nearest.ravel() + first)
            points.append(features.points.repeat(nearest.shape[1], axis=0))
            first += len(codebook)
        return Occurrences(np.concatenate(words), np.concatenate(points))

    @property
    def _reaches(self) -> dict[str, float]:
        return _descriptor(self.settings).channels(self.settings.upright)


def _descriptor(settings: Settings) -> Any:
    return import_module(f"symbols.descriptors.{settings.descriptor.replace('-', '_')}")


def _learn_channel(vectors: Floats, words: int, fewest: int) -> Channel:
    """Cluster, and prune the clusters of under `fewest` descriptors."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.ascontiguousarray(np.linalg.eigh(centred.T @ centred)[1][:, -_DIMENSIONS:])
    projected = vectors @ axes
    codebook = Codebook.learn(projected, words)
    sizes = np.bincount(codebook.nearest(projected).ravel(), minlength=len(codebook))
    if sizes.max() < fewest:
        raise InputError(f"No cluster has {fewest} descriptors; lower prune to {sizes.max()}.")
    return Channel(axes, Codebook(codebook.centres[sizes >= fewest]))
