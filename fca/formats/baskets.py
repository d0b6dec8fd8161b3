"""Baskets: each row lists the names of one object's attributes, in any order and number."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from fca.errors import InputError
from fca.formats import delimited
from fca.formats.margins import Row, filled_rows
from fca.formats.parsed import Parsed, from_baskets, row_lists
from fca.formats.text import UnstorableError, error_at, shown

if TYPE_CHECKING:
    from fca.context import Context
    from fca.scaling.choice import NameColumn


def parse(path: Path, rows: Iterator[Row], header: bool, names: NameColumn) -> Parsed:
    rows = filled_rows(path, rows)
    headings = [cell.strip() for cell in next(rows, (0, []))[1]] if header else ["1"]
    if names and names not in headings:
        raise InputError(
            f"{path} has no column {shown(names)}; give --names 1 for the first cell of each row, "
            "or --header and a column's heading."
        )
    place = headings.index(names) if names else None
    objects, intents = [], []
    for line, cells in rows:
        if place is not None:
            if len(cells) <= place or not cells[place].strip():
                raise error_at(path, line, "the row has no name; give it one, or delete it")
            objects.append(cells.pop(place).strip())
        intents.append(tuple(filter(None, map(str.strip, cells))))
    if not intents:
        raise InputError(f"{path} holds no baskets; save or copy it again.")
    if not header and len(intents) > 2 and len(intents[0]) > 1:
        _report_header(path, intents)
    return from_baskets(intents, objects or range(1, len(intents) + 1))


def _report_header(path: Path, intents: list[tuple[str, ...]]) -> None:
    if set(intents[0]).isdisjoint(chain.from_iterable(intents[1:])):
        logging.getLogger("fca").warning(
            "%s: no item of the first row comes back; give --header if it is not a basket.", path
        )


def render(context: Context, lossy: bool, separator: str) -> str:
    if not context.crosses:
        raise UnstorableError("a context without crosses; write .cxt")
    if not lossy:
        raise UnstorableError(
            "objects' names, empty rows and columns, or the order of attributes; "
            "write .cxt, or use --lossy to keep only the crosses"
        )
    names = list(map(delimited.guarded, context.attributes))
    rows = ([names[column] for column in row] for row in row_lists(context.rows) if row)
    return delimited.render_rows(context, rows, separator)
