"""Which way round to search a context."""

from math import comb
from typing import NamedTuple

from fca.context import Context
from fca.engine.options import Support, support_count
from fca.engine.tree import random_keys
from fca.engine.walker import Job


class Plan(NamedTuple):
    job: Job
    min_support: int
    transposed: bool

    @property
    def finds_too_many(self) -> bool:
        """A transposed search cannot prune: only going down from the top makes supports fall."""
        return self.transposed and self.min_support > 0


def plan(context: Context, min_support: Support, may_transpose: bool = True) -> Plan:
    """A concept costs about as much as its table has columns, so search the narrower way round."""
    objects, attributes = context.shape
    least = support_count(min_support, objects)
    # Above one object, the rare columns drop out, and it is the length of the rows that counts.
    is_wide = attributes > objects and (least < 2 or context.crosses > objects**2)
    if may_transpose and is_wide and (spare := _most_infrequent(context, least)) is not None:
        rows, pruned_below, transposed = context.columns, 0, True
    else:
        rows, pruned_below, transposed, spare = context.rows, least, False, 0
    job = Job(
        rows,
        min(max(pruned_below, 1), len(rows) + 1),
        random_keys(rows.width, 0),
        bottom_is_empty=not pruned_below and not (rows.sizes == rows.width).any(),
        spare=spare,
    )
    return Plan(job, least, transposed)


def _most_infrequent(context: Context, least: int) -> int | None:
    """A bound on the concepts of under `least` objects, unless it exceeds the context's size."""
    bound = 0
    for size in range(min(least, context.shape[0] + 1)):
        bound += comb(context.shape[0], size)
        if bound > context.crosses:
            return None
    return bound
