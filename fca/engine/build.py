"""From a context to its concepts: plan the search, run it, and put its batches together."""

import sys
from bisect import bisect_left
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import accumulate, count
from typing import NamedTuple

import numpy as np

from fca.concepts import Concepts
from fca.context import Context
from fca.engine import memory
from fca.engine.options import Effort, Support, support_count
from fca.engine.team import Team
from fca.engine.tree import HashIndex, SetTree, random_keys
from fca.engine.walker import Job
from fca.errors import InputError, LimitError
from fca.incidence import Incidence, Indices, Offsets
from fca.kernels.search import CONCEPT, Output
from fca.kernels.tree import link, look_up
from fca.lattice import Lattice

_MOST_STORED = 2**31 - 1  # concepts are numbered in 32 bits
_BYTES_BEFORE_COUNTING = 1 << 28


class Plan(NamedTuple):
    job: Job
    min_support: int
    transposed: bool


def plan(context: Context, min_support: Support) -> Plan:
    """A concept costs about as much as its table has columns, so search the narrower way round.

    Icebergs cannot be transposed: only going down from the top makes supports fall.
    """
    objects, attributes = context.shape
    least = min(support_count(min_support, objects), objects + 1)
    transposed = not least and attributes > objects
    rows = context.columns if transposed else context.rows
    bottom_is_empty = not least and not (rows.sizes == rows.width).any()
    job = Job(rows, max(least, 1), random_keys(rows.width, 0), bottom_is_empty=bottom_is_empty)
    return Plan(job, least, transposed)


def count_concepts(context: Context, min_support: Support, effort: Effort) -> int:
    return _count(plan(context, min_support).job, effort)


def support_for_top(context: Context, concepts: int, n_jobs: int) -> int:
    if concepts < 1:
        raise InputError(f"The number of concepts must be at least 1, not {concepts}.")

    def fits(support: int) -> bool:
        try:
            return count_concepts(context, support, Effort(n_jobs, concepts)) <= concepts
        except LimitError:
            return False

    return bisect_left(range(context.shape[0]), True, key=fits)


def build_concepts(context: Context, min_support: Support, effort: Effort) -> Concepts:
    job, least, transposed = plan(context, min_support)
    tree, supports, _ = _assemble(job, _collect(job, effort))
    return Concepts(context, least, tree, transposed, supports)


def build_lattice(context: Context, min_support: Support, effort: Effort) -> Lattice:
    job, least, transposed = plan(context, min_support)
    # The search names each cover by its hash. Every cover is one of the concepts found, so once
    # those are seen to have distinct hashes, each name is exact. Otherwise draw new keys.
    for seed in count():
        job = job._replace(with_edges=True, keys=random_keys(job.rows.width, seed))
        batches = _collect(job, effort)
        tree, supports, edge_starts = _assemble(job, batches)
        if index := tree.index_with(job.keys):
            break
    covers = Incidence(edge_starts, _resolve(batches, index, effort.threads), len(tree))
    return Lattice(context, least, tree, transposed, supports, covers)


def _count(job: Job, effort: Effort) -> int:
    limit = sys.maxsize if effort.max_concepts is None else effort.max_concepts
    team = Team(job, effort.threads, limit, keep=False)
    team.run(lambda: effort.progress("Counting concepts", team.found, None))
    return team.found


def _collect(job: Job, effort: Effort) -> list[Output]:
    limit = _MOST_STORED if effort.max_concepts is None else min(effort.max_concepts, _MOST_STORED)
    team = Team(job, effort.threads, limit, keep=True)
    total: int | None = None

    def watch() -> None:
        nonlocal total
        held, found = team.bytes_held, team.found
        memory.check_room(held, held)
        if job.with_edges and total is None and held > _BYTES_BEFORE_COUNTING:
            # Counting is several times faster and stores nothing, so it ends an explosion early.
            total = _count(job._replace(with_edges=False), replace(effort, progress=guard))
            memory.check_room(team.bytes_held, held * total // found)
        effort.progress("Finding concepts", team.found, total)

    def guard(*_: object) -> None:
        memory.check_room(team.bytes_held, team.bytes_held)
        effort.progress("Finding concepts", team.found, None)

    batches = team.run(watch)
    if job.bottom_is_empty:
        batches.append(empty_bottom(job))
    return batches


def empty_bottom(job: Job) -> Output:
    """The concept of all attributes, which the search misses when no object has them all."""
    missing = np.ones(job.rows.width, bool)
    if len(job.rows):
        missing = np.bincount(job.rows.items, minlength=job.rows.width) < len(job.rows)
    gains = np.flatnonzero(missing).astype(np.int32)
    concept = np.array([(0, min(len(job.rows), 1), len(gains), 0)], CONCEPT)
    return Output(concept, gains, np.empty(0, np.int64))


def _assemble(job: Job, batches: list[Output]) -> tuple[SetTree, Indices, Offsets]:
    *firsts, total = accumulate((len(batch.concepts) for batch in batches), initial=0)
    supports, parents = np.empty(total, np.int32), np.empty(total, np.int32)
    gain_starts = np.zeros(total + 1, np.int64)
    edge_starts = np.zeros((total + 1) * job.with_edges, np.int64)
    lineage = np.full(job.rows.width + 3, -1, np.int32)
    for batch, first in zip(batches, firsts, strict=True):
        link(batch.concepts, first, lineage, supports, parents, gain_starts, edge_starts)
    gains = np.concatenate([np.empty(0, np.int32), *(batch.gains for batch in batches)])
    return SetTree(parents, Incidence(gain_starts, gains, job.rows.width)), supports, edge_starts


def _resolve(batches: list[Output], index: HashIndex, threads: int) -> Indices:
    """Turn the hashes that name the covers into concept numbers."""
    *firsts, total = accumulate((len(batch.edges) for batch in batches), initial=0)
    lower = np.empty(total, np.int32)

    def resolve(batch: Output, first: int) -> None:
        look_up(batch.edges, index.hashes, index.slots, lower[first:])

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(resolve, batches, firsts))
    return lower
