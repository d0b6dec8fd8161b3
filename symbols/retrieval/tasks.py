"""Where tasks run. A task is a plain function of picklable arguments that shares no state."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

from fca.engine.options import Effort

_libraries = cache(ThreadpoolController)


@contextmanager
def running(executor: Executor | None, n_jobs: int) -> Iterator[Executor]:
    """The caller's executor, or else local threads, each with a single-threaded BLAS."""
    with _libraries().limit(limits=1, user_api="blas"):
        if executor is not None:
            yield executor
            return
        threads = ThreadPoolExecutor(Effort(n_jobs).threads)
        try:
            yield threads
        finally:
            threads.shutdown(cancel_futures=True)
