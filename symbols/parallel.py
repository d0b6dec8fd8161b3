"""Working through many images on several threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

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
    if len(items) < _FEWEST_FOR_THREADS:
        return [function(item) for item in items]
    results = []
    # Each thread's matrix products are small, and the other cores are busy already.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(thread_count(n_jobs)) as pool:
        for result in pool.map(function, items):
            results.append(result)
            progress(stage, len(results), len(items))
    return results
