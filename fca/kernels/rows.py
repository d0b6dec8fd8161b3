"""Tables of index lists, for sparse data: making a child's table, and finding covers.

Such a table lists the columns of each row and the rows of each column. One pass over an extent's
rows then meets only the crosses that are there, where bit columns would be mostly zeros.
"""

from typing import NamedTuple

from fca.kernels.jit import inline, step
from fca.kernels.machine import Pointer, at
from fca.kernels.tables import (
    FOUND,
    NO_ROOM,
    NOT_OURS,
    SPARSE,
    Record,
    Workspace,
    columns_of,
    high,
    low,
    pair,
    place_columns,
    sort_falling,
)

# Reading one cross from a list costs about as much as this many words of bit columns.
WORDS_PER_CROSS = 12


class Lists(NamedTuple):
    """List `i` is `items[starts[i]:starts[i + 1]]`."""

    starts: Pointer
    items: Pointer


@inline
def rows_of(work: Workspace, table: Record) -> Lists:
    return Lists(at(work.cells, table.row_starts), at(work.lists, table.row_items))


@inline
def _columns_of(work: Workspace, table: Record) -> Lists:
    return Lists(at(work.cells, table.column_starts), at(work.lists, table.column_items))


@step
def restrict_rows(
    work: Workspace, state: Record, parent: Record, child: Record, gains: Pointer, rows: Lists
) -> int:
    """Do for index lists what `restrict_columns` does, and choose the form of the child's table."""
    position, headers = parent.child, at(work.cells, parent.headers)
    columns = _columns_of(work, parent)
    extent, support = at(columns.items, columns.starts[position]), high(headers[position])
    tallies, met, picks = at(work.tallies, 0), at(work.members, 0), at(work.picks, 0)
    met_count = _tally(rows, extent, support, tallies, met)

    outcome, gained, count, crosses = FOUND, state.gains, 0, 0
    for place in range(met_count):
        column = met[place]
        shared = tallies[column]
        if shared == support:
            if column > position:
                outcome = NOT_OURS
            gains[gained] = low(headers[column])
            gained += 1
        picks[count] = pair(shared, column)
        count += (column < position) & (shared >= state.min_support) & (shared < support)
    child.open = count

    if outcome == FOUND and (count or state.with_edges):
        sort_falling(picks, count)
        for place in range(met_count):
            column = met[place]
            picks[count] = pair(tallies[column], column)
            count += (column > position) & (tallies[column] >= state.min_support)
        for place in range(count):
            crosses += high(picks[place])
        child.count = count
        if _place_table(work, parent, child, support, crosses):
            # From here on `tallies` holds each column's new place, and `count` for none.
            for place in range(met_count):
                tallies[met[place]] = count
            for place in range(count):
                column = low(picks[place])
                tallies[column] = place
                work.cells[child.headers + place] = pair(high(picks[place]), low(headers[column]))
            if child.width == SPARSE:
                _fill_lists(work, child, rows, extent, support)
            else:
                _fill_bits(work, child, rows, extent, support)
        else:
            outcome = NO_ROOM

    for place in range(met_count):
        tallies[met[place]] = 0
    if outcome == FOUND:
        state.gains = gained
    return outcome


@inline
def _tally(rows: Lists, extent: Pointer, support: int, tallies: Pointer, met: Pointer) -> int:
    """Count each column's crosses in the extent, and list the columns met."""
    count = 0
    for member in range(support):
        row = extent[member]
        for place in range(rows.starts[row], rows.starts[row + 1]):
            column = rows.items[place]
            tally = tallies[column]
            tallies[column] = tally + 1
            met[count] = column
            count += tally == 0
    return count


@inline
def _place_table(
    work: Workspace, parent: Record, child: Record, support: int, crosses: int
) -> bool:
    """Lay the child's table out in the form that its own children will read faster, if it fits."""
    count, width = child.count, (support + 63) >> 6
    # The open columns make the children, but all columns take part in covers: weigh both alike.
    typical_support = crosses / max(count, 1)
    if child.open:
        open_crosses = 0
        for place in range(child.open):
            open_crosses += high(work.picks[place])
        typical_support = (typical_support * open_crosses / child.open) ** 0.5
    crosses_per_child = typical_support * crosses / support
    child.lists_end = parent.lists_end
    if count * width <= WORDS_PER_CROSS * crosses_per_child:
        place_columns(child, parent.cells_end, count + child.open + 1, width)
    else:
        child.width = SPARSE
        child.headers = parent.cells_end
        child.column_starts = child.headers + count
        child.row_starts = child.column_starts + count + 1
        child.cells_end = child.row_starts + support + 1
        child.column_items = parent.lists_end
        child.row_items = child.column_items + crosses
        child.lists_end = child.row_items + crosses + 1
    return child.cells_end <= len(work.cells) and child.lists_end <= len(work.lists)


@inline
def _fill_bits(work: Workspace, table: Record, rows: Lists, extent: Pointer, support: int) -> None:
    columns, places = columns_of(work.cells, table, table.width), at(work.tallies, 0)
    for word in range(columns.width):
        columns.weights[word] = 0
    for word in range((table.count + 1) * columns.width):
        columns.bits[word] = 0
    for member in range(support):
        row, words, bit = extent[member], at(columns.bits, member >> 6), 1 << (member & 63)
        for place in range(rows.starts[row], rows.starts[row + 1]):
            words[places[rows.items[place]] * columns.width] |= bit


@inline
def _fill_lists(work: Workspace, table: Record, rows: Lists, extent: Pointer, support: int) -> None:
    new_rows, columns = rows_of(work, table), _columns_of(work, table)
    places, headers, count = at(work.tallies, 0), at(work.cells, table.headers), table.count
    new_rows.starts[0] = filled = 0
    for member in range(support):
        row = extent[member]
        for place in range(rows.starts[row], rows.starts[row + 1]):
            column = places[rows.items[place]]
            new_rows.items[filled] = column
            filled += column < count
        new_rows.starts[member + 1] = filled

    # While filling, each column's next free place stands where its end will be.
    columns.starts[0] = filled = 0
    for column in range(count):
        columns.starts[column + 1] = filled
        filled += high(headers[column])
    for row in range(support):
        for place in range(new_rows.starts[row], new_rows.starts[row + 1]):
            column = new_rows.items[place]
            columns.items[columns.starts[column + 1]] = row
            columns.starts[column + 1] += 1


@step
def find_covers_in_lists(work: Workspace, table: Record) -> int:
    """Do for index lists what `find_covers` does.

    The columns that contain a column are those in all of its rows. In sparse data two or three
    rows usually leave none but itself.
    """
    rows, columns = rows_of(work, table), _columns_of(work, table)
    headers, marks = at(work.cells, table.headers), at(work.tallies, 0)
    supersets, members = at(work.picks, 0), at(work.members, 0)
    cover = found = 0
    for column in range(table.count):
        extent, support = at(columns.items, columns.starts[column]), high(headers[column])
        count = 0
        for place in range(rows.starts[extent[0]], rows.starts[extent[0] + 1]):
            supersets[count] = rows.items[place]
            count += high(headers[rows.items[place]]) >= support
        for member in range(1, support):
            if count == 1:
                break
            count = _keep_in_row(supersets, count, rows, extent[member], marks)

        # Equal columns make one cover, which the first of them reports.
        leads = True
        for place in range(count):
            leads &= (high(headers[supersets[place]]) == support) & (supersets[place] >= column)
        if leads:
            for place in range(count):
                members[found + place] = pair(cover, supersets[place])
            cover, found = cover + 1, found + count
    return found


@inline
def _keep_in_row(columns: Pointer, count: int, rows: Lists, row: int, marks: Pointer) -> int:
    for place in range(rows.starts[row], rows.starts[row + 1]):
        marks[rows.items[place]] = 1
    kept = 0
    for place in range(count):
        column = columns[place]
        columns[kept] = column
        kept += marks[column]
    for place in range(rows.starts[row], rows.starts[row + 1]):
        marks[rows.items[place]] = 0
    return kept
