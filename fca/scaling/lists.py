"""Columns whose cells list several values, as a survey's "select all that apply" gives."""

from collections.abc import Sequence

import numpy as np

from fca.cells import MISSING, category
from fca.errors import LimitError
from fca.formats.text import shown
from fca.scaling.runs import Runs
from fca.table import Column

MAX_LIST_PLACES = 100_000_000
"""A column's rows times its longest list."""
_SAMPLE = 1000


def items(cell: str, separator: str) -> set[str]:
    """The values that a cell lists."""
    parts = (category(part).strip() for part in cell.split(separator))
    return {part for part in parts if part.lower() not in MISSING}


def list_separator(cells: list[str]) -> str | None:
    """The separator, if the distinct `cells` combine fewer values, some of which stand alone.

    Cells of at most two parts prove nothing: `Paris, France`, `Yes, often`, `1,5` or `A;G`.
    """
    cells = cells[:_SAMPLE]
    for separator in ";|,":
        if any(separator in cell for cell in cells):
            lists = [items(cell, separator) for cell in cells]
            combined = {item for own in lists if len(own) > 2 for item in own}
            alone = {item for own in lists if len(own) == 1 for item in own}
            if len(alone & combined) > 1 and len(set().union(*lists)) < len(cells):
                return separator
    return None


def list_runs(column: Column, attributes: list[str], lists: Sequence[list[int]]) -> list[Runs]:
    """A run for each place in the longest of `lists`, which give each level's attributes."""
    longest = max([1, *map(len, lists)])
    if longest * len(column) > MAX_LIST_PLACES:
        raise LimitError(
            f"{column.source.name}: column {shown(column.name)} has {len(column):,} lists of up to "
            f"{longest:,} values, over the limit of {MAX_LIST_PLACES:,} in all; read its lists "
            "alone, with --format baskets."
        )
    firsts = np.full((longest, len(lists)), -1, np.int32)
    for level, own in enumerate(lists):
        firsts[: len(own), level] = own
    # Only the last run moves the numbering on, so that all of them share the attributes.
    return [
        Runs(attributes if place == longest else [], row, (row >= 0).astype(np.int32))
        for place, row in enumerate(firsts[:, column.levels.codes], 1)
    ]
