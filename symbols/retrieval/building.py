"""Bringing an index up to date with a folder of pages.

Shards are written first and the catalogue last, each under a temporary name. So at any moment
the catalogue names whole shards only, and whatever it does not name can be deleted.
"""

import secrets
import time
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, as_completed
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from fca.errors import FcaError, InputError
from fca.progress import Progress
from symbols.folders import find_images
from symbols.retrieval import shards
from symbols.retrieval.catalogue import FILE_NAME, Catalogue, Page
from symbols.retrieval.features import Vocabulary
from symbols.retrieval.pages import read_page, shrink
from symbols.retrieval.survey import (
    Source,
    has_writing,
    in_batches,
    learn_vocabulary,
    list_pages,
    sample_pages,
)

MAX_SIDE = 2000
_SHARD_PAGES = 32  # the most for one task
_PENDING_SHARDS = 2048  # each task carries the vocabulary, so a scheduler must not hold them all
_LOCK = "lock"
_SHARDS = "pages-*.shard"
_OUR_FILES = (_SHARDS, ".fca-*.tmp")


class Changes(NamedTuple):
    """What an update did, in pages. A changed page is both removed and added."""

    added: int = 0
    removed: int = 0
    kept: int = 0
    skipped: tuple[str, ...] = ()
    """For each page or file that could not be read, the reason."""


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
    wanted, skipped = list_pages(root, files, executor, progress)
    if not wanted:
        raise InputError(f"No page could be read: {skipped[0]}")
    with _locked(folder):
        if (folder / FILE_NAME).exists():
            catalogue = _existing(folder)
            _require_same_collection(catalogue, root, pages, wanted)
            before = len(catalogue.pages)
            catalogue.source = root
            if max_side not in (None, catalogue.max_side):
                catalogue.max_side, catalogue.shards = max_side or MAX_SIDE, {}
            _renew_vocabulary(catalogue, wanted, executor)
        else:
            before, side = 0, max_side or MAX_SIDE
            catalogue = Catalogue(
                folder, root, side, learn_vocabulary(root, wanted, side, executor)
            )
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


def _renew_vocabulary(catalogue: Catalogue, wanted: list[Source], executor: Executor) -> None:
    """Start afresh if only new pages have writing, and count the words again if some are blank."""
    known = _sources(catalogue.pages)
    old, new = sorted(set(wanted).intersection(known)), sorted(set(wanted).difference(known))
    if not new:
        return
    root, side = catalogue.source, catalogue.max_side
    sample = sample_pages(root, new, side, executor)
    if sample.writing and not has_writing(root, old, side, executor):
        catalogue.vocabulary, catalogue.shards = learn_vocabulary(root, wanted, side, executor), {}
    elif sample.grain:
        writing, grain = sample_pages(root, wanted, side, executor)
        if grain:  # or else they are too few to matter
            catalogue.vocabulary = catalogue.vocabulary.counted(writing + grain)


def _sources(pages: list[Page]) -> list[Source]:
    return [Source(page.file, page.number, page.stamp) for page in pages]


def _keep_only(catalogue: Catalogue, wanted: set[Source]) -> set[Source]:
    """Drop the pages that are not wanted or whose shard is damaged, and return those left."""
    kept: set[Source] = set()
    for name, pages in list(catalogue.shards.items()):
        try:
            records = catalogue.shard(name).records()
        except InputError:
            records, pages = [], []
        sources = _sources(pages)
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
    failures: list[str] = []
    done, next_write = 0, 0.0
    progress("Indexing pages", 0, len(sources))
    with closing(_write_shards(catalogue, sources, executor)) as written:
        for name, pages, failed in written:
            failures += failed
            if pages:
                catalogue.shards[name] = pages
            if (now := time.monotonic()) >= next_write:  # at most a twentieth of the time
                catalogue.write()
                next_write = now + 20 * (time.monotonic() - now)
            done += len(pages) + len(failed)
            progress("Indexing pages", done, len(sources))
    return failures


def _write_shards(
    catalogue: Catalogue, sources: list[Source], executor: Executor
) -> Generator[tuple[str, list[Page], list[str]], None, None]:
    """Each new shard's name, pages and failures, as it is finished."""
    task = partial(write_shard, catalogue.source, catalogue.max_side, catalogue.vocabulary)
    batches = in_batches(sources, _SHARD_PAGES)
    for start in range(0, len(batches), _PENDING_SHARDS):
        jobs = {}
        try:
            for batch in batches[start : start + _PENDING_SHARDS]:
                name = _new_name()
                jobs[executor.submit(task, catalogue.folder / name, batch)] = name
            for job in as_completed(jobs):
                yield jobs[job], *job.result()
        finally:
            for job in jobs:
                job.cancel()


def _commit(catalogue: Catalogue) -> None:
    catalogue.write()
    for pattern in _OUR_FILES:
        for path in catalogue.folder.glob(pattern):
            if path.name not in catalogue.shards:
                path.unlink()


def _new_name() -> str:
    return f"pages-{secrets.token_hex(8)}.shard"


def _existing(folder: Path) -> Catalogue:
    try:
        return Catalogue.read(folder)
    except InputError as error:
        if error.__cause__ is None:  # whole, but of another kind or version
            raise
        raise InputError(
            f"{folder / FILE_NAME} is damaged or is not a page index; name a new or empty folder."
        ) from error


def _require_same_collection(
    catalogue: Catalogue, root: Path, pages: Path, wanted: list[Source]
) -> None:
    """Naming another folder, or one file of many, must not empty an index.

    A collection that has moved is welcome. Names alone do not tell: every volume has a 001.jpg.
    """
    known = set(_sources(catalogue.pages))
    is_elsewhere = root != catalogue.source and known.isdisjoint(wanted)
    is_part = not pages.is_dir() and any(source.file != pages.name for source in known)
    if known and (is_elsewhere or is_part):
        raise InputError(
            f"{catalogue.folder} is the index of other pages, in {catalogue.source}; name that "
            f"folder to update it, or another index for {pages}."
        )


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; an index is a folder, so name a new one.")
    is_index = (folder / FILE_NAME).is_file() and any(
        path.match(_SHARDS) or path.name == _LOCK for path in folder.iterdir()
    )
    if folder.exists() and not is_index:
        for path in folder.iterdir():
            if not any(map(path.match, (*_OUR_FILES, _LOCK, ".*"))):
                raise InputError(f"{folder} already holds {path.name}; name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / _LOCK, blocking=False):
            yield
    except Timeout as error:
        raise InputError(f"{folder} is being updated by another run; wait for it.") from error
