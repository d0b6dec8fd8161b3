"""Measuring search methods on a folder with `pages/`, `boxes.csv` and `queries.csv`."""

import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from fca.errors import InputError
from fca.files import StrPath
from fca.progress import Progress, silent
from symbols.images import Pixels
from symbols.retrieval.annotations import DEPTH, page_ap, read_occurrences, spotting_ap
from symbols.retrieval.boxes import Hit, Occurrence
from symbols.retrieval.index import PageIndex
from symbols.retrieval.methods import DENSE, checked
from symbols.retrieval.pages import crop, read_page
from symbols.retrieval.patterns import Pattern


class Query(NamedTuple):
    own: Occurrence
    others: list[Occurrence]
    pixels: Pixels


class Outcome(NamedTuple):
    """How one method did on one query."""

    method: str
    label: str
    area: int
    spotting_ap: float
    page_ap: float | None
    seconds: float


class Summary(NamedTuple):
    queries: int
    spotting_map: float
    page_map: float | None
    seconds: float


@dataclass(frozen=True)
class Evaluation:
    outcomes: list[Outcome]
    skipped: Sequence[str] = ()
    """For each page or query that was left out, the reason."""

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(outcome.method for outcome in self.outcomes))

    @property
    def labels(self) -> list[str]:
        return sorted({outcome.label for outcome in self.outcomes})

    def summary(self, method: str = DENSE, label: str | None = None) -> Summary:
        """The means over all queries, or over those of one class."""
        own = [o for o in self.outcomes if o.method == method and label in (None, o.label)]
        by_page = [each.page_ap for each in own if each.page_ap is not None]
        return Summary(
            len(own),
            fmean(each.spotting_ap for each in own),
            fmean(by_page) if by_page else None,
            fmean(each.seconds for each in own),
        )


def evaluate(
    folder: StrPath,
    methods: Iterable[str] = (DENSE,),
    *,
    index: StrPath | None = None,
    n_jobs: int = -1,
    progress: Progress = silent,
) -> Evaluation:
    """Run every query with each method. The index is kept, and reused, if `index` names it."""
    folder, methods = Path(folder), list(dict.fromkeys(map(checked, methods)))
    for name in ("pages", "boxes.csv", "queries.csv"):
        if not (folder / name).exists():
            raise InputError(f"{folder} has no {name}; it needs pages, boxes.csv and queries.csv.")
    with tempfile.TemporaryDirectory(prefix="fca-") as scratch:
        built = PageIndex.build(
            folder / "pages",
            index or scratch,
            keypoints=methods != [DENSE],
            n_jobs=n_jobs,
            progress=progress,
        )
        queries, skipped = read_queries(folder, built)
        outcomes = []
        for method in methods:
            search = partial(built.search, top=DEPTH + 1, method=method, n_jobs=n_jobs)
            for query in queries:
                outcomes.append(measure(method, search, query, built))
                progress("Searching", len(outcomes), len(methods) * len(queries))
    return Evaluation(outcomes, [*built.changes.skipped, *skipped])


def read_queries(folder: Path, index: PageIndex) -> tuple[list[Query], list[str]]:
    """The queries that can be measured, and why any others cannot."""
    pages = {page[:2] for page in index.pages}
    boxes = read_occurrences(folder / "boxes.csv", pages)
    read = lru_cache(1)(read_page)
    queries, skipped = [], []
    for own in read_occurrences(folder / "queries.csv", pages):
        others = [box for box in boxes if box.label == own.label and box != own]
        try:
            pixels = crop(read(folder / "pages" / own.page, own.page_number), *own.rectangle)
            Pattern.of(pixels)
            if not others:
                raise InputError("It has no other occurrence in boxes.csv.")
            queries.append(Query(own, others, pixels))
        except InputError as error:
            skipped.append(f"{own.label} at {own.x},{own.y} on {own.page}: {error}")
    if not queries:
        raise InputError(f"No query can be measured; {skipped[0]}")
    return queries, skipped


def measure(
    method: str, search: Callable[[Pixels], list[Hit]], query: Query, index: PageIndex
) -> Outcome:
    own, others, pixels = query
    start = time.perf_counter()
    hits = search(pixels)
    seconds = time.perf_counter() - start
    by_page = page_ap(hits, own, others, sorted(page[:2] for page in index.pages))
    area = own.width * own.height
    return Outcome(method, own.label, area, spotting_ap(hits, own, others), by_page, seconds)
