"""Merging the rows of a table that its subtree cannot tell apart.

In dense icebergs extents stay large, so repacking gains little; but few columns are left, and most
rows are alike in them. A group of 13 such rows becomes three rows, of weights 8, 4 and 1.
"""

from fca.kernels.jit import inline, step
from fca.kernels.machine import Pointer, at, shift_right
from fca.kernels.tables import Columns, Record, columns_of

MIN_WIDTH = 32
MIN_OPEN = 8
SCRATCH_PER_WORD = 7 * 64
_SCRAMBLER = 0x2545F4914F6CDD1D


@inline
def is_worth_merging(table: Record) -> bool:
    return table.width >= MIN_WIDTH and table.open >= MIN_OPEN and table.count <= 64


@step
def merge_rows(cells: Pointer, table: Record, with_edges: bool) -> None:
    """Rewrite the table with merged rows if that narrows it, using the cells after it as scratch.

    Covers depend on every column. Concepts alone depend on the open ones, and on whether a barred
    column holds all the rows of a group.
    """
    columns = columns_of(cells, table, table.width)
    block = at(cells, table.cells_end)
    rows, sizes = at(block, 64), at(block, 64 + 64 * table.width)
    telling = shift_right(-1, 64 - (table.count if with_edges else table.open))
    groups = _group_rows(columns, table.count, telling, block, rows, sizes)

    width = 0
    for weight in range(31):
        members = 0
        for group in range(groups):
            members += sizes[group] >> weight & 1
        width += (members + 63) >> 6
    if 4 * width > 3 * table.width:
        return

    table.width, word = width, 0
    for weight in range(31):
        filled = 0
        for group in range(groups):
            block[filled] = rows[group]
            filled += sizes[group] >> weight & 1
            if filled == 64 or (filled and group == groups - 1):
                _transpose(block, filled)
                for column in range(table.count):
                    columns.bits[column * width + word] = block[column]
                columns.weights[word] = weight
                word, filled = word + 1, 0


@inline
def _group_rows(
    columns: Columns, count: int, telling: int, block: Pointer, rows: Pointer, sizes: Pointer
) -> int:
    """Give each group of rows that agree in `telling` its common bits and its size."""
    slots, slot_bits = at(sizes, 64 * columns.width), 7
    while 1 << slot_bits < 128 * columns.width:
        slot_bits += 1
    for slot in range(1 << slot_bits):
        slots[slot] = -1
    groups = 0
    for word in range(columns.width):
        for column in range(count):
            block[column] = columns.bits[column * columns.width + word]
        _transpose(block, count)
        for place in range(64):
            row = block[place]
            if not row & telling:
                continue
            slot = shift_right((row & telling) * _SCRAMBLER, 64 - slot_bits)
            while slots[slot] >= 0 and (rows[slots[slot]] ^ row) & telling:
                slot = (slot + 1) & ((1 << slot_bits) - 1)
            if slots[slot] < 0:
                slots[slot], rows[groups], sizes[groups] = groups, row, 0
                groups += 1
            rows[slots[slot]] &= row
            sizes[slots[slot]] += 1 << columns.weights[word]
    return groups


@inline
def _transpose(block: Pointer, filled: int) -> None:
    """Transpose a 64 × 64 bit matrix, of which `filled` words are set, by swapping quadrants."""
    for word in range(filled, 64):
        block[word] = 0
    mask = 0xFFFFFFFF
    for level in range(6):
        half = 32 >> level
        for start in range(0, 64, 2 * half):
            for word in range(start, start + half):
                swapped = (block[word] >> half ^ block[word + half]) & mask
                block[word] ^= swapped << half
                block[word + half] ^= swapped
        mask ^= mask << (half >> 1)
