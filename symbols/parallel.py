"""Working through many images on several threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

from fca.progress import Progress, silent
from fca.threads import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEWEST_FOR_THREADS = 16


def map_threads(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    n_jobs: int | None,
    progress: Progress = silent,
    stage: str = "",
) -> list[Result]:
    """Apply `function` to each item, in order. The first error stops the rest."""
    threads = thread_count(n_jobs)
    if len(items) < _FEWEST_FOR_THREADS:
        return [function(item) for item in items]
    results = []
    with _libraries_on_one_thread(), ThreadPoolExecutor(threads) as pool:
        for result in pool.map(function, items):
            results.append(result)
            progress(stage, len(results), len(items))
    return results


@contextmanager
def _libraries_on_one_thread() -> Iterator[None]:
    """Their jobs are small, and their idle threads would spin on cores that are busy already."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1, "blas"):
            yield
    finally:
        cv2.setNumThreads(before)
