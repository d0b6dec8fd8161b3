"""Putting the batches of a search together into flat arrays."""

from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate

import numpy as np

from fca.engine.tree import HashIndex, SetTree
from fca.engine.walker import Job
from fca.incidence import Incidence, Indices, Offsets
from fca.kernels.search import CONCEPT, Output
from fca.kernels.tree import link, look_up


def empty_bottom(job: Job) -> Output:
    """The concept of all attributes, which the search misses when no object has them all."""
    missing = np.ones(job.rows.width, bool)
    if len(job.rows):
        missing = np.bincount(job.rows.items, minlength=job.rows.width) < len(job.rows)
    gains = np.flatnonzero(missing).astype(np.int32)
    concept = np.array([(0, min(len(job.rows), 1), len(gains), 0)], CONCEPT)
    return Output(concept, gains, np.empty(0, np.int64))


def assemble(job: Job, batches: list[Output]) -> tuple[SetTree, Indices, Offsets]:
    *firsts, total = accumulate((len(batch.concepts) for batch in batches), initial=0)
    supports, parents = np.empty(total, np.int32), np.empty(total, np.int32)
    gain_starts = np.zeros(total + 1, np.int64)
    edge_starts = np.zeros((total + 1) * job.with_edges, np.int64)
    lineage = np.full(job.rows.width + 3, -1, np.int32)
    for batch, first in zip(batches, firsts, strict=True):
        link(batch.concepts, first, lineage, supports, parents, gain_starts, edge_starts)
    gains = np.concatenate([np.empty(0, np.int32), *(batch.gains for batch in batches)])
    return SetTree(parents, Incidence(gain_starts, gains, job.rows.width)), supports, edge_starts


def resolve(batches: list[Output], index: HashIndex, threads: int) -> Indices:
    """Turn the hashes that name the covers into concept numbers."""
    *firsts, total = accumulate((len(batch.edges) for batch in batches), initial=0)
    lower = np.empty(total, np.int32)

    def resolve_batch(batch: Output, first: int) -> None:
        look_up(batch.edges, index.hashes, index.slots, lower[first:])

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(resolve_batch, batches, firsts))
    return lower
