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
from symbols.retrieval.features import Vocabulary, sample_patches, tone
from symbols.retrieval.pages import count_pages, read_page, shrink, stamp_of
from symbols.synthesis.pages import aged_page

T = TypeVar("T")

_LISTED_FILES = 256  # the most for one task
_SAMPLE_PAGES, _SAMPLE_PATCHES = 16, 40_000


class Source(NamedTuple):
    """A page waiting to be indexed."""

    file: str
    number: int
    stamp: str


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
    """Learn from pages spread over the collection, and from one of ours in case they are blank."""
    chosen = sources[:: -(-len(sources) // _SAMPLE_PAGES)]
    task = partial(sample_page, root, max_side, _SAMPLE_PATCHES // len(chosen))
    samples = [sample for page in executor.map(task, chosen) for sample in page]
    shortfall = _SAMPLE_PATCHES // 2 - sum(map(len, samples))
    if shortfall > 0:
        samples.append(sample_patches(tone(aged_page(0).pixels), shortfall))
    return Vocabulary.learn(samples)


def sample_page(root: Path, max_side: int, count: int, source: Source) -> list[NDArray[np.float32]]:
    """Task: patches to learn from, at two levels; none if the page cannot be read."""
    try:
        tones = tone(shrink(read_page(root / source.file, source.number), max_side))
    except FcaError:
        return []
    half = shrink(tones, max(max(tones.shape) // 2, 1))
    return [sample_patches(tones, count * 2 // 3), sample_patches(half, count // 3)]


def in_batches(items: list[T], largest: int) -> list[list[T]]:
    """Small enough that a small collection keeps several workers busy too."""
    size = min(largest, len(items) // 16 + 1)
    return [items[start : start + size] for start in range(0, len(items), size)]
