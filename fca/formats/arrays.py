"""Tables that are already in memory: arrays, lists, sparse matrices and DataFrames."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fca.errors import InputError
from fca.formats.parsed import Parsed, from_baskets
from fca.incidence import Incidence

if TYPE_CHECKING:
    from fca.table import Column, Source, Table

_SETS = "or give each object as a set of names"
_COLLECTIONS = {list, set, frozenset, dict, np.ndarray}
_REMEDY = "compare it with a threshold, or scale it with fca.scale"


def parse_array(data: Any) -> Parsed:
    """Read crosses or sets. Other values are scaled in a DataFrame, and refused elsewhere."""
    if hasattr(data, "tocsr"):
        return Parsed(_sparse_rows(data), None, None)
    if _holds_sets(data):
        rows = data.values() if isinstance(data, dict) else data
        return from_baskets(
            [sorted(map(str, row)) for row in rows], list(data) if isinstance(data, dict) else None
        )
    if _has_columns(data):
        from fca.scaling.scaling import parse_table

        return parse_table(as_table(data))
    array = _as_array(data)
    if array.dtype.kind in "biuf":
        crosses = array == 1
        if array.dtype != bool and (odd := ~(crosses | (array == 0) | np.isnan(array))).any():
            row, place = np.argwhere(odd)[0]
            raise InputError(f"The table holds {array[row, place]} at [{row}, {place}]; {_REMEDY}.")
    else:
        crosses = np.empty(array.shape, bool)
        for place, column in enumerate(as_table(array).columns):
            if column.crosses is None:
                raise InputError(
                    f"Column {place} of the table holds more than crosses; "
                    f"scale it with fca.scale, {_SETS}."
                )
            crosses[:, place] = column.crosses
    return Parsed(Incidence.from_array(crosses), None, None)


def as_table(data: Any) -> Table:
    """A DataFrame, a dict of columns or a 2-D array as a `Table`."""
    from fca.table import Source, Table

    if isinstance(data, Table):
        return data
    source = Source()
    if not _has_columns(data):
        array = _as_array(data)
        columns = [_column(str(place), values, source) for place, values in enumerate(array.T)]
        return Table(columns, len(array), source, range(len(array)))
    items = (
        data.items() if hasattr(data, "items") else ((name, data[name]) for name in data.columns)
    )
    columns = [_column(str(name), values, source) for name, values in items]
    index: Sequence[object] = range(max(map(len, columns), default=0))
    if hasattr(data, "index") and (labels := data.index.tolist()) != list(index):
        index = labels
    if any(len(column) != len(index) for column in columns):
        raise InputError(f"The table's columns differ in length; fill the gaps with None, {_SETS}.")
    return Table(columns, len(index), source, index)


def _holds_sets(data: Any) -> bool:
    rows = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return bool(rows) and all(isinstance(row, set | frozenset) for row in rows)


def _has_columns(data: Any) -> bool:
    return isinstance(data, dict) or hasattr(data, "columns")


def _as_array(data: Any) -> NDArray[Any]:
    if np.ma.isMaskedArray(data):
        data = data.tolist()  # with None for each masked cell
    try:
        array = np.asarray(data)
    except ValueError as error:
        raise InputError(
            f"The table's rows differ in length; give each one cell per column, {_SETS}."
        ) from error
    if array.shape == (0,):
        return np.zeros((0, 0), bool)
    if array.ndim != 2:
        hint = (
            "use Context.read for a file"
            if array.ndim == 0
            else "give a list of rows, or a DataFrame"
        )
        raise InputError(f"A table has 2 dimensions, not {array.ndim}; {hint}.")
    # Among strings, numpy would turn NaN into the text "nan".
    return np.asarray(data, object) if array.dtype.kind == "U" else array


def _column(name: str, values: Any, source: Source) -> Column:
    from fca.cells import cell_text
    from fca.table import END, Column, NumberColumn

    try:
        array = np.asarray(values)
    except ValueError:
        array = np.empty(())
    if array.ndim != 1 or (array.dtype == object and _COLLECTIONS & set(map(type, array))):
        raise InputError(f"Column {name!r} is not a list of values; give one per row, {_SETS}.")
    if array.dtype.kind == "f" and array.itemsize < 8:
        array = array.astype(str).astype(np.float64)  # widening alone turns 0.1 into 0.10000000149
    # Whole numbers that a float cannot tell apart are codes.
    are_codes = array.dtype.kind in "iu" and (np.abs(array) >= 2**53).any()
    if array.dtype.kind in "biuf" and not are_codes:
        return NumberColumn(name, array, source)
    ordered = getattr(getattr(values, "dtype", None), "ordered", False)
    order = [cell_text(value).strip() for value in values.dtype.categories] if ordered else None
    if hasattr(values, "isna"):
        values = np.where(values.isna(), None, values.to_numpy(object))
    cells = [value.strip() if type(value) is str else cell_text(value) for value in values]
    text = END.join([*cells, ""])
    if text.count(END) != len(cells):
        raise InputError(f"Column {name!r} holds a NUL character; remove it.")
    column = Column(name, text, len(cells), source)
    column.order = order
    return column


def _sparse_rows(matrix: Any) -> Incidence:
    if matrix.ndim != 2:
        raise InputError(f"A table has 2 dimensions, not {matrix.ndim}; reshape the matrix.")
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.data[np.isnan(rows.data)] = 0
    rows.eliminate_zeros()
    if (odd := rows.data[rows.data != 1]).size:
        raise InputError(
            f"The matrix holds {odd[0]}, not only 0 and 1; compare it with a threshold."
        )
    return Incidence(rows.indptr, rows.indices, rows.shape[1])
