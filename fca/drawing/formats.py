"""The formats of diagrams, and how many concepts each takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from fca.errors import InputError, LimitError
from fca.files import StrPath

MAX_LAID_OUT = 1000
MAX_EXPLORED = 100_000


class Format(NamedTuple):
    writer: str
    """A module of `fca.drawing.writers`."""
    max_concepts: int | None


FORMATS = {
    ".svg": Format("svg", MAX_LAID_OUT),
    ".pdf": Format("pdf", MAX_LAID_OUT),
    ".png": Format("png", MAX_LAID_OUT),
    ".tex": Format("tikz", MAX_LAID_OUT),
    ".dot": Format("dot", MAX_LAID_OUT),
    ".graphml": Format("graphml", None),
    ".json": Format("json", None),
    ".html": Format("html", MAX_EXPLORED),
}


def format_of(path: StrPath) -> Format:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(
            f"{path} does not end in a lattice format; use {', '.join(FORMATS)} or .lattice."
        )
    return FORMATS[suffix]


def check_suffix(path: StrPath) -> None:
    """Refuse a file name whose suffix names no format."""
    format_of(path)


def max_concepts(path: StrPath) -> int | None:
    """The most concepts that the file's format takes, or `None` if it takes any number."""
    return format_of(path).max_concepts


def check_size(path: StrPath, concepts: int) -> None:
    """Refuse more concepts than the file's format takes."""
    limit = max_concepts(path)
    if limit is not None and concepts > limit:
        raise too_large(str(path), limit)


@contextmanager
def limited(path: StrPath | None, most: int | None = None) -> Iterator[int | None]:
    """Give the `max_concepts` at which a build for this file stops, and word its refusal."""
    limit = None if path is None else max_concepts(path)
    if limit is None or (most is not None and most < limit):
        yield most
        return
    try:
        yield limit
    except LimitError as error:
        raise too_large(str(path), limit) from error


def too_large(target: str, limit: int) -> LimitError:
    explorer = f", or explore up to {MAX_EXPLORED:,} in an .html file" * (limit < MAX_EXPLORED)
    return LimitError(
        f"{target} can show at most {limit:,} concepts, and there are more; draw fewer with "
        f"--min-support, --top {limit // 10}, --aoc (the AOC-poset) or --around NAME "
        f"(the neighbourhood of one concept){explorer}."
    )
