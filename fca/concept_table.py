"""Concepts as rows of text, CSV or JSON, written piece by piece."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fca.concepts import Concepts
from fca.context import Context
from fca.incidence import Incidence, Indices

_NAMES_PER_PIECE = 1 << 19
_NEEDS_QUOTES = re.compile(r'^$|^\s|\s$|[,{}"\x00-\x1f\x7f-\x9f\u2028\u2029]')


class _Style(NamedTuple):
    name: Callable[[str], str]
    head: Callable[[list[str]], str]
    row: Callable[[list[str]], str]  # makes a template from the columns
    between_rows: str
    tail: str


def _plain(name: str) -> str:
    return json.dumps(name, ensure_ascii=False) if _NEEDS_QUOTES.search(name) else name


def _delimited(separator: str, quote: str) -> _Style:
    """A set is written in braces, which also keeps a spreadsheet from taking it for a formula."""

    def row(columns: list[str]) -> str:
        cells = (f"{quote}{{%s}}{quote}" if column in _SETS else "%s" for column in columns)
        return separator.join(cells) + "\n"

    def name(text: str) -> str:
        return _plain(text).replace('"', '""') if quote else _plain(text)

    return _Style(name, lambda columns: separator.join(columns) + "\n", row, "", "")


def _json_row(columns: list[str]) -> str:
    cells = (f'"{column}": ' + ("[%s]" if column in _SETS else "%s") for column in columns)
    return "\n{" + ", ".join(cells) + "}"


_SETS = ("intent", "extent")
STYLES = {
    ".tsv": _delimited("\t", ""),
    ".csv": _delimited(",", '"'),
    ".json": _Style(json.dumps, lambda _: '{"concepts": [', _json_row, ",", "\n]}\n"),
}


def render(
    context: Context, parts: Iterable[tuple[Concepts, Indices]], suffix: str, extents: bool = True
) -> Iterator[str]:
    """Yield the table of the numbered concepts of each part, in the style of a file suffix."""
    style = STYLES[suffix]
    columns = ["support", "intent", "extent"] if extents else ["support", "intent"]
    template = style.row(columns)
    attributes = _Speller(context.attributes, style.name)
    objects = _Speller(context.objects if extents else (), style.name)
    yield style.head(columns)
    separator = ""
    for concepts, all_numbers in parts:
        for numbers in _pieces(concepts, all_numbers, extents):
            cells = [concepts.supports[numbers].tolist(), attributes(concepts.intents(numbers))]
            if extents:
                cells.append(objects(concepts.extents(numbers)))
            rows = map(template.__mod__, zip(*cells, strict=True))
            yield separator + style.between_rows.join(rows)
            separator = style.between_rows
    yield style.tail


def _pieces(concepts: Concepts, numbers: Indices, extents: bool) -> list[Indices]:
    names = concepts.intent_sizes[numbers] + extents * concepts.supports[numbers] + 1
    cuts = np.flatnonzero(np.diff(np.cumsum(names) // _NAMES_PER_PIECE)) + 1
    return np.split(numbers, cuts) if len(numbers) else []


class _Speller:
    """Spells many sets with one `join`, by giving the last name of each set a line end."""

    def __init__(self, names: Sequence[str], escape: Callable[[str], str]) -> None:
        escaped = [escape(name) for name in names]
        self._words = np.array([[f"{name}, ", f"{name}\n"] for name in escaped], object).ravel()

    def __call__(self, sets: Incidence) -> list[str]:
        filled = sets.sizes > 0
        codes = 2 * sets.items
        codes[sets.starts[1:][filled] - 1] += 1
        lines = iter("".join(self._words[codes].tolist()).split("\n"))
        return [next(lines) if any_name else "" for any_name in filled.tolist()]
