"""The visual words of a model: one codebook per channel of descriptors, numbered in a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from fca.errors import InputError
from symbols.codebook import Codebook
from symbols.descriptors import Features, Floats
from symbols.recognition.settings import Settings

_DESCRIPTORS_PER_WORD = 25  # more only slow k-means down
_FEWEST_DESCRIPTORS_PER_WORD = 12
_FEW_WORDS = 64  # with fewer, every drawing has them all
_DIMENSIONS = 32
_SHRINKAGE = 0.5


class Occurrences(NamedTuple):
    """Where a symbol's words lie: `words[i]` was seen at `points[i]`, an x and a y."""

    words: NDArray[np.int32]
    points: Floats


class Channel(NamedTuple):
    axes: Floats
    """The directions in the descriptors' space along which the words are found."""
    codebook: Codebook


def describe(canvas: NDArray[Any], settings: Settings) -> list[Features]:
    return _descriptor(settings).describe(canvas, settings.upright)


@dataclass(frozen=True)
class Vocabulary:
    channels: Sequence[Channel]
    settings: Settings

    @classmethod
    def learn(
        cls, samples: Sequence[Sequence[Features]], classes: NDArray[Any], settings: Settings
    ) -> Self:
        """Share the words between the channels; a small training set supports fewer.

        `samples` holds the descriptors of drawings, in the order of their `classes`.
        """
        pairs = np.flatnonzero(classes[1:] == classes[:-1])
        random, channels = np.random.default_rng(settings.random_state), []
        for number, channel in enumerate(zip(*samples, strict=True)):
            vectors = np.vstack([features.vectors for features in channel])
            size = (settings.words + number) // len(samples[0])
            size = max(1, min(size, max(len(vectors) // _FEWEST_DESCRIPTORS_PER_WORD, _FEW_WORDS)))
            vectors = vectors[random.permutation(len(vectors))[: size * _DESCRIPTORS_PER_WORD]]
            twins = [(channel[first].vectors, channel[first + 1].vectors) for first in pairs]
            channels.append(_learn_channel(vectors, _axes(vectors, twins), size, settings.prune))
        return cls(channels, settings)

    def __len__(self) -> int:
        return sum(len(channel.codebook) for channel in self.channels)

    @cached_property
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

    def encode(self, canvases: Sequence[NDArray[Any]]) -> list[Occurrences]:
        if not canvases:
            return []
        described = zip(*(describe(canvas, self.settings) for canvas in canvases), strict=True)
        # Upright words are tied to a place, so the same stroke falls on several.
        count = 2 if self.settings.upright else 1
        words, points, first = [], [], 0
        for features, (axes, codebook) in zip(described, self.channels, strict=True):
            # Projected apart, since BLAS could round a canvas's rows by their place in the batch.
            projected = np.concatenate([each.vectors @ axes for each in features])
            nearest = codebook.nearest(projected, count) + first
            ends = np.cumsum([len(each.points) for each in features])
            words.append([own.ravel() for own in np.split(nearest, ends[:-1])])
            points.append([each.points.repeat(nearest.shape[1], axis=0) for each in features])
            first += len(codebook)
        by_canvas = (map(np.concatenate, zip(*parts, strict=True)) for parts in (words, points))
        return list(map(Occurrences, *by_canvas))

    @property
    def _reaches(self) -> dict[str, float]:
        return _descriptor(self.settings).channels(self.settings.upright)


def _descriptor(settings: Settings) -> Any:
    return import_module(f"symbols.descriptors.{settings.descriptor.replace('-', '_')}")


def _axes(vectors: Floats, twins: Sequence[tuple[Floats, Floats]]) -> Floats:
    """Where descriptors differ most, measured by how they differ between drawings of a class.

    This is Fisher's discriminant, with a descriptor's nearest in the other drawing as its like.
    """
    width = vectors.shape[1]
    within = np.zeros((width, width))
    for own, other in twins:
        gaps = own - other[Codebook(other).nearest(own)[:, 0]]
        within += gaps.T @ gaps
    # Without any gaps, these are the principal axes.
    within = within * (width / (within.trace() or 1)) + _SHRINKAGE * np.eye(width)
    centred = vectors - vectors.mean(axis=0)
    return np.ascontiguousarray(eigh(centred.T @ centred, within)[1][:, -_DIMENSIONS:], np.float32)


def _learn_channel(vectors: Floats, axes: Floats, words: int, fewest: int) -> Channel:
    """Cluster, and prune the clusters of under `fewest` descriptors."""
    projected = vectors @ axes
    codebook = Codebook.learn(projected, words)
    sizes = np.bincount(codebook.nearest(projected).ravel(), minlength=len(codebook))
    if sizes.max() < fewest:
        raise InputError(f"No cluster has {fewest} descriptors; lower prune to {sizes.max()}.")
    return Channel(axes, Codebook(codebook.centres[sizes >= fewest]))
