"""What every reader returns."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from fca.cells import respelled
from fca.incidence import Incidence, offsets


class Parsed(NamedTuple):
    rows: Incidence
    objects: Sequence[object] | None
    attributes: Sequence[object] | None


def rows_from_keys(intents: Iterable[Iterable[Hashable]], keys: Collection[Any]) -> Incidence:
    """Look each object's attributes up in `keys`. An unknown one raises `KeyError`."""
    columns = {key: column for column, key in enumerate(keys)}
    rows = [sorted({columns[key] for key in intent}) for intent in intents]
    sizes = np.fromiter(map(len, rows), np.int64)
    return Incidence(offsets(sizes), np.fromiter(chain.from_iterable(rows), np.int32), len(keys))


def from_baskets(baskets: Sequence[Sequence[str]], objects: Sequence[object] | None) -> Parsed:
    """The attributes are the names that occur, in that order. Look-alikes count as one."""
    names = list(dict.fromkeys(chain.from_iterable(baskets)))
    spellings = dict(zip(names, respelled(names), strict=True))
    attributes = list(dict.fromkeys(spellings.values()))
    intents = (map(spellings.__getitem__, basket) for basket in baskets)
    return Parsed(rows_from_keys(intents, attributes), objects, attributes)


def row_lists(rows: Incidence) -> Iterable[list[int]]:
    """The ascending columns of each row."""
    return (sorted(rows[row].tolist()) for row in range(len(rows)))
