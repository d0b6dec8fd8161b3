"""Numbers that help to choose among many concepts: one array entry for each concept.

>>> import fca
>>> lattice = fca.Context([[1, 1], [1, 1], [1, 0]], "123", "ab").lattice()
>>> stability(lattice).tolist()
[0.5, 1.0]
>>> [lattice[number].intent for number in best(measure(lattice, "separation"), 1)]
[('a', 'b')]
"""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.concepts import Concepts
from fca.engine.tree import random_keys
from fca.errors import InputError, LimitError
from fca.families import to_bits
from fca.kernels import measures as kernels
from fca.kernels.measures import Floats, Numbers
from fca.kernels.order import reachable
from fca.lattice import Lattice
from fca.pacing import pieces
from fca.progress import Progress, silent

__all__ = [
    "MEASURES",
    "best",
    "lift",
    "measure",
    "ranked",
    "separation",
    "stability",
    "stability_bounds",
    "support",
]


class Bounds(NamedTuple):
    low: Floats
    high: Floats


class Ranking(NamedTuple):
    numbers: NDArray[np.intp]
    values: dict[str, Numbers]
    """By name; each array has every concept, at its own number."""


def support(concepts: Concepts, progress: Progress = silent) -> Numbers:
    """The number of objects."""
    return concepts.supports


def stability(concepts: Concepts, progress: Progress = silent) -> Floats:
    """The share of the extent's subsets that have exactly the concept's intent in common.

    This depends on every concept below, so the whole lattice is built if `concepts` is less.
    It takes one pass over the edges for each irreducible attribute.
    """
    lattice = _whole_lattice(concepts, progress)
    lower, supports = lattice.lower, np.ascontiguousarray(lattice.supports)
    odds, held = np.ones(len(lattice)), np.zeros(len(lattice), np.int32)
    # The concepts with a single upper cover are those of the irreducible attributes.
    irreducible = np.flatnonzero(np.bincount(lower.items, minlength=len(lattice)) == 1)
    for done, concept in enumerate(irreducible.tolist(), 1):
        holders = reachable(lower.starts, lower.items, concept)
        kernels.require_absent(lower.starts, lower.items, supports, holders, held, odds)
        progress("Measuring stability", done, len(irreducible))
    return odds[_numbers_in(lattice, concepts)]


def stability_bounds(concepts: Concepts, progress: Progress = silent) -> Bounds:
    """Bounds on `-log2(1 - stability)`, from the objects that each lower cover loses.

    They tell apart the large concepts whose stabilities all round to 1, and are infinite for the
    bottom. An iceberg's bounds count its infrequent covers too.
    A. Buzmakov, S. Kuznetsov and A. Napoli, Scalable estimates of concept stability, 2014.
    """
    if not concepts.min_support or concepts._transposed:
        lattice = _whole_lattice(concepts, progress)
        bounds, lower = np.empty((2, len(lattice))), lattice.lower
        supports = np.ascontiguousarray(lattice.supports)
        kernels.bounds_from_edges(lower.starts, lower.items, supports, bounds)
        return Bounds(*bounds[:, _numbers_in(lattice, concepts)])
    bounds, context = np.empty((2, len(concepts))), concepts.context
    table = kernels.Table(to_bits(context.columns), context.rows.starts, context.rows.items)
    for part in pieces(len(concepts), "Bounding stability", progress):
        kernels.bounds_from_context(_tree(concepts), part.start, part.stop, table, bounds)
    return Bounds(*bounds)


def separation(concepts: Concepts, progress: Progress = silent) -> Floats:
    """The concept's share of all the crosses in its rows and columns; 0 if it has no crosses."""
    context = concepts.context
    area = concepts.supports.astype(np.int64) * concepts.intent_sizes
    in_rows = _sums(concepts, context.rows.sizes, progress, over_objects=True)
    in_columns = _sums(concepts, context.columns.sizes, progress, over_objects=False)
    return area / np.maximum(in_rows + in_columns - area, 1)


def lift(concepts: Concepts, progress: Progress = silent) -> Floats:
    """The support, over what independent attributes would give; 0 for an empty extent."""
    objects = max(concepts.context.shape[0], 1)
    shares = np.maximum(concepts.context.columns.sizes, 1) / objects
    expected = _sums(concepts, np.log2(shares), progress, over_objects=False)
    with np.errstate(over="ignore", divide="ignore"):
        return np.exp2(np.log2(concepts.supports / objects) - expected)


MEASURES: dict[str, Callable[[Concepts, Progress], Numbers]] = {
    "support": support,
    "stability": stability,
    "stability-low": lambda concepts, progress: stability_bounds(concepts, progress).low,
    "stability-high": lambda concepts, progress: stability_bounds(concepts, progress).high,
    "separation": separation,
    "lift": lift,
}
"""Every measure by name. Higher is more interesting in each."""


def measure(concepts: Concepts, name: str, progress: Progress = silent) -> Numbers:
    """The measure of this name, for each concept."""
    check_name(name)
    return MEASURES[name](concepts, progress)


def check_name(name: str) -> None:
    if name not in MEASURES:
        raise InputError(f"There is no measure named {name!r}; use one of {', '.join(MEASURES)}.")


def ranked(
    concepts: Concepts,
    names: Iterable[str],
    sort: str | None = None,
    top: int | None = None,
    progress: Progress = silent,
) -> Ranking:
    """Several measures, and the numbers of the `top` concepts by the measure `sort`."""
    values = {name: measure(concepts, name, progress) for name in names}
    if sort is None:
        return Ranking(np.arange(len(concepts))[:top], values)
    key = values[sort] if sort in values else measure(concepts, sort, progress)
    return Ranking(best(key, top), values)


def best(values: Numbers, top: int | None = None) -> NDArray[np.intp]:
    """The positions of the `top` highest values, the highest first and ties in their order."""
    if top is not None and top < 0:
        raise InputError(f"top must be 0 or more, not {top}.")
    return np.argsort(-values, kind="stable")[:top]


def _whole_lattice(concepts: Concepts, progress: Progress) -> Lattice:
    if isinstance(concepts, Lattice) and not concepts.min_support:
        return concepts
    try:
        return concepts.context.lattice(progress=progress)
    except LimitError as error:
        raise LimitError(
            "Exact stability needs the whole lattice, which is too large; "
            "use stability-low or stability-high with --min-support."
        ) from error


def _numbers_in(lattice: Lattice, concepts: Concepts) -> Any:
    """Index `lattice` by `concepts`, through hashes that are distinct among all its intents."""
    if concepts is lattice:
        return slice(None)
    for seed in count():
        keys = random_keys(lattice.context.shape[1], seed)
        hashes, numbers = np.unique(_sums(lattice, keys, over_objects=False), return_index=True)
        if len(hashes) == len(lattice):
            break
    return numbers[np.searchsorted(hashes, _sums(concepts, keys, over_objects=False))]


def _sums(
    concepts: Concepts, weights: Numbers, progress: Progress = silent, *, over_objects: bool
) -> Numbers:
    """Add up the weights of each concept's objects, or of its attributes."""
    if over_objects and len(weights) and (weights == weights[0]).all():  # as nominal scales give
        return weights[0] * concepts.supports.astype(weights.dtype)
    tree, sums = _tree(concepts), np.zeros(len(concepts), weights.dtype)
    if over_objects == concepts._transposed:
        kernels.sum_members(tree, weights, sums)
    else:
        lists = concepts.context.columns if over_objects else concepts.context.rows
        for part in pieces(len(sums), "Measuring concepts", progress):
            kernels.sum_derived(tree, part.start, to_bits(lists), weights, sums[part])
    return sums[::-1] if concepts._transposed else sums


def _tree(concepts: Concepts) -> kernels.Tree:
    tree = concepts._tree
    return kernels.Tree(tree.parents, tree.gains.starts, tree.gains.items)
