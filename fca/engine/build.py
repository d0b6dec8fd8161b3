"""From a context to its concepts: run the search, and put its batches together."""

import time
from bisect import bisect_left
from concurrent.futures import Executor

import numpy as np

from fca.concepts import Concepts
from fca.context import Context
from fca.engine import memory
from fca.engine.batches import assemble, empty_bottom, resolve
from fca.engine.cluster import count_on
from fca.engine.options import MAX_CONCEPTS, Effort, Support
from fca.engine.plan import plan
from fca.engine.team import Team, too_many_concepts
from fca.engine.tree import SEEDS, SetTree, random_keys
from fca.engine.walker import Job
from fca.errors import InputError, LimitError
from fca.incidence import Incidence, Indices
from fca.kernels.search import Output
from fca.lattice import Lattice
from fca.progress import Progress

_MOST_STORED = 2**31 - 1  # concepts are numbered in 32 bits
_BYTES_BEFORE_COUNTING = 1 << 28
_SECONDS_BEFORE_COUNTING = 2


def count_concepts(
    context: Context, min_support: Support, effort: Effort, executor: Executor | None = None
) -> int:
    chosen = plan(context, min_support)
    if chosen.finds_too_many:
        # Only concepts that are held can be sifted, and only a limit keeps those in bounds.
        if executor is None and effort.limit <= MAX_CONCEPTS:
            return len(build_concepts(context, min_support, effort))
        chosen = plan(context, min_support, may_transpose=False)
    job = chosen.job
    return _count(job, effort) if executor is None else count_on(executor, job, effort)


def support_for_top(context: Context, concepts: int, n_jobs: int, progress: Progress) -> int:
    if concepts < 1:
        raise InputError(f"The number of concepts must be at least 1, not {concepts}.")

    def fits(support: int) -> bool:
        try:
            return count_concepts(context, support, Effort(n_jobs, concepts, progress)) <= concepts
        except LimitError:
            return False

    return bisect_left(range(context.shape[0]), True, key=fits)


def build_concepts(context: Context, min_support: Support, effort: Effort) -> Concepts:
    job, least, transposed = chosen = plan(context, min_support)
    tree, supports, _ = assemble(job, _collect(job, effort))
    if chosen.finds_too_many:
        kept = _frequent(tree, least, effort)
        tree, supports = tree.restricted(kept), supports[kept]
    return Concepts(context, least, tree, transposed, supports)


def build_lattice(context: Context, min_support: Support, effort: Effort) -> Lattice:
    job, least, transposed = chosen = plan(context, min_support)
    # The search names each cover by its hash. Every cover is one of the concepts found, so once
    # those are seen to have distinct hashes, each name is exact. Otherwise draw new keys.
    for seed in SEEDS:
        job = job._replace(with_edges=True, keys=random_keys(job.rows.width, seed))
        batches = _collect(job, effort)
        tree, supports, edge_starts = assemble(job, batches)
        if index := tree.index_with(job.keys):
            covers = Incidence(edge_starts, resolve(batches, index, effort.threads), len(tree))
            if chosen.finds_too_many:
                kept = _frequent(tree, least, effort)
                tree, supports, covers = tree.restricted(kept), supports[kept], covers.take(kept)
                # These covers have more objects, so all of them are kept too.
                covers = Incidence(covers.starts, kept.searchsorted(covers.items), len(kept))
            return Lattice(context, least, tree, transposed, supports, covers)
    raise AssertionError("the search found a concept twice")


def _frequent(extents: SetTree, least: int, effort: Effort) -> Indices:
    nodes = np.flatnonzero(extents.sizes >= least).astype(np.int32)
    if len(nodes) > effort.limit:
        raise too_many_concepts(effort.limit)
    return nodes


def _count(job: Job, effort: Effort) -> int:
    team = Team(job, effort.threads, effort.limit, keep=False)
    team.run(lambda: effort.progress("Counting concepts", team.found, None))
    return team.found


def _collect(job: Job, effort: Effort) -> list[Output]:
    team = Team(job, effort.threads, min(effort.limit, _MOST_STORED), keep=True)
    total: int | None = None
    deadline = time.monotonic() + _SECONDS_BEFORE_COUNTING

    def watch() -> None:
        nonlocal total
        memory.check_room(team.bytes_held, team.bytes_held)
        large = team.bytes_held > _BYTES_BEFORE_COUNTING or time.monotonic() > deadline
        if large and job.with_edges and total is None:
            # Counting is several times faster and stores nothing, so it ends an explosion early.
            with team.paused():
                total = _count(job._replace(with_edges=False), effort)
                memory.check_room(team.bytes_held, team.bytes_held * total // max(team.found, 1))
        effort.progress("Finding concepts", team.found, total)

    batches = team.run(watch)
    if job.bottom_is_empty:
        batches.append(empty_bottom(job))
    return batches
