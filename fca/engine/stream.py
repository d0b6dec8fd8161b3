"""Concepts in batches, of which only one is in memory at a time."""

import time
from collections.abc import Iterator

import numpy as np

from fca.concepts import Concepts
from fca.context import Context
from fca.engine.batches import assemble, empty_bottom
from fca.engine.options import Support
from fca.engine.plan import plan
from fca.engine.walker import BATCH_SIZE, Job, Walker
from fca.incidence import Indices
from fca.kernels.search import CONCEPT, Output

_BATCH_SECONDS = 0.1  # Ctrl-C waits for the batch


def stream(context: Context, min_support: Support) -> Iterator[tuple[Concepts, Indices]]:
    """Yield part of the search tree and the numbers of its new concepts, from the top down.

    The other concepts in each part are the ancestors that the new ones need for their intents.
    """
    job, least, _ = plan(context, min_support, may_transpose=False)
    ancestors = Output(np.empty(0, CONCEPT), np.empty(0, np.int32), np.empty(0, np.int64))
    for batch in _batches(job):
        if not len(batch.concepts):
            continue
        tree, supports, _ = assemble(job, [ancestors, batch])
        fresh = np.arange(len(ancestors.concepts), len(tree), dtype=np.int32)
        yield Concepts(context, least, tree, False, supports), fresh
        line = [len(tree) - 1]
        while line[0]:
            line.insert(0, tree.parents[line[0]])
        records = np.concatenate([ancestors.concepts, batch.concepts])[line]
        ancestors = Output(records, tree.gains.take(np.array(line)).items, ancestors.edges)


def _batches(job: Job) -> Iterator[Output]:
    if len(job.rows) >= job.min_support:
        walker = Walker(job)
        yield walker.batch()
        walker.take(walker.whole)
        finished, size = False, 64
        while not finished:
            walker.allow(size)
            start = time.monotonic()
            finished = walker.advance()
            quick = time.monotonic() - start < _BATCH_SECONDS
            size = min(2 * size, BATCH_SIZE) if quick else max(size // 2, 1)
            yield walker.batch()
    if job.bottom_is_empty:
        yield empty_bottom(job)
