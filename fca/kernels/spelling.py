"""Copying names into rows of text."""

from fca.incidence import Bytes, Indices, Offsets
from fca.kernels.jit import inline, kernel

SEPARATOR = ", "
_SEPARATOR_SIZE = len(SEPARATOR)


@kernel
def add_lengths(
    text_starts: Offsets, starts: Offsets, items: Indices, frame: Offsets, lengths: Offsets
) -> None:
    """Add to each row's length what `write_field` will write there."""
    for row in range(len(lengths)):
        if starts[row] == starts[row + 1]:
            lengths[row] += frame[3] - frame[2]
            continue
        length = frame[2] - _SEPARATOR_SIZE
        for item in items[starts[row] : starts[row + 1]]:
            length += text_starts[item + 1] - text_starts[item]
        lengths[row] += length


@kernel
def write_field(
    texts: Bytes,
    text_starts: Offsets,
    starts: Offsets,
    items: Indices,
    framing: Bytes,
    frame: Offsets,
    cursors: Offsets,
    page: Bytes,
) -> None:
    """Write one set at each row's cursor, and move that on.

    Each of `texts` ends with the separator, which the last of a set leaves out. `frame` divides
    `framing` into what comes before a set, what comes after it, and what replaces an empty one.
    """
    for row in range(len(cursors)):
        cursor, first, end = cursors[row], starts[row], starts[row + 1]
        if first == end:
            cursors[row] = _copy(framing, frame[2], frame[3], page, cursor)
            continue
        cursor = _copy(framing, frame[0], frame[1], page, cursor)
        for place in range(first, end):
            stop = text_starts[items[place] + 1] - _SEPARATOR_SIZE * (place == end - 1)
            cursor = _copy(texts, text_starts[items[place]], stop, page, cursor)
        cursors[row] = _copy(framing, frame[1], frame[2], page, cursor)


@inline
def _copy(source: Bytes, start: int, stop: int, page: Bytes, cursor: int) -> int:
    for offset in range(stop - start):
        page[cursor + offset] = source[start + offset]
    return cursor + stop - start
