"""A context as part of a stored file. The kernels trust every index, so all are checked here."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fca.context import Context
from fca.incidence import Incidence

Arrays = Mapping[str, NDArray[Any]]


def context_fields(context: Context) -> dict[str, Any]:
    return {
        "objects": context.object_names.to_json(),
        "attributes": context.attribute_names.to_json(),
    }


def list_arrays(**relations: Incidence) -> dict[str, NDArray[Any]]:
    return {
        f"{name}_{part}": getattr(lists, part)
        for name, lists in relations.items()
        for part in ("starts", "items")
    }


def restored_context(fields: Mapping[str, Any], arrays: Arrays) -> Context:
    """From `context_fields`, and the `list_arrays` of its `rows`."""
    objects, attributes = _names(fields["objects"]), _names(fields["attributes"])
    rows = restored_lists(arrays, "rows", len(objects), len(attributes))
    context = Context(rows, objects, attributes)
    columns = context.columns  # sorted, so a cross listed twice stands next to itself
    require(((np.diff(columns.items) != 0) | (np.diff(columns.owners) != 0)).all())
    return context


def restored_lists(arrays: Arrays, name: str, count: int, width: int) -> Incidence:
    lists = Incidence(arrays[f"{name}_starts"], arrays[f"{name}_items"], width)
    starts, items = lists.starts, lists.items
    require(starts.shape == (count + 1,) and starts[0] == 0 and items.shape == (starts[-1],))
    require((starts[:-1] <= starts[1:]).all())
    require(items.min(initial=0) >= 0 and items.max(initial=-1) < width)
    return lists


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the arrays do not fit together")


def _names(stored: Any) -> range | list[str]:
    return range(stored["start"], stored["stop"]) if isinstance(stored, dict) else list(stored)
