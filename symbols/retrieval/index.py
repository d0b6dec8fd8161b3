"""The public face of an index of pages."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from fca.errors import InputError
from fca.files import StrPath
from fca.progress import Progress, silent
from fca.threads import thread_count
from symbols.images import Source
from symbols.retrieval import building, methods
from symbols.retrieval.boxes import Hit
from symbols.retrieval.catalogue import Catalogue
from symbols.retrieval.keypoints.encoders import detector
from symbols.retrieval.keypoints.index import KeypointIndex
from symbols.retrieval.pages import read_query, shrink
from symbols.retrieval.patterns import Pattern
from symbols.retrieval.places import Places, distinct
from symbols.retrieval.searching import Search
from symbols.retrieval.tasks import running

MAX_HITS = 5000
_SIZES = 0.6, 1.68
_SIZE_LIMITS = 1 / 32, 32


class PageIndex:
    """A searchable collection of pages. Make one with `build`, or `open` a stored one."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._shards = [catalogue.shard(name) for name in catalogue.shards]
        self.pages = catalogue.pages
        self.source = catalogue.source
        """The folder that the pages were in."""
        self.changes = building.Changes(kept=len(self.pages))
        """What `build` did."""
        own = np.array([(page.width, page.height) for page in self.pages]).reshape(-1, 2)
        working = [(page.working_width, page.working_height) for page in self.pages]
        self._sizes, self._reductions = own, own / np.reshape(working, (-1, 2))

    @classmethod
    def build(
        cls,
        pages: StrPath,
        path: StrPath,
        *,
        max_side: int | None = None,
        keypoints: bool = False,
        n_jobs: int = -1,
        executor: Executor | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Index the images, TIFFs and PDFs in and below `pages`, into the folder `path`.

        If `path` is already their index, only new, changed and removed pages are dealt with.
        Pages are shrunk to at most `max_side` pixels: 2,000, or what the index used before.
        `keypoints` also prepares the methods other than "dense". An `executor` runs the tasks
        in place of `n_jobs` local threads, except for those of the keypoints.
        """
        if keypoints:
            detector()
        with running(executor, n_jobs) as tasks:
            changes = building.update(Path(pages), Path(path), max_side, tasks, progress)
        index = cls.open(path)
        if keypoints:
            with running(None, n_jobs) as tasks:  # each task would carry 70 MB of encoders
                index._keypoints = KeypointIndex.build(index._catalogue, tasks, progress)
        index.changes = changes
        return index

    @classmethod
    def open(cls, path: StrPath) -> Self:
        return cls(Catalogue.read(Path(path)))

    def __len__(self) -> int:
        return len(self.pages)

    @property
    def size(self) -> int:
        """The bytes that the index takes on disk."""
        return sum(path.stat().st_size for path in self._catalogue.folder.iterdir())

    def search(
        self,
        image: Source | Sequence[Source],
        top: int = 50,
        *,
        threshold: float | None = None,
        sizes: tuple[float, float] | None = None,
        method: str = methods.DENSE,
        n_jobs: int = -1,
        executor: Executor | None = None,
    ) -> list[Hit]:
        """The `top` occurrences of a crop, or of any of a list of crops, best first.

        A crop is a path, a Pillow image, or an RGB or grey array. Hits that score under
        `threshold` are left out. `sizes` bounds the size of an occurrence, in its page's own
        pixels, as a multiple of the crop's. With an `executor`, `n_jobs` says how many tasks it can
        run at a time.
        """
        method = methods.checked(method)
        if not 1 <= top <= MAX_HITS:
            raise InputError(f"The number of hits must be from 1 to {MAX_HITS:,}, not {top:,}.")
        if threshold is not None and not threshold <= 1:
            raise InputError(f"Scores reach only 1; give a threshold like 0.5, not {threshold:g}.")
        if sizes and not _SIZE_LIMITS[0] <= sizes[0] <= sizes[1] <= _SIZE_LIMITS[1]:
            raise InputError("The sizes must lie between 1/32 and 32, with the smaller first.")
        crops = image if isinstance(image, list | tuple) else [image]
        if not crops:
            raise InputError("There is nothing to search for; give at least one crop.")
        patterns = [
            Pattern.of(read_query(crop), f"Query {n}" if len(crops) > 1 else "The query")  # type: ignore[arg-type]
            for n, crop in enumerate(crops, 1)
        ]
        if not self.pages:
            return []
        with running(executor, n_jobs) as tasks:
            if method == methods.DENSE:
                workers = max(n_jobs or 1, thread_count(n_jobs))
                search = Search(self._shards, self._catalogue.vocabulary, tasks, workers)
                found = [search.run(each, self._working_scales(sizes), top) for each in patterns]
            else:
                reduction = np.median(self._reductions)
                shrunk = [shrink(p.pixels, max(p.width, p.height) / reduction) for p in patterns]
                found = [self._keypoints.search(crop, method) for crop in shrunk]
        places = np.concatenate(found)
        hits = self._hits(places[distinct(places)])
        return [hit for hit in hits if threshold is None or hit.score >= threshold][:top]

    @cached_property
    def _keypoints(self) -> KeypointIndex:
        return KeypointIndex.open(self._catalogue)

    def _working_scales(self, sizes: tuple[float, float] | None) -> tuple[float, float]:
        """The range to scan, since a crop may come from any page and pages shrink unequally."""
        low, high = sizes or _SIZES
        own, reductions = self._sizes.max(axis=1), self._reductions.min(axis=1)
        low, high = low / reductions.max(), high / reductions.min()
        if not sizes and own.max() > 2 * own.min():
            # Scans of mixed resolutions: a motif may also keep its share of the page.
            working = own / reductions
            low = max(min(low, working.min() / own.max()), low / 3)
            high = min(max(high, working.max() / own.min()), high * 2)
        return low, high

    def _hits(self, places: Places) -> list[Hit]:
        pairs = ("x", "y"), ("width", "height")
        centres, sizes = (np.column_stack([places[a], places[b]]) for a, b in pairs)
        reductions, limits = self._reductions[places["page"]], self._sizes[places["page"]]
        starts = ((centres - sizes / 2) * reductions).round().clip(0, limits - 1)
        ends = ((centres + sizes / 2) * reductions).round().clip(starts + 1, limits)
        boxes = np.hstack([starts, ends - starts]).astype(int).tolist()
        pages = (self.pages[i] for i in places["page"])
        return [
            Hit(page.file, page.number, x, y, width, height, round(score, 4))
            for page, (x, y, width, height), score in zip(
                pages, boxes, places["score"].tolist(), strict=True
            )
        ]
