"""The canonical (Duquenne-Guigues) basis. `fca.kernels.basis` describes the search."""

import logging
import time
from collections.abc import Callable

import numpy as np

from fca import families
from fca.context import Context
from fca.engine import memory
from fca.engine.options import MAX_CONCEPTS, Support, support_count
from fca.engine.team import too_many_concepts
from fca.errors import LimitError
from fca.incidence import Incidence, Indices, offsets
from fca.kernels import basis as kernels
from fca.kernels.families import Bits
from fca.progress import Progress, silent
from fca.rules.implications import Implications
from fca.rules.limits import MAX_IMPLICATIONS, check_count

_WIDEST_COMPILED = 8  # words; a search compiled for its width is a quarter faster
_PATIENCE = 20  # seconds


def canonical_basis(
    context: Context,
    min_support: Support = 0,
    *,
    max_rules: int | None = MAX_IMPLICATIONS,
    max_concepts: int | None = MAX_CONCEPTS,
    progress: Progress = silent,
) -> Implications:
    """The fewest implications from which all that hold follow, those with most objects first.

    A `min_support` keeps the ones whose premise has that many objects. They entail every
    implication with such a premise.

    >>> print(*canonical_basis(Context([[1, 1], [1, 0]], "12", "ab")))
    {} -> {a}
    """
    objects, width = context.shape
    least, sizes = support_count(min_support, objects), context.columns.sizes
    # Rare attributes go first: the large subtrees then have few rows and few live attributes.
    order = np.argsort(sizes, kind="stable").astype(np.int32)
    order = order[(least <= sizes[order]) & (sizes[order] < objects)]
    shared = np.flatnonzero((sizes == objects) & (objects >= least)).astype(np.int32)

    hint_at = time.monotonic() + _PATIENCE

    def watch(intents: int, implications: int) -> None:
        nonlocal hint_at
        if time.monotonic() >= hint_at:
            hint_at = np.inf
            logging.getLogger("fca").info(
                "Still searching after %s implications; a higher --min-support ends sooner.",
                f"{implications:,}",
            )
        check_count(implications + bool(len(shared)), max_rules, "implications")
        if max_concepts and intents > max_concepts:
            raise too_many_concepts(max_concepts)
        progress("Finding implications", implications, None)

    rows = families.to_bits(context.columns.take(order).transposed)
    found = _search(rows, len(order), least, watch)
    premises, closures, supports = (
        found[:, : rows.shape[1]],
        found[:, rows.shape[1] : -1],
        found[:, -1],
    )
    gains = np.where(supports[:, None] > 0, closures & ~premises, 0)

    # What every object has is left out of the search. It is in every premise but the empty one.
    in_each = Incidence(
        offsets(np.full(len(found), len(shared))), np.tile(shared, len(found)), width
    )
    sides = [
        families.side_by_side(_placed(premises, order, width), in_each),
        _placed(gains, order, width),
    ]
    if len(shared):
        firsts = families.from_lists([shared[:0]], width), families.from_lists([shared], width)
        sides = [families.stack(parts, width) for parts in zip(firsts, sides, strict=True)]
        supports = np.append(objects, supports)
    left, right = map(families.ascending, sides)
    return Implications(context.attributes, left, right, {"support": supports}).sorted_by("support")


def _placed(sets: Bits, order: Indices, width: int) -> Incidence:
    """Turn sets of places in `order` back into attributes."""
    lists = families.from_bits(sets, len(order))
    return Incidence(lists.starts, order[lists.items], width)


def _search(rows: Bits, attributes: int, least: int, watch: Callable[[int, int], None]) -> Bits:
    """One row for each implication: its premise, the premise's closure, and its support."""
    words = rows.shape[1]
    search, state = _start(rows, attributes), np.zeros(1, kernels.STATE)
    state["min_support"], state["intents"] = least, 1
    compiled_width = (0,) * words if words <= _WIDEST_COMPILED else ()
    while True:
        outcome = kernels.advance(search, state, compiled_width)
        watch(*state[["intents", "found"]].item())
        if outcome == kernels.FINISHED:
            return search.found.reshape(-1, 2 * words + 1)[: state["found"][0]]
        if outcome == kernels.NEEDS_CELLS:
            search = search._replace(cells=_doubled(search.cells))
        elif outcome == kernels.NEEDS_OUTPUT:
            search = search._replace(found=_doubled(search.found))


def _start(rows: Bits, attributes: int) -> kernels.Search:
    """A search whose only frame is the empty intent, in which each attribute reaches itself."""
    words, live = rows.shape[1], np.arange(attributes, dtype=np.int32)
    _require_memory(8 * 8 * attributes * words)
    everything = families.to_bits(families.everything(attributes))[0]
    # Sorted from the last attribute down, rows that agree on all later ones are neighbours.
    rows = rows[np.lexsort(rows.view(np.uint64).T)] if words else rows
    parts = [
        np.column_stack([rows, np.ones(len(rows), np.int64)]).ravel(),
        np.concatenate([0 * everything, everything]),
        live,
        families.to_bits(families.singletons(live, attributes)).ravel(),
        np.zeros(attributes, np.int64),
    ]
    starts = offsets(np.array([len(part) for part in parts]))
    frames = np.zeros(attributes + 2, kernels.FRAME)
    frames[0] = (attributes, 0, *starts, starts[-1])
    found = np.empty(1024 * (2 * words + 1), np.int64)
    return kernels.Search(everything, attributes, frames, np.concatenate(parts), found)


def _doubled(array: Bits) -> Bits:
    _require_memory(2 * array.nbytes)
    larger = np.empty(2 * len(array), array.dtype)
    larger[: len(array)] = array
    return larger


def _require_memory(size: int) -> None:
    if size > memory.UNGUARDED_BYTES and size > memory.free_bytes():
        raise LimitError(
            "The canonical basis needs more memory than is free; "
            "keep the frequent implications with --min-support."
        )
