"""A shard is a file with the records of a few pages. It is never changed once written."""

import mmap
import os
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from fca.errors import InputError
from fca.files import replacing
from symbols.images import Pixels
from symbols.retrieval.features import Vocabulary, chroma, tone
from symbols.retrieval.kernels.blocks import pack
from symbols.retrieval.kernels.records import LEVELS, TILE, planes, record_size


class Shard(NamedTuple):
    path: str
    pages: NDArray[np.int64]
    """Each record's start, and its page's working height and width."""
    size: int

    @classmethod
    def of(cls, path: Path, shapes: list[tuple[int, int]]) -> Self:
        starts = [0, *accumulate(record_size(height, width, LEVELS) for height, width in shapes)]
        return cls(str(path), np.column_stack([starts[:-1], shapes]), starts[-1])

    def mapped(self) -> NDArray[np.uint8]:
        """The file's bytes. Dropping them unmaps it, which keeps the memory of a search bounded."""
        try:
            with Path(self.path).open("rb") as stream:
                # Copy-on-write, because numba compiles each kernel again for read-only arrays.
                data = mmap.mmap(stream.fileno(), self.size, access=mmap.ACCESS_COPY)
        except (FileNotFoundError, ValueError) as error:
            raise InputError(
                f"{self.path} is missing or cut short; index the pages again to mend it."
            ) from error
        return np.frombuffer(data, np.uint8)

    def records(self) -> list[NDArray[np.uint8]]:
        return np.split(self.mapped(), self.pages[1:, 0])


def locate(
    shards: Sequence[Shard], pages: NDArray[np.int64]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The shard of each page, and its place there."""
    starts = np.cumsum([0, *(len(shard.pages) for shard in shards)])
    owners = np.searchsorted(starts, pages, "right") - 1
    return owners, pages - starts[owners]


def encode(rgb: Pixels, vocabulary: Vocabulary) -> NDArray[np.uint8]:
    """The record of a page that is at its working size."""
    height, width = rgb.shape[:2]
    record = np.empty(record_size(height, width, LEVELS), np.uint8)
    for level in range(LEVELS):
        words, blocks, colours = planes(record, np.array([0, height, width]), level)
        below, right = TILE * len(colours) - len(rgb), TILE * colours.shape[1] - rgb.shape[1]
        rgb = np.asarray(cv2.copyMakeBorder(rgb, 0, below, 0, right, cv2.BORDER_REPLICATE))
        tones = tone(rgb)
        words[:] = vocabulary.words(tones)
        pack(tones, blocks)
        rgb = halve(rgb)
        colours[:] = chroma(halve(halve(rgb)))
    return record


def halve(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))


def write(path: str, records: Iterable[NDArray[np.uint8]]) -> None:
    with replacing(path) as stream:
        stream.writelines(record.data for record in records)
        stream.flush()
        os.fsync(stream.fileno())  # the catalogue must never name a shard that a power cut loses
