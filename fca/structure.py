"""Contexts made from contexts: parts, joins, and clarified or reduced forms."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca import families
from fca.context import Context
from fca.errors import InputError, LimitError
from fca.incidence import MAX_PACKED_CELLS, Incidence, Indices, bits_from_indices, indices_from_bits
from fca.kernels.families import Bits, intersect_supersets
from fca.names import Names, Selection
from fca.pacing import pieces
from fca.progress import Progress, silent

__all__ = ["Arrows", "stand_ins"]

Mask = NDArray[np.bool_]


class Arrows(NamedTuple):
    """The arrow relations, as tables of objects by attributes. Neither holds at a cross."""

    down: Mask
    """g ↙ m: every object with more than g's attributes has m."""
    up: Mask
    """g ↗ m: g has every attribute with more than m's objects."""

    @property
    def double(self) -> Mask:
        """Where both arrows hold."""
        return self.down & self.up


def from_rows(rows: Iterable[Sequence[Any]], attributes: Sequence[str]) -> Context:
    """The context of some pairs of an object's name and its attributes."""
    names, pairs = Names("attribute", attributes, len(attributes)), list(rows)
    lists = [indices_from_bits(names.bits(row)) for _, row in pairs]
    return Context(families.from_lists(lists, names.count), [name for name, _ in pairs], attributes)


def subcontext(
    context: Context, objects: Selection | None = None, attributes: Selection | None = None
) -> Context:
    return _part(
        context,
        _positions(context.object_names, objects),
        _positions(context.attribute_names, attributes),
    )


def apposition(left: Context, right: Context) -> Context:
    rows = right.rows.take(_matched(left.object_names, right.object_names))
    attributes = _joined(left.attribute_names, right.attribute_names)
    return Context(families.side_by_side(left.rows, rows, left.shape[1]), left.objects, attributes)


def subposition(upper: Context, lower: Context, *, partial: bool = False) -> Context:
    """Put the objects of `lower` below those of `upper`, matching attributes by name.

    `partial` says that the attributes which `lower` leaves out are ones that its objects lack, as
    in a list of baskets. That is not so of a table that was scaled by itself.
    """
    places = np.arange(upper.shape[1])
    if lower.attributes != upper.attributes:
        places = np.array([upper.attribute_names.position(name) for name in lower.attributes], int)
        if len(set(lower.attributes)) < len(places):
            raise InputError("The new objects' table repeats an attribute's name; rename one.")
        if not partial and (absent := set(upper.attributes) - set(lower.attributes)):
            raise InputError(
                f"The new objects' table has no attribute {min(absent)!r}; add that column, or "
                "scale both tables with the same --scales."
            )
    rows = Incidence(lower.rows.starts, places[lower.rows.items], upper.shape[1])
    objects = _joined(upper.object_names, lower.object_names)
    return Context(families.stack([upper.rows, rows], rows.width), objects, upper.attributes)


def simplify(
    context: Context, *, reduce: bool, objects: bool, attributes: bool, progress: Progress = silent
) -> Context:
    """Keep the first of equal rows or columns, and with `reduce` only the irreducible ones."""

    def kept(rows: Incidence, wanted: bool, stage: str) -> Indices:
        if not wanted:
            return np.arange(len(rows), dtype=np.int32)
        firsts = np.unique(families.first_equal(rows))
        if not reduce:
            return firsts
        irreducible = np.zeros(len(firsts), bool)
        for numbers, beyond in _beyond(rows.take(firsts), stage, progress):
            irreducible[numbers] = beyond.any(axis=1)
        return firsts[irreducible]

    return _part(
        context,
        kept(context.rows, objects, "Reducing objects"),
        kept(context.columns, attributes, "Reducing attributes"),
    )


def stand_ins(
    context: Context, simplified: Context, most: int | None = None
) -> dict[str, tuple[str, ...]]:
    """For each attribute that `simplified` lacks, kept ones whose shared objects are its own.

    For the objects, pass both contexts transposed. `most` stops after that many.

    >>> context = Context([[1, 0, 0, 0], [0, 1, 0, 1], [1, 1, 1, 1]], "123", "abcd")
    >>> stand_ins(context, context.reduce())
    {'c': ('a', 'b'), 'd': ('b',)}
    """
    names, kept = context.attributes, set(simplified.attributes)
    firsts = families.first_equal(context.columns).tolist()

    @cache
    def kept_for(first: int) -> tuple[str, ...]:
        if names[first] in kept:
            return (names[first],)
        implied = context.closure(bits_from_indices([first], len(names)))
        return tuple(name for name in implied if name in kept)

    dropped = [pair for pair in zip(names, firsts, strict=True) if pair[0] not in kept]
    return {name: kept_for(first) for name, first in dropped[:most]}


def arrows(context: Context, progress: Progress = silent) -> Arrows:
    objects, attributes = context.shape
    if objects * attributes > MAX_PACKED_CELLS:
        raise LimitError(
            f"Arrow relations are limited to {MAX_PACKED_CELLS:,} cells, and this context has "
            f"{objects * attributes:,}; clarify it or take a subcontext."
        )

    def table(rows: Incidence, stage: str) -> Mask:
        distinct, classes = families.distinct(rows)
        cells = np.empty((len(distinct), rows.width), bool)
        for numbers, beyond in _beyond(distinct, stage, progress):
            cells[numbers] = families.from_bits(beyond, rows.width).to_array()
        return cells[classes]

    return Arrows(table(context.rows, "Down arrows"), table(context.columns, "Up arrows").T)


def _beyond(rows: Incidence, stage: str, progress: Progress) -> Iterator[tuple[Indices, Bits]]:
    """Yield numbers of rows, and what all the larger rows that contain each have beyond it."""
    order = np.argsort(rows.sizes, kind="stable").astype(np.int32)
    rows = rows.take(order)
    sets, holders = families.to_bits(rows), families.to_bits(rows.transposed)
    everything = families.to_bits(families.everything(rows.width))
    for part in pieces(len(rows), stage, progress):
        common = everything.repeat(part.stop - part.start, axis=0)
        intersect_supersets(rows.starts, rows.items, sets, holders, part.start, common)
        yield order[part], common & ~sets[part]


def _positions(names: Names, selection: Selection | None) -> Indices:
    if selection is None:
        return np.arange(names.count, dtype=np.int32)
    return indices_from_bits(names.bits(selection))


def _part(context: Context, objects: Indices, attributes: Indices) -> Context:
    return Context(
        context.columns.take(attributes).transposed.take(objects),
        map(context.objects.__getitem__, objects.tolist()),
        map(context.attributes.__getitem__, attributes.tolist()),
    )


def _matched(names: Names, others: Names) -> NDArray[np.intp]:
    """Where each of `names` is among `others`, which must be the same in any order."""
    if names.all == others.all:
        return np.arange(names.count)
    if odd := set(names.all) ^ set(others.all):
        raise InputError(f"Only one of the contexts has the {names.kind} {min(odd)!r}; both must.")
    for name in others.all:
        names.position(name)  # refuses a name that is used twice
    return np.array([others.position(name) for name in names.all], np.intp)


def _joined(names: Names, others: Names) -> tuple[str, ...] | range:
    """Both lists of names. Where both are mere numberings, the first is continued."""
    first, second = names.to_json(), others.to_json()
    if isinstance(first, dict) and isinstance(second, dict):
        return range(first["start"], first["stop"] + others.count)
    if shared := set(names.all) & set(others.all):
        raise InputError(f"Both contexts have an {names.kind} named {min(shared)!r}; rename one.")
    return names.all + others.all
