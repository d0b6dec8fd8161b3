"""Finding the concepts that best match a noisy set of attributes, without building the lattice.

The descent starts at the top, with a beam of concepts.

- A *step* from a concept adds one attribute of the query and closes the result. Only the steps
  that keep a maximal part of the extent are taken: they lead to the concept's lower covers in
  the context cut down to the query's attributes. Where no attribute of the query divides the
  extent, the steps lead to the lower covers in the whole context. No step leaves
  fewer objects than `min_support`, or none.
- A concept's *score* is the weight that its intent shares with the query, over the geometric
  mean of their two weights: 1 if they are equal and 0 if they share nothing.
- Each *round* takes every step from the beam. Of the concepts met for the first time, the best
  that can still be divided form the next beam. The descent ends when there are none.

A missing attribute only lowers a score, and a spurious one only wastes a place in the beam.

An *exact* descent has no beam and no tolerance. It meets every concept that has an object and
whose intent the query contains, apart from the attributes that all objects have.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fca.concept import Concept
from fca.context import Context
from fca.engine.options import Support, support_count
from fca.errors import InputError, LimitError
from fca.families import as_set
from fca.incidence import Indices, bits_from_words, indices_from_bits
from fca.kernels import descent as kernels
from fca.kernels.covers import maximal_columns
from fca.kernels.descent import Bits, Met, Weights
from fca.names import Selection

Weighting = Mapping[str, float] | ArrayLike | None
"""One weight per attribute, or weights by name. An attribute without one weighs 1."""

MAX_EXACT = 2**18
"""The most concepts that an exact descent may meet."""


class Match(NamedTuple):
    concept: Concept
    score: float
    path: tuple[Concept, ...]
    """From the top to `concept`, each a lower cover of the one before in the whole lattice."""


def descend(
    context: Context,
    attributes: Selection,
    *,
    weights: Weighting = None,
    beam: int = 5,
    top: int | None = None,
    min_support: Support = 0,
    exact: bool = False,
) -> list[Match]:
    """The `top` (by default `beam`) best concepts met on the way down, the best first.

    >>> context = Context([[1, 1, 1, 0], [1, 0, 0, 1]], ["duck", "dog"], "abcd")
    >>> best = descend(context, ["a", "b", "c", "d"])[0]
    >>> [concept.extent for concept in best.path], round(best.score, 2)
    ([('duck', 'dog'), ('duck',)], 0.87)
    """
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more, not {top}.")
    descent = Descent(context, weights=weights, beam=beam, min_support=min_support, exact=exact)
    met = descent.run(indices_from_bits(context.attribute_names.bits(attributes)))
    if descent.limits.min_support > max(context.shape[0], 1):
        return []
    best = np.argsort(-met.scores, kind="stable")[: top or beam]
    return [descent.match(met, concept) for concept in best]


class Descent:
    """A context made ready for many descents, which threads may run at once."""

    def __init__(
        self,
        context: Context,
        *,
        weights: Weighting = None,
        beam: int = 5,
        min_support: Support = 0,
        exact: bool = False,
    ) -> None:
        if beam < 1:
            raise InputError(f"The beam must hold 1 concept or more, not {beam}.")
        self.context = context
        fewest = max(support_count(min_support, context.shape[0]), 1)
        self.limits = kernels.Limits(int(beam), fewest, bool(exact))
        self.weights = _checked_weights(context, weights)
        rows, columns = context.rows.packed.view(np.int64), context.columns.packed.view(np.int64)
        self._table = kernels.Table(rows, columns, context.rows.sizes, self.weights)
        objects = np.arange(64 * columns.shape[1]) < len(rows)
        self._top = np.packbits(objects, bitorder="little").view(np.int64)
        self._capacity = 1024
        self._row_weights = self._shared_weights(np.arange(context.shape[1], dtype=np.int32))

    def run(self, attributes: ArrayLike) -> Met:
        """Descend with the attributes at these positions; return every concept met, as arrays."""
        objects, query = self.context.shape[0], self._query(attributes)
        if not objects:  # the top is the only concept, and has every attribute
            score = np.sqrt(self.weights[query].sum() / (self.weights.sum() or 1))
            return Met(self._top[None], np.array([score]), _unset(1), _unset(0))
        while True:
            capacity = self._capacity
            extents = np.empty((capacity, len(self._top)), np.int64)
            extents[0] = self._top
            met = Met(extents, np.empty(capacity), _unset(capacity), _unset(objects))
            count = kernels.descend(self._table, query, self.limits, met)
            if count != kernels.FULL:
                return Met(extents[:count], met.scores[:count], met.parents[:count], met[3])
            if self.limits.exact and capacity >= MAX_EXACT:
                raise LimitError(
                    f"An exact descent meets over {MAX_EXACT:,} concepts here; use a beam."
                )
            self._capacity = 2 * capacity

    def object_scores(self, attributes: ArrayLike) -> Weights:
        """The score of every object's own concept, whether or not a descent would meet it."""
        query = self._query(attributes)
        means = np.sqrt(self._row_weights * self.weights[query].sum())
        return self._shared_weights(query) / np.maximum(means, np.finfo(float).tiny)

    def match_object(self, attributes: ArrayLike, position: int) -> Match:
        """An object's own concept, with a short way to it by the query's attributes if possible."""
        query, columns = self._query(attributes), self._table.columns
        own = self.context.rows[position]
        target = np.bitwise_and.reduce(np.vstack([self._top, columns[own]]))
        extents = [self._top]
        while not np.array_equal(extents[-1], target):
            parts = columns[own] & extents[-1]
            proper = np.flatnonzero((parts != extents[-1]).any(axis=1))
            covers = proper[maximal_columns(parts[proper].view(np.uint64))]
            # The largest come first.
            asked = covers[np.isin(own[covers], query)]
            extents.append(parts[(asked if len(asked) else covers)[-1]])
        return self._along(extents, self.object_scores(query)[position])

    def match(self, met: Met, concept: int) -> Match:
        """One concept of a `run`, with the way to it."""
        steps = [concept]
        while met.parents[steps[-1]] >= 0:
            steps.append(met.parents[steps[-1]])
        extents = [self._top]
        for target in met.extents[steps[::-1]]:
            while not np.array_equal(extents[-1], target):
                extents.append(self._cover_towards(extents[-1], target))
        return self._along(extents, met.scores[concept])

    def _query(self, attributes: ArrayLike) -> Indices:
        query, width = as_set(np.asarray(attributes, np.int32)), self.context.shape[1]
        if len(query) and not 0 <= query[0] <= query[-1] < width:
            raise InputError(f"Attribute positions must be from 0 to {width - 1}.")
        return query

    def _shared_weights(self, query: Indices) -> Weights:
        columns, sums = self.context.columns, np.zeros(self.context.shape[0])
        kernels.add_shared_weights(columns.starts, columns.items, self.weights, query, sums)
        return sums

    def _along(self, extents: list[Bits], score: float) -> Match:
        objects = self.context.shape[0]
        path = tuple(
            Concept(self.context, extent_bits=bits_from_words(extent.view(np.uint64), objects))
            for extent in extents
        )
        return Match(path[-1], float(score), path)

    def _cover_towards(self, extent: Bits, target: Bits) -> Bits:
        """A step may pass concepts that add only attributes which the query lacks."""
        parts = self._table.columns & extent
        between = parts[(parts & target == target).all(axis=1) & (parts != extent).any(axis=1)]
        return between[maximal_columns(between.view(np.uint64))[0]]


def _unset(count: int) -> Indices:
    return np.full(count, -1, np.int32)


def _checked_weights(context: Context, weights: Weighting) -> Weights:
    width = context.shape[1]
    values = np.ones(width)
    if isinstance(weights, Mapping):
        for name, weight in weights.items():
            values[context.attribute_names.position(name)] = weight
    elif weights is not None:
        values = np.array(weights, np.float64)
    if values.shape != (width,) or not (np.isfinite(values) & (values >= 0)).all():
        raise InputError(f"Give one finite weight of 0 or more for each of the {width} attributes.")
    return values
