"""Cutting a long loop into kernel calls short enough for Ctrl-C and progress bars."""

from collections.abc import Iterator
from time import perf_counter

from fca.progress import Progress

_SECONDS = 0.02


def pieces(total: int, stage: str, progress: Progress, most: int = 4096) -> Iterator[slice]:
    """Consecutive parts of `range(total)`, each sized by how long the last one took."""
    start, size = 0, 1
    while start < total:
        began, stop = perf_counter(), min(start + size, total)
        yield slice(start, stop)
        progress(stage, stop, total)
        quick = perf_counter() - began < _SECONDS
        start, size = stop, min(2 * size, most) if quick else max(size // 2, 1)
