"""Making a child's table from a table of bit columns."""

from fca.kernels.covers import is_subset
from fca.kernels.jit import inline
from fca.kernels.machine import Pointer, at, compress, popcount
from fca.kernels.tables import (
    FOUND,
    NOT_OURS,
    Columns,
    Record,
    Workspace,
    columns_of,
    high,
    low,
    pair,
    place_columns,
    sort_falling,
)


@inline
def most_cells(parent: Record) -> int:
    """What a child's table may need: every column, and room to move each to the barred end."""
    return 2 * (parent.count + 1) * (parent.width + 1)


@inline
def restrict_columns(
    work: Workspace, state: Record, parent: Record, child: Record, gains: Pointer, width: int
) -> int:
    """Cut the parent's columns down to the extent in its column `parent.child`.

    Earlier columns stay open and later ones are barred. Those that fill the extent are the
    child's gains. `width` is the parent's, apart so that a constant 1 removes the inner loops.
    """
    source, position = columns_of(work.cells, parent, width), parent.child
    if _has_later_twin(source, position, parent.open):
        return NOT_OURS
    extent, support = at(source.bits, position * width), high(source.headers[position])
    picks, min_support = at(work.picks, 0), state.min_support

    gains[state.gains] = low(source.headers[position])
    gained, count = state.gains + 1, 0
    for column in range(position):
        shared = _shared_support(source, column, extent)
        gains[gained] = low(source.headers[column])
        gained += shared == support
        picks[count] = pair(shared, column)
        count += (shared >= min_support) & (shared < support)
    state.gains = gained
    child.open = count
    if not count and not state.with_edges:
        return FOUND
    sort_falling(picks, count)
    for column in range(position + 1, parent.count):
        shared = _shared_support(source, column, extent)
        picks[count] = pair(shared, column)
        count += shared >= min_support
    child.count = count

    new_width = _packed_width(source, extent) if width > 1 else 1
    repacking = 2 * new_width <= width
    new_width = new_width if repacking else width
    place_columns(child, parent.cells_end, count + child.open, new_width)
    child.lists_end = parent.lists_end
    target = columns_of(work.cells, child, new_width)
    for place in range(count):
        target.headers[place] = pair(high(picks[place]), low(source.headers[low(picks[place])]))
    if repacking:
        _copy_packed(source, extent, picks, count, target)
    else:
        _copy_masked(source, extent, picks, count, target)
    return FOUND


@inline
def bar_hopeless_columns(cells: Pointer, table: Record, keep: bool, width: int) -> None:
    """Close each open column that lies inside a barred one, for this table's whole subtree.

    A concept with its attribute would have the barred one too. Only covers still need such a
    column; unless told to `keep` it, it is dropped.
    """
    columns = columns_of(cells, table, width)
    barred, count = table.open, table.count
    first, end = barred, count
    for column in range(barred - 1, -1, -1):
        hopeless = False
        for other in range(barred, count):
            hopeless |= is_subset(
                at(columns.bits, column * width), at(columns.bits, other * width), width
            )
        if not hopeless:
            first -= 1
            _move(columns, column, first)
        elif keep:
            _move(columns, column, end)
            end += 1
    table.headers += first
    table.bits += first * width
    table.open = barred - first
    table.count = end - first


@inline
def _has_later_twin(columns: Columns, position: int, stop: int) -> bool:
    """Equal columns make one concept, which belongs to the last of them."""
    extent, support = at(columns.bits, position * columns.width), high(columns.headers[position])
    for other in range(position + 1, stop):
        if high(columns.headers[other]) != support:
            break
        if is_subset(extent, at(columns.bits, other * columns.width), columns.width):
            return True
    return False


@inline
def _shared_support(columns: Columns, column: int, extent: Pointer) -> int:
    bits, support = at(columns.bits, column * columns.width), 0
    for word in range(columns.width):
        support += popcount(bits[word] & extent[word]) << columns.weights[word]
    return support


@inline
def _move(columns: Columns, origin: int, destination: int) -> None:
    if origin != destination:
        columns.headers[destination] = columns.headers[origin]
        for word in range(columns.width):
            columns.bits[destination * columns.width + word] = columns.bits[
                origin * columns.width + word
            ]


@inline
def _copy_masked(
    source: Columns, extent: Pointer, picks: Pointer, count: int, target: Columns
) -> None:
    width = source.width
    for word in range(width):
        target.weights[word] = source.weights[word]
    for place in range(count):
        origin = at(source.bits, low(picks[place]) * width)
        for word in range(width):
            target.bits[place * width + word] = origin[word] & extent[word]


@inline
def _starts_word(filled: int, size: int, weight: int, last_weight: int) -> bool:
    """A packed word takes whole source words, and of one weight."""
    return (size > 0) & ((filled + size > 64) | (weight != last_weight))


@inline
def _packed_width(source: Columns, extent: Pointer) -> int:
    width, filled, weight = 0, 64, 0
    for word in range(source.width):
        size = popcount(extent[word])
        if _starts_word(filled, size, source.weights[word], weight):
            width, filled, weight = width + 1, 0, source.weights[word]
        filled += size
    return width


@inline
def _copy_packed(
    source: Columns, extent: Pointer, picks: Pointer, count: int, target: Columns
) -> None:
    """Copy only the extent's rows, so that deep tables come down to one word a column."""
    last, filled, weight = -1, 64, 0
    for word in range(source.width):
        mask = extent[word]
        if not mask:
            continue
        if _starts_word(filled, popcount(mask), source.weights[word], weight):
            last, filled, weight = last + 1, 0, source.weights[word]
            target.weights[last] = weight
        kept = (1 << filled) - 1
        for place in range(count):
            piece = compress(source.bits[low(picks[place]) * source.width + word], mask)
            cell = place * target.width + last
            target.bits[cell] = target.bits[cell] & kept | piece << filled
        filled += popcount(mask)
