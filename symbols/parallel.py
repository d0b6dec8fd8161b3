"""Working through many images on several threads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
_BATCHES_PER_THREAD = 4  # at least, so that the threads finish together


def map_threads(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    n_jobs: int | None,
    progress: Progress = silent,
    stage: str = "",
) -> list[Result]:
    """Apply `function` to each item, in order. The first error stops the rest."""
    return map_batches(lambda batch: map(function, batch), items, n_jobs, progress, stage, 1)


def map_batches(
    function: Callable[[Sequence[Item]], Iterable[Result]],
    items: Sequence[Item],
    n_jobs: int | None,
    progress: Progress = silent,
    stage: str = "",
    most: int = 16,
) -> list[Result]:
    """Like `map_threads`, for a function that takes up to `most` items through each step together.

    That keeps a step's code and tables in the processor's caches, and makes fewer short calls, at
    each of which the threads would wait for Python's lock.
    """
    threads = thread_count(n_jobs)
    results = []
    if len(items) < _FEWEST_FOR_THREADS:
        for result in function(items):
            results.append(result)
            progress(stage, len(results), len(items))
        return results
    size = min(most, -(-len(items) // (_BATCHES_PER_THREAD * threads)))
    batches = (items[start : start + size] for start in range(0, len(items), size))
    with _libraries_on_one_thread(), ThreadPoolExecutor(threads) as pool:
        for done in pool.map(lambda batch: list(function(batch)), batches):
            results += done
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
