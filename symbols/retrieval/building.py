"""Bringing an index up to date with a folder of pages.

Shards are written first and the catalogue last, each under a temporary name. So at any moment
the catalogue names whole shards only, and whatever it does not name can be deleted.
"""

import secrets
import time
from collections.abc import Iterator
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from fca.errors import FcaError, InputError
from fca.extras import MissingExtraError
from fca.progress import Progress
from symbols.folders import find_images
from symbols.retrieval import shards
from symbols.retrieval.catalogue import FILE_NAME, Catalogue, Page
from symbols.retrieval.features import Vocabulary, sample_patches, tone
from symbols.retrieval.pages import count_pages, read_page, shrink
from symbols.synthesis.pages import aged_page

MAX_SIDE = 2000
_SHARD_PAGES = 32
_SAMPLE_PAGES, _SAMPLE_PATCHES = 16, 40_000
_LOCK = "lock"
_OUR_FILES = ("pages-*.shard", ".fca-*.tmp")


class Changes(NamedTuple):
    """What an update did, in pages. A changed page is both removed and added."""

    added: int = 0
    removed: int = 0
    kept: int = 0
    skipped: tuple[str, ...] = ()
    """For each page or file that could not be read, the reason."""


class Source(NamedTuple):
    """A page waiting to be indexed."""

    file: str
    number: int
    stamp: str


def update(
    pages: Path, folder: Path, max_side: int | None, executor: Executor, progress: Progress
) -> Changes:
    if max_side is not None and max_side < 64:
        raise InputError(f"The longest side must be at least 64 pixels, not {max_side}.")
    if not pages.exists():
        raise InputError(f"{pages} does not exist; name a folder of pages.")
    base = pages if pages.is_dir() else pages.parent
    files = [path.relative_to(base).as_posix() for path in find_images(pages, also=(".pdf",))]
    root, folder = base.resolve(), folder.resolve()
    wanted, skipped = _list_pages(root, files, executor, progress)
    if not wanted:
        raise InputError(f"No page could be read: {skipped[0]}")
    with _locked(folder):
        if (folder / FILE_NAME).exists():
            catalogue = Catalogue.read(folder)
            _require_same_collection(catalogue, root, files)
        else:
            side = max_side or MAX_SIDE
            catalogue = Catalogue(folder, root, side, _learn(root, wanted, side, executor))
        catalogue.source = root
        before = len(catalogue.pages)
        if max_side not in (None, catalogue.max_side):
            catalogue.max_side, catalogue.shards = max_side or MAX_SIDE, {}
        kept = _keep_only(catalogue, set(wanted))
        _commit(catalogue)
        fresh = [source for source in wanted if source not in kept]
        failures = _add(catalogue, fresh, executor, progress)
        # Shards finish in any order, but ties between hits must always fall the same way.
        catalogue.shards = dict(sorted(catalogue.shards.items(), key=lambda shard: shard[1][0]))
        _commit(catalogue)
        if not catalogue.shards:
            (folder / FILE_NAME).unlink()  # its vocabulary may have seen no page
            raise InputError(f"No page could be read: {failures[0]}")
    added = len(fresh) - len(failures)
    return Changes(added, before - len(kept), len(kept), tuple(sorted(skipped + failures)))


def list_file(root: Path, file: str) -> list[Source] | str:
    """Task: the pages of a file, or why it cannot be read."""
    try:
        count, status = count_pages(root / file), (root / file).stat()
    except MissingExtraError:
        raise
    except (FcaError, OSError) as error:
        return str(error)
    return [Source(file, n + 1, f"{status.st_size}:{status.st_mtime_ns}") for n in range(count)]


def sample_page(root: Path, max_side: int, count: int, source: Source) -> list[NDArray[np.float32]]:
    """Task: patches to learn from, at two levels; none if the page cannot be read."""
    try:
        tones = tone(shrink(read_page(root / source.file, source.number), max_side))
    except FcaError:
        return []
    half = shrink(tones, max(max(tones.shape) // 2, 1))
    return [sample_patches(tones, count * 2 // 3), sample_patches(half, count // 3)]


def write_shard(
    root: Path, max_side: int, vocabulary: Vocabulary, path: Path, sources: list[Source]
) -> tuple[list[Page], list[str]]:
    """Task: write a shard. Returns its pages, and why any others could not be read."""
    pages, failures = [], []

    def records() -> Iterator[NDArray[np.uint8]]:
        for file, number, stamp in sources:
            try:
                rgb = read_page(root / file, number)
            except FcaError as error:
                failures.append(f"Page {number} of {error}" if number > 1 else str(error))
                continue
            height, width = rgb.shape[:2]
            rgb = shrink(rgb, max_side)
            pages.append(Page(file, number, height, width, len(rgb), rgb.shape[1], stamp))
            yield shards.encode(rgb, vocabulary)

    shards.write(str(path), records())
    return pages, failures


def _list_pages(
    root: Path, files: list[str], executor: Executor, progress: Progress
) -> tuple[list[Source], list[str]]:
    sources: list[Source] = []
    skipped: list[str] = []
    for done, listed in enumerate(executor.map(partial(list_file, root), files), 1):
        if isinstance(listed, str):
            skipped.append(listed)
        else:
            sources += listed
        progress("Listing pages", done, len(files))
    return sources, skipped


def _learn(root: Path, sources: list[Source], max_side: int, executor: Executor) -> Vocabulary:
    """Learn from pages spread over the collection, and from one of ours in case they are blank."""
    chosen = sources[:: -(-len(sources) // _SAMPLE_PAGES)]
    task = partial(sample_page, root, max_side, _SAMPLE_PATCHES // len(chosen))
    samples = [sample for page in executor.map(task, chosen) for sample in page]
    shortfall = _SAMPLE_PATCHES // 2 - sum(map(len, samples))
    if shortfall > 0:
        samples.append(sample_patches(tone(aged_page(0).pixels), shortfall))
    return Vocabulary.learn(samples)


def _keep_only(catalogue: Catalogue, wanted: set[Source]) -> set[Source]:
    """Drop the pages that are not wanted or whose shard is damaged, and return those left."""
    kept: set[Source] = set()
    for name, pages in list(catalogue.shards.items()):
        try:
            records = catalogue.shard(name).records()
        except InputError:
            records, pages = [], []
        sources = [Source(page.file, page.number, page.stamp) for page in pages]
        staying = [i for i, source in enumerate(sources) if source in wanted]
        kept.update(sources[i] for i in staying)
        if staying and len(staying) == len(pages):
            continue
        del catalogue.shards[name]
        if staying:
            name = _new_name()
            shards.write(str(catalogue.folder / name), (records[i] for i in staying))
            catalogue.shards[name] = [pages[i] for i in staying]
    return kept


def _add(
    catalogue: Catalogue, sources: list[Source], executor: Executor, progress: Progress
) -> list[str]:
    size = min(_SHARD_PAGES, len(sources) // 16 + 1)
    task = partial(write_shard, catalogue.source, catalogue.max_side, catalogue.vocabulary)
    jobs = {}
    for start in range(0, len(sources), size):
        name = _new_name()
        jobs[executor.submit(task, catalogue.folder / name, sources[start : start + size])] = name
    failures: list[str] = []
    done, next_write = 0, 0.0
    progress("Indexing pages", 0, len(sources))
    try:
        for job in as_completed(jobs):
            pages, failed = job.result()
            failures += failed
            if pages:
                catalogue.shards[jobs[job]] = pages
            if (now := time.monotonic()) >= next_write:  # at most a twentieth of the time
                catalogue.write()
                next_write = now + 20 * (time.monotonic() - now)
            done += len(pages) + len(failed)
            progress("Indexing pages", done, len(sources))
    finally:
        for job in jobs:
            job.cancel()
    return failures


def _commit(catalogue: Catalogue) -> None:
    catalogue.write()
    for pattern in _OUR_FILES:
        for path in catalogue.folder.glob(pattern):
            if path.name not in catalogue.shards:
                path.unlink()


def _new_name() -> str:
    return f"pages-{secrets.token_hex(8)}.shard"


def _require_same_collection(catalogue: Catalogue, root: Path, files: list[str]) -> None:
    """A mistyped folder must not empty an index; a collection that has moved is welcome."""
    known = {page.file for page in catalogue.pages}
    if root != catalogue.source and known and known.isdisjoint(files):
        raise InputError(
            f"{catalogue.folder} is the index of {catalogue.source}; name another index for {root}."
        )


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; an index is a folder, so name a new one.")
    if folder.exists() and not (folder / FILE_NAME).exists():
        for path in folder.iterdir():
            if not any(map(path.match, (*_OUR_FILES, _LOCK, ".*"))):
                raise InputError(f"{folder} already holds {path.name}; name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / _LOCK, blocking=False):
            yield
    except Timeout as error:
        raise InputError(f"{folder} is being updated by another run; wait for it.") from error
