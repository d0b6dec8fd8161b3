"""The stored form of a lattice, with its context. `docs/lattices.md` lists the arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca import storage
from fca.context import Context
from fca.engine.tree import SetTree
from fca.files import StrPath
from fca.incidence import Incidence, Indices

KIND = "lattice"
VERSION = 1


class Parts(NamedTuple):
    """The arguments of `Lattice`."""

    context: Context
    min_support: int
    tree: SetTree
    transposed: bool
    supports: Indices
    covers: Incidence


def save(path: StrPath, parts: Parts) -> None:
    context = parts.context
    fields = {
        "objects": context.object_names.to_json(),
        "attributes": context.attribute_names.to_json(),
        "min_support": parts.min_support,
        "transposed": parts.transposed,
    }
    arrays: dict[str, NDArray[Any]] = {"parents": parts.tree.parents, "supports": parts.supports}
    for name, lists in (
        ("rows", context.rows),
        ("gains", parts.tree.gains),
        ("covers", parts.covers),
    ):
        arrays |= {f"{name}_starts": lists.starts, f"{name}_items": lists.items}
    storage.save(path, KIND, VERSION, fields, arrays)


def load(path: StrPath) -> Parts:
    """The kernels trust every index, so all are checked here."""
    with storage.opened(path, KIND, VERSION) as (_, fields, arrays):
        objects, attributes = _names(fields["objects"]), _names(fields["attributes"])
        transposed = bool(fields["transposed"])
        parents, supports = (np.asarray(arrays[name], np.int32) for name in ("parents", "supports"))
        count = len(parents)
        _require(parents.shape == supports.shape == (count,))
        _require((parents < np.arange(count)).all() and (parents >= -1).all())
        rows = _lists(arrays, "rows", len(objects), len(attributes))
        gains = _lists(arrays, "gains", count, len(objects if transposed else attributes))
        covers = _lists(arrays, "covers", count, count)
        context = Context(rows, objects, attributes)
        columns = context.columns  # sorted, so a cross listed twice stands next to itself
        _require(((np.diff(columns.items) != 0) | (np.diff(columns.owners) != 0)).all())
        tree = SetTree(parents, gains)
        return Parts(context, int(fields["min_support"]), tree, transposed, supports, covers)


def _names(stored: Any) -> range | list[str]:
    return range(stored["start"], stored["stop"]) if isinstance(stored, dict) else list(stored)


def _lists(arrays: dict[str, NDArray[Any]], name: str, count: int, width: int) -> Incidence:
    lists = Incidence(arrays[f"{name}_starts"], arrays[f"{name}_items"], width)
    starts, items = lists.starts, lists.items
    _require(starts.shape == (count + 1,) and starts[0] == 0 and items.shape == (starts[-1],))
    _require((starts[:-1] <= starts[1:]).all())
    _require(items.min(initial=0) >= 0 and items.max(initial=-1) < width)
    return lists


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the arrays do not fit together")
