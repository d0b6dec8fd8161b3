"""FIMI `.dat`: one line per object, listing the numbers of its attributes."""

from __future__ import annotations

import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fca.formats.parsed import Parsed, row_lists, rows_from_keys
from fca.formats.text import UnstorableError, error_at, read_text, shown, split_lines
from fca.incidence import Incidence

if TYPE_CHECKING:
    from fca.context import Context

_MAX_DIGITS = 100
_SMALL_NUMBERS = 2**22  # a table with this many places costs little, whatever the file's size


def read(path: Path) -> Parsed:
    rows, numbers = _parse_plain(path) or _parse_any(path)
    if not len(rows[len(rows) - 1]):
        logging.getLogger("fca").info(
            "%s ends with an empty line, which is an object without attributes.", path
        )
    return Parsed(rows, range(1, len(rows) + 1), numbers)


def _parse_plain(path: Path) -> tuple[Incidence, list[int]] | None:
    """Parse ASCII with numbers small enough to index a table, as nearly every file is."""
    from fca.kernels.fimi import measure, renumber, scan

    if not path.is_file():  # a pipe has no size, and can be read only once
        return None
    with path.open("rb", buffering=0) as stream:
        text = np.empty(path.stat().st_size + 1, np.uint8)
        size = stream.readinto(text.data)
    if not size or size != len(text) - 1:
        return None
    text[size] = ord("\n")
    if text[size - 1] == ord("\n"):
        text = text[:size]
    count, lines = measure(text)
    if count < 0:
        return None
    starts, items = np.empty(lines + 1, np.int64), np.empty(count + 1, np.int32)
    bound = scan(text, starts, items)
    if bound > max(size, _SMALL_NUMBERS):
        return None
    last_rows = np.zeros(bound + 1, np.int32)
    renumber(starts, items, last_rows)
    numbers = last_rows.nonzero()[0].tolist()
    return Incidence(starts, items[: starts[-1]], len(numbers)), numbers


def _parse_any(path: Path) -> tuple[Incidence, list[int]]:
    """Parse any encoding and numbers of any size, or say what is wrong."""
    intents = []
    for line, content in enumerate(split_lines(read_text(path)), 1):
        words = content.split()
        for word in words:
            if not (word.isascii() and word.isdigit() and len(word) <= _MAX_DIGITS):
                raise error_at(
                    path,
                    line,
                    f"{shown(word)} is not an attribute number; "
                    "list whole numbers from 0 up between spaces, or give --format baskets",
                )
        intents.append([int(word) for word in words])
    numbers = sorted({number for intent in intents for number in intent})
    return rows_from_keys(intents, numbers), numbers


def render(context: Context, lossy: bool = False) -> str:
    count, width = context.shape
    labels = context.attributes
    numbers = [int(name) for name in labels if re.fullmatch("0|[1-9][0-9]{0,99}", name)]
    numbered = len(numbers) == width and numbers == sorted(set(numbers))
    if not count:
        raise UnstorableError("a context without objects; write .cxt")
    if not lossy:
        counted = (tuple(map(str, range(first, first + count))) for first in (0, 1))
        if not numbered or context.objects not in counted:
            raise UnstorableError("names; write .cxt, or numbers with `fca convert --lossy`")
        if not np.bincount(context.rows.items, minlength=width).all():
            raise UnstorableError(
                "an attribute that no object has; write .cxt, or drop it with `fca convert --lossy`"
            )
    if not numbered:
        labels = tuple(map(str, range(1, width + 1)))
    return "".join(" ".join(map(labels.__getitem__, row)) + "\n" for row in row_lists(context.rows))
