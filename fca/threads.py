"""How many threads `n_jobs` stands for."""

import os

from fca.errors import InputError

_MOST_THREADS_PER_CORE = 8


def thread_count(n_jobs: int | None) -> int:
    """As in scikit-learn, -1 is every core, -2 all but one, and `None` one."""
    jobs, cores = 1 if n_jobs is None else n_jobs, _cores()
    if not jobs:
        raise InputError("The number of jobs cannot be 0; use 1 or more, or -1 for all cores.")
    return min(jobs, _MOST_THREADS_PER_CORE * cores) if jobs > 0 else max(cores + 1 + jobs, 1)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
