"""The stored form of a lattice, with its context. `docs/lattices.md` lists the arrays."""

from typing import NamedTuple

import numpy as np

from fca import storage
from fca.context import Context
from fca.engine.tree import SetTree
from fca.files import StrPath
from fca.incidence import Incidence, Indices
from fca.storage.context import (
    context_fields,
    list_arrays,
    require,
    restored_context,
    restored_lists,
)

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
    context, min_support, tree, transposed, supports, covers = parts
    fields = context_fields(context) | {"min_support": min_support, "transposed": transposed}
    lists = list_arrays(rows=context.rows, gains=tree.gains, covers=covers)
    storage.save(
        path, KIND, VERSION, fields, {"parents": tree.parents, "supports": supports} | lists
    )


def load(path: StrPath) -> Parts:
    with storage.opened(path, KIND, VERSION) as (_, fields, arrays):
        context, transposed = restored_context(fields, arrays), bool(fields["transposed"])
        parents, supports = (np.asarray(arrays[name], np.int32) for name in ("parents", "supports"))
        count = len(parents)
        require(parents.shape == supports.shape == (count,))
        require((parents < np.arange(count)).all() and (parents >= -1).all())
        gains = restored_lists(arrays, "gains", count, context.shape[not transposed])
        covers = restored_lists(arrays, "covers", count, count)
        tree = SetTree(parents, gains)
        return Parts(context, int(fields["min_support"]), tree, transposed, supports, covers)
