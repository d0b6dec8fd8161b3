"""Shares one search among threads.

A thread that runs out of work cuts the others' batches short, and one of them gives up half of
what it has left. Sorting the batches by task restores the order of a single walker.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from threading import Condition

import numpy as np

from fca.engine.walker import BATCH_SIZE, Job, Task, Walker
from fca.errors import LimitError
from fca.incidence import Incidence
from fca.kernels.search import Output

_SHORT_BATCH = 256  # enough work to be worth sharing what is left
_WATCH_SECONDS = 0.05


class Team:
    def __init__(self, job: Job, threads: int, limit: int, *, keep: bool) -> None:
        self.found = int(job.bottom_is_empty)
        self.bytes_held = 0
        self._job, self._threads, self._limit, self._keep = job, threads, limit, keep
        self._changed = Condition()
        self._walkers: list[Walker] = []
        self._waiting: list[Task] = []
        self._busy = self._idle = 0
        self._stopped = False
        self._batches: list[tuple[tuple[int, ...], Output]] = []

    def run(self, watch: Callable[[], None]) -> list[Output]:
        """Search, calling `watch` now and then from this thread, which Ctrl-C can interrupt."""
        _compile()
        if len(self._job.rows) >= self._job.min_support:
            with ThreadPoolExecutor(self._threads) as pool:
                try:
                    workers = {pool.submit(self._work) for _ in range(self._threads)}
                    while workers:
                        ended, workers = wait(workers, _WATCH_SECONDS, FIRST_EXCEPTION)
                        for worker in ended:
                            worker.result()
                        watch()
                finally:
                    self._stop()
        batches, self._batches = self._batches, []
        return [batch for _, batch in sorted(batches, key=lambda entry: entry[0])]

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._changed:  # every walker needs this to hand in its batch
            self._allow_all(1)
            yield

    def _work(self) -> None:
        walker = Walker(self._job)
        with self._changed:
            self._walkers.append(walker)
            if len(self._walkers) == 1:
                self._record((), walker)
                self._waiting.append(walker.whole)
        while task := self._next_task():
            walker.take(task)
            finished = False
            while not (finished or self._stopped):
                finished = walker.advance()
                self._record(task.order, walker)
                self._share(walker)
            with self._changed:
                self._busy -= 1
                self._changed.notify_all()

    def _next_task(self) -> Task | None:
        with self._changed:
            self._idle += 1
            while self._busy and not (self._waiting or self._stopped):
                self._allow_all(_SHORT_BATCH)
                self._changed.wait()
            self._idle -= 1
            if self._stopped or not self._waiting:
                return None
            self._busy += 1
            return self._waiting.pop()

    def _share(self, walker: Walker) -> None:
        with self._changed:
            while self._idle > len(self._waiting) and (task := walker.split()):
                self._waiting.append(task)
                self._changed.notify()
            if not self._stopped:
                walker.allow(BATCH_SIZE)

    def _record(self, order: tuple[int, ...], walker: Walker) -> None:
        batch = walker.batch() if self._keep else None
        with self._changed:
            self.found += walker.found
            if batch:
                self._batches.append((order, batch))
                self.bytes_held += sum(part.nbytes for part in batch)
        if self.found - self._job.spare > self._limit:
            raise too_many_concepts(self._limit)

    def _stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._allow_all(1)
            self._changed.notify_all()

    def _allow_all(self, concepts: int) -> None:
        for walker in self._walkers:
            walker.allow(concepts)


def too_many_concepts(limit: int) -> LimitError:
    return LimitError(
        f"There are more than {limit:,} concepts; keep the frequent ones with --min-support, "
        "or raise --max-concepts."
    )


@cache
def _compile() -> None:
    """Compile on the calling thread, since Ctrl-C could not stop a worker that is compiling."""
    Walker(Job(Incidence([0, 1], [0], 1), 1, np.zeros(1, np.int64)))
