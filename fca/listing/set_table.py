"""Rows of sets and numbers as text, CSV or JSON, written piece by piece."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.errors import InputError
from fca.files import StrPath, replacing
from fca.incidence import Incidence

Numbers = NDArray[Any]
Columns = Mapping[str, Sequence[str] | range | None]
"""The heading of each column, with what its sets' members stand for, or None for numbers."""
Cells = Sequence[Incidence | Numbers]

_NAMES_PER_PIECE = 1 << 19
_NEEDS_QUOTES = re.compile(r'^$|^\s|\s$|[,{}"\x00-\x1f\x7f-\x9f\u2028\u2029]')


class _Style(NamedTuple):
    name: Callable[[str], str]
    fraction: Callable[[float], str]
    head: Callable[[str, Columns], str]
    row: Callable[[Columns], str]  # makes a template, with %s for each column
    between_rows: str = ""
    tail: str = ""


def plain(name: str) -> str:
    """A name as it stands in a set, quoted if it could be misread."""
    return json.dumps(name, ensure_ascii=False) if _NEEDS_QUOTES.search(name) else name


def braced(names: Iterable[str]) -> str:
    return "{" + ", ".join(map(plain, names)) + "}"


def _delimited(separator: str, quote: str, fraction: Callable[[float], str]) -> _Style:
    """A set is written in braces, which also keeps a spreadsheet from taking it for a formula."""

    def row(columns: Columns) -> str:
        cells = ("%s" if names is None else f"{quote}{{%s}}{quote}" for names in columns.values())
        return separator.join(cells) + "\n"

    def name(text: str) -> str:
        return plain(text).replace('"', '""') if quote else plain(text)

    return _Style(name, fraction, lambda _, columns: separator.join(columns) + "\n", row)


def _json_row(columns: Columns) -> str:
    cells = (f'"{key}": ' + ("%s" if names is None else "[%s]") for key, names in columns.items())
    return "\n{" + ", ".join(cells) + "}"


STYLES = {
    ".tsv": _delimited("\t", "", "{:.6g}".format),
    ".csv": _delimited(",", '"', repr),
    ".json": _Style(
        json.dumps,
        lambda value: repr(value) if math.isfinite(value) else "null",
        lambda title, _: f'{{"{title}": [',
        _json_row,
        ",",
        "\n]}\n",
    ),
}


def render(title: str, columns: Columns, batches: Iterable[Cells], suffix: str) -> Iterator[str]:
    """Yield the table of these batches of rows, in the style of a file suffix."""
    from fca.listing.spelling import Field, Pool, spell_rows

    style = STYLES[suffix]

    def spelled(member: str | int) -> str:
        return style.name(member) if isinstance(member, str) else str(member)

    pools = [None if names is None else Pool.of(map(spelled, names)) for names in columns.values()]
    *openings, ending = (style.between_rows + style.row(columns)).split("%s")

    def field(pool: Pool | None, cells: Any, before: str) -> Field:
        if pool:
            return Field(pool, cells, before)
        spell = style.fraction if cells.dtype.kind == "f" else str
        return Field.of_numbers(cells, spell, before)

    yield style.head(title, columns)
    skipped = len(style.between_rows)
    for batch in batches:
        yield spell_rows([*map(field, pools, batch, openings)], ending)[skipped:]
        skipped = 0
    yield style.tail


def suffix_of(path: StrPath) -> str:
    if (suffix := Path(path).suffix.lower()) not in STYLES:
        raise InputError(f"{path}: name a format by its suffix: {', '.join(STYLES)}.")
    return suffix


def write(path: StrPath, texts: Iterable[str]) -> None:
    with replacing(path) as stream:
        stream.writelines(text.encode() for text in texts)


def batched(numbers: Numbers, names: Numbers) -> list[Numbers]:
    """Split the numbers of some rows, which hold this many names each, into modest batches."""
    cuts = np.flatnonzero(np.diff(np.cumsum(names + 1) // _NAMES_PER_PIECE)) + 1
    return np.split(numbers, cuts) if len(numbers) else []
