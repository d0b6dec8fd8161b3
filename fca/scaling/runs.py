"""A scaled column as runs of consecutive attributes, and the rows that runs make."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.errors import LimitError
from fca.incidence import Incidence, offsets
from fca.table import Table

MAX_CROSSES = 500_000_000
_BLOCK = 2**17  # the runs expanded at a time


class Runs(NamedTuple):
    """Row `i` has `counts[i]` consecutive attributes, from `firsts[i]` on."""

    attributes: list[str]
    firsts: NDArray[np.int32]
    counts: NDArray[np.int32]


def expand(runs: list[Runs], table: Table) -> Incidence:
    """Spell out each row's runs of attributes, column after column."""
    shifts = offsets(np.array([len(run.attributes) for run in runs], np.int64))
    starts = offsets(sum((run.counts for run in runs), np.zeros(len(table), np.int64)))
    if starts[-1] > MAX_CROSSES:
        raise LimitError(
            f"{table.source.name} would scale to {starts[-1]:,} crosses, over the limit of "
            f"{MAX_CROSSES:,}; give its ordinal scales fewer values, or bins."
        )
    items = np.empty(starts[-1], np.int32)
    step = max(_BLOCK // max(len(runs), 1), 1000)
    for top in range(0, len(table) if runs else 0, step):
        firsts = (np.column_stack([r.firsts[top : top + step] for r in runs]) + shifts[:-1]).ravel()
        counts = np.column_stack([r.counts[top : top + step] for r in runs]).ravel()
        places = offsets(counts)
        block = np.repeat(firsts - places[:-1], counts) + np.arange(places[-1])
        items[starts[top] : starts[top] + len(block)] = block
    return Incidence(starts, items, int(shifts[-1]))
