"""Known occurrences of patterns, and the average precision of a search for them."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

import numpy as np
from numpy.typing import NDArray

from fca.errors import InputError
from fca.formats.tables import read_table
from symbols.retrieval.boxes import Box, Hit, Occurrence

DEPTH = 1000
_LEAST_OVERLAP = 0.5
_BOX = "x", "y", "width", "height"


def read_occurrences(path: Path, pages: set[tuple[str, int]]) -> list[Occurrence]:
    """The rows of `page,label,x,y,width,height` and perhaps `page_number`, on known `pages`."""
    table = read_table(path, header=True)
    for column in table.columns:
        column.name = column.name.strip().lower()
    names = [PureWindowsPath(cell.strip()).as_posix() for cell in table["page"].cells()]
    numbers = table["page_number"].numbers() if "page_number" in table else np.ones(len(table))
    values = np.column_stack([numbers, *(table[name].numbers() for name in _BOX)]).round()
    occurrences = []
    for row, (name, label) in enumerate(zip(names, table["label"].cells(), strict=True)):
        if not (np.isfinite(values[row]).all() and (values[row, 3:] > 0).all()):
            raise table.source.error(row, "a box needs an x, a y, and a width and height above 0")
        if not label.strip():
            raise table.source.error(row, "a box needs a label")
        number, x, y, width, height = map(int, values[row])
        if (name, number) not in pages:
            raise table["page"].error(row, f"names no readable page {number} in the folder pages")
        occurrences.append(Occurrence(name, number, x, y, width, height, label.strip()))
    if not occurrences:
        raise InputError(f"{path} lists no boxes; add a row for each.")
    return list(dict.fromkeys(occurrences))  # a box listed twice could be found only once


def judge(
    hits: Sequence[Hit], own: Occurrence, others: Sequence[Occurrence]
) -> list[tuple[Hit, bool]]:
    """The top hits, less those on the query itself, and whether each is the first on a true box."""
    on_query = _overlaps(hits, [own])[:, 0] >= _LEAST_OVERLAP
    hits = [hit for hit, is_own in zip(hits, on_query, strict=True) if not is_own][:DEPTH]
    overlaps = _overlaps(hits, others)
    judged = []
    for hit, row in zip(hits, overlaps, strict=True):
        judged.append((hit, found := bool(row.max() >= _LEAST_OVERLAP)))
        if found:
            overlaps[:, row.argmax()] = 0
    return judged


def spotting_ap(hits: Sequence[Hit], own: Occurrence, others: Sequence[Occurrence]) -> float:
    return average_precision([right for _, right in judge(hits, own, others)], len(others))


def page_ap(
    hits: Sequence[Hit],
    own: Occurrence,
    others: Sequence[Occurrence],
    pages: Sequence[tuple[str, int]],
) -> float | None:
    """Pages rank by their best hit, and then by name. None if only the query's page is right."""
    right = {other.sheet for other in others} - {own.sheet}
    ranked = dict.fromkeys([*(hit.sheet for hit in hits), *pages])
    verdicts = [page in right for page in ranked if page != own.sheet]
    return average_precision(verdicts, len(right)) if right else None


def average_precision(verdicts: Sequence[bool], total: int) -> float:
    """Not interpolated.

    >>> average_precision([True, False, False, True], 3)
    0.5
    """
    ranks = np.flatnonzero(verdicts) + 1
    return float((np.arange(1, len(ranks) + 1) / ranks).sum() / total)


def _overlaps(hits: Sequence[Box], truths: Sequence[Box]) -> NDArray[np.float64]:
    """Intersection over union, by hit and then by true box; 0 between different pages."""
    pages: dict[tuple[str, int], int] = {}
    found, true = (
        np.reshape(
            [(pages.setdefault(box.sheet, len(pages)), *box.rectangle) for box in boxes], (-1, 5)
        )
        for boxes in (hits, truths)
    )
    found = found[:, None]
    ends = np.minimum(found[..., 1:3] + found[..., 3:], true[:, 1:3] + true[:, 3:])
    shared = (ends - np.maximum(found[..., 1:3], true[:, 1:3])).clip(0).prod(axis=-1)
    union = found[..., 3:].prod(axis=-1) + true[:, 3:].prod(axis=-1) - shared
    return shared / union * (found[..., 0] == true[:, 0])
