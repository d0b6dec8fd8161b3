"""Where tasks run. A task is a plain function of picklable arguments that shares no state."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from threadpoolctl import ThreadpoolController

from fca.threads import thread_count

_libraries = cache(ThreadpoolController)


class _Sealing(Executor):
    """Hands each task over whole: Dask looks into arguments, and its `map` takes no iterators."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._executor.submit(partial(task, *args, **kwargs))


@contextmanager
def running(executor: Executor | None, n_jobs: int) -> Iterator[Executor]:
    """The caller's executor, or else local threads, each with a single-threaded BLAS."""
    with _libraries().limit(limits=1, user_api="blas"):
        if executor is not None:
            yield _Sealing(executor)
            return
        threads = ThreadPoolExecutor(thread_count(n_jobs))
        try:
            yield threads
        finally:
            threads.shutdown(cancel_futures=True)
