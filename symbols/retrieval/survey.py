"""A first look at a collection: listing its pages, and learning a vocabulary from a few."""

from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fca.errors import FcaError
from fca.extras import MissingExtraError
from fca.progress import Progress
from symbols.retrieval.features import Vocabulary, is_blank, sample_patches, tone
from symbols.retrieval.pages import count_pages, read_page, shrink, stamp_of
from symbols.synthesis.pages import aged_page

T = TypeVar("T")

_LISTED_FILES = 256  # the most for one task
_SAMPLE_PAGES, _SAMPLE_PATCHES = 16, 40_000
_STRETCH = 8


class Source(NamedTuple):
    """A page waiting to be indexed."""

    file: str
    number: int
    stamp: str


class Sample(NamedTuple):
    """Patches from written pages, and from blank ones."""

    writing: list[NDArray[np.float32]]
    grain: list[NDArray[np.float32]]


def list_pages(
    root: Path, files: list[str], executor: Executor, progress: Progress
) -> tuple[list[Source], list[str]]:
    sources: list[Source] = []
    skipped: list[str] = []
    batches, done = in_batches(files, _LISTED_FILES), 0
    results = executor.map(partial(list_files, root), batches)
    for batch, (listed, failed) in zip(batches, results, strict=True):
        sources += listed
        skipped += failed
        done += len(batch)
        progress("Listing pages", done, len(files))
    return sources, skipped


def list_files(root: Path, files: list[str]) -> tuple[list[Source], list[str]]:
    """Task: the pages of some files, and why any of the files cannot be read."""
    sources, failures = [], []
    for file in files:
        try:
            count, stamp = count_pages(root / file), stamp_of(root / file)
        except MissingExtraError:
            raise
        except (FcaError, OSError) as error:
            failures.append(str(error))
        else:
            sources += [Source(file, n + 1, stamp) for n in range(count)]
    return sources, failures


def learn_vocabulary(
    root: Path, sources: list[Source], max_side: int, executor: Executor
) -> Vocabulary:
    """Learn from the written pages, and from one of ours if they hold too little."""
    writing, grain = sample_pages(root, sources, max_side, executor)
    shortfall = _SAMPLE_PATCHES // 2 - sum(map(len, writing))
    if shortfall > 0:
        writing.append(sample_patches(tone(aged_page(0).pixels), shortfall))
    return Vocabulary.learn(writing).counted(writing + grain)


def sample_pages(root: Path, sources: list[Source], max_side: int, executor: Executor) -> Sample:
    """Patches from pages spread over the collection."""

    def sampled(stretches: list[list[Source]]) -> list[Sample]:
        task = partial(sample_stretch, root, max_side, _SAMPLE_PATCHES // len(stretches))
        return list(executor.map(task, stretches))

    stretches = _stretches(sources)
    samples = sampled(stretches)
    grain = [patches for sample in samples for patches in sample.grain]
    written = [each for each, sample in zip(stretches, samples, strict=True) if sample.writing]
    if 0 < len(written) < len(stretches):  # these make up for the blank ones
        samples = sampled(written)
    return Sample([patches for sample in samples for patches in sample.writing], grain)


def has_writing(root: Path, sources: list[Source], max_side: int, executor: Executor) -> bool:
    """Whether `sample_pages` would find any. One page usually tells, so they go in turn."""
    task = partial(sample_stretch, root, max_side, 0)
    return any(executor.submit(task, each).result().writing for each in _stretches(sources))


def sample_stretch(root: Path, max_side: int, count: int, sources: list[Source]) -> Sample:
    """Task: patches at two levels, from the first written page and any blank one beside it."""
    sample = Sample([], [])
    for read, (file, number, _) in enumerate(sources):
        if sample.writing and read >= 2:  # a recto and its verso
            break
        try:
            tones = tone(shrink(read_page(root / file, number), max_side))
        except FcaError:
            continue
        patches = sample.grain if is_blank(tones) else sample.writing
        if not patches:
            half = shrink(tones, max(max(tones.shape) // 2, 1))
            patches += sample_patches(tones, count * 2 // 3), sample_patches(half, count // 3)
    return sample


def _stretches(sources: list[Source]) -> list[list[Source]]:
    """Short runs of pages, spread over the collection."""
    step = -(-len(sources) // _SAMPLE_PAGES) or 1
    return [sources[i : i + min(step, _STRETCH)] for i in range(0, len(sources), step)]


def in_batches(items: list[T], largest: int) -> list[list[T]]:
    """Small enough that a small collection keeps several workers busy too."""
    size = min(largest, len(items) // 16 + 1)
    return [items[start : start + size] for start in range(0, len(items), size)]
