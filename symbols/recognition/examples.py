"""The training images as glyphs. A model keeps them, to show them and to learn further classes."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fca.errors import InputError
from fca.progress import Progress
from symbols.glyphs import SIDE
from symbols.images import Source
from symbols.parallel import map_batches
from symbols.recognition.copies import Canvas, changed
from symbols.recognition.reading import read_glyphs
from symbols.recognition.settings import Settings


@dataclass(frozen=True)
class Examples:
    glyphs: Sequence[bytes]
    """Each canvas, compressed."""
    labels: NDArray[Any]

    @classmethod
    def read(
        cls,
        images: Sequence[Source],
        labels: ArrayLike,
        upright: bool,
        n_jobs: int | None,
        progress: Progress,
    ) -> Self:
        labels = np.asarray(labels)
        if labels.shape != (len(images),):
            raise InputError(f"Give one label per image: {len(images)}, not {labels.size}.")
        if not images:
            raise InputError("There are no images to train on.")

        def read(positions: Sequence[int]) -> Iterator[dict[bool, bytes]]:
            for ways in read_glyphs(images, positions, upright):
                likeliest: dict[bool, bytes] = {}
                for glyph in ways:
                    likeliest.setdefault(glyph.is_light, _compressed(glyph.canvas))
                yield likeliest

        readings = map_batches(read, range(len(images)), n_jobs, progress, "Reading")
        # Where either tone could be the ink, it is the one that the clear images have. If none
        # is clear, it is the likelier one in most.
        clear = [reading for reading in readings if len(reading) == 1] or readings
        usual = sum(next(iter(reading)) for reading in clear) > len(clear) / 2
        return cls([reading.get(usual) or reading[not usual] for reading in readings], labels)

    @classmethod
    def of(cls, canvases: Sequence[Canvas], labels: NDArray[Any]) -> Self:
        return cls(list(map(_compressed, canvases)), labels)

    def take(self, kept: NDArray[np.bool_]) -> Self:
        return type(self)(list(compress(self.glyphs, kept)), self.labels[kept])

    def __add__(self, other: "Examples") -> "Examples":
        if len({isinstance(each.labels.tolist()[0], str) for each in (self, other)}) > 1:
            known = self.labels.tolist()[0]
            raise InputError(f"New labels must be of the same type as the model's {known!r}.")
        return Examples([*self.glyphs, *other.glyphs], np.append(self.labels, other.labels))

    @cached_property
    def classes(self) -> NDArray[Any]:
        return np.unique(self.labels)

    @cached_property
    def class_numbers(self) -> NDArray[np.intp]:
        return np.searchsorted(self.classes, self.labels)

    def canvas(self, image: int) -> Canvas:
        return np.frombuffer(zlib.decompress(self.glyphs[image]), np.uint8).reshape(SIDE, SIDE)

    def drawings(self, augment: int) -> NDArray[np.intp]:
        """The image and the copy's number of each *drawing*: first the images, then copies."""
        counts = np.maximum(1, -(-augment // np.bincount(self.class_numbers)))[self.class_numbers]
        return np.argwhere(np.arange(counts.max())[:, None] < counts)[:, ::-1]

    def draw(self, image: int, copy: int, settings: Settings) -> Canvas:
        """Copies are made again whenever they are needed, so they take no memory."""
        if not copy:
            return self.canvas(image)
        random = np.random.default_rng([settings.random_state, image, copy])
        return changed(self.canvas(image), copy, settings.upright, random)


def _compressed(canvas: Canvas) -> bytes:
    return zlib.compress(canvas.data, 3)
