"""Object-attribute pairs: a table of two columns, with one row for each cross."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from fca.cells import respelled
from fca.errors import InputError
from fca.formats import delimited
from fca.formats.parsed import Parsed, row_lists, rows_from_keys
from fca.formats.text import UnstorableError, shown
from fca.table import Column, Table

if TYPE_CHECKING:
    from fca.context import Context

_FEWEST_RUNS = 10


def _is_header(names: Iterable[str]) -> bool:
    return [name.lower().removesuffix("s") for name in names] == ["object", "attribute"]


def holds_pairs(table: Table, line: int) -> bool:
    """Whether `table`, whose first row on `line` was taken for a header, is a list of pairs."""
    if len(table.columns) != 2 or not table.columns[0].name:
        return False
    objects, attributes = table.columns
    if _is_header([objects.name, attributes.name]):
        return True
    if attributes.crosses is not None or attributes.is_numeric:
        return False
    if any(column.name in column.levels.values for column in table.columns):
        return True  # a header does not come back among the values
    if all(map(_resembles_values, table.columns)):
        raise InputError(
            f"{table.source.name}, line {line}: {shown(objects.name)} and "
            f"{shown(attributes.name)} may be a header or an object with its attribute; "
            "give --format csv or --format pairs."
        )
    if _is_long_form(objects, attributes):
        raise InputError(
            f"{table.source.name} may list each {shown(objects.name)} on several rows, one for "
            f"each {shown(attributes.name)}; give --format pairs --header to gather them (without "
            f"--header if line {line} is a pair), or --format csv to make each row an object."
        )
    if len(objects.levels.values) < len(table):
        logging.getLogger("fca").info(
            "%s: taking line %d for a table's header; if the rows are object-attribute pairs, "
            "give --format pairs, and --header if that line is not a pair.",
            table.source.name,
            line,
        )
    return False


def _is_long_form(objects: Column, attributes: Column) -> bool:
    """Whether many objects each fill a run of rows with different attributes, as receipts do."""
    count, codes = len(objects.levels.values), objects.levels.codes
    if not _FEWEST_RUNS <= count <= 0.8 * len(codes) or (np.diff(codes) < 0).any():
        return False
    distinct = np.unique(attributes.levels.codes.astype(np.int64) * count + codes)
    return len(distinct) >= 0.9 * len(codes)


def _resembles_values(column: Column) -> bool:
    def pattern(name: str) -> str:
        return "?" if len(name) == 1 else re.sub("[0-9]+", "0", name)

    return pattern(column.name) in map(pattern, column.levels.values)


def parse(table: Table, header: bool | None) -> Parsed:
    """The pairs of `table`, which still has any header as its first row."""
    if len(table.columns) != 2:
        raise InputError(
            f"{table.source.name} has {len(table.columns)} columns, but pairs need two; "
            "leave out --format to read it as a table."
        )
    objects, attributes = (column.cells() for column in table.columns)
    for cells in (objects, attributes):
        if "" in cells:
            raise table.source.error(cells.index(""), "half of the pair is missing; complete it")
    if header or (header is None and _is_header([objects[0], attributes[0]])):
        del objects[0], attributes[0]
    objects, attributes = respelled(objects), respelled(attributes)
    intents: dict[str, list[str]] = {}
    for owner, attribute in zip(objects, attributes, strict=True):
        intents.setdefault(owner, []).append(attribute)
    names = list(dict.fromkeys(attributes))
    return Parsed(rows_from_keys(intents.values(), names), list(intents), names)


def render(context: Context, lossy: bool, separator: str) -> str:
    objects, attributes = context.objects, context.attributes
    if any(len(set(respelled(names))) < len(names) for names in (objects, attributes)):
        raise UnstorableError("two objects or attributes of one name; rename one, or write .cxt")
    if not context.crosses:
        raise UnstorableError("a context without crosses; write .cxt")
    pairs = [(row, column) for row, own in enumerate(row_lists(context.rows)) for column in own]
    in_order = list(dict.fromkeys(column for _, column in pairs)) == list(range(len(attributes)))
    if not lossy and not (in_order and np.all(context.rows.sizes)):
        raise UnstorableError(
            "empty rows and columns, or this order of attributes; "
            "write .cxt, or use --lossy to keep only the crosses"
        )
    guarded = delimited.guarded
    rows = ((guarded(objects[row]), guarded(attributes[column])) for row, column in pairs)
    return delimited.render_rows(context, rows, separator)
