"""The depth-first search that visits each concept once and lists its lower covers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.incidence import Indices, Offsets
from fca.kernels.columns import bar_hopeless_columns, most_cells, restrict_columns
from fca.kernels.covers import find_covers
from fca.kernels.jit import inline, kernel
from fca.kernels.machine import Pointer, at
from fca.kernels.merging import SCRATCH_PER_WORD, is_worth_merging, merge_rows
from fca.kernels.rows import Lists, find_covers_in_lists, restrict_rows, rows_of
from fca.kernels.tables import FOUND, NO_ROOM, SPARSE, Record, Workspace, high, low

CONCEPT = np.dtype([(field, np.int32) for field in ("support", "depth", "gains", "edges")])

FINISHED, PAUSED, NEEDS_ROOM = range(3)


class Problem(NamedTuple):
    starts: Offsets
    items: Indices
    keys: NDArray[np.int64]  # a random word for each attribute; an intent's hash is their XOR


class Output(NamedTuple):
    """Concepts in the order of their visit, each with its share of the two lists."""

    concepts: NDArray[np.void]
    gains: Indices  # the attributes that a concept has and its parent in the search has not
    edges: NDArray[np.int64]  # the hashes of its lower covers


@kernel
def search(problem: Problem, work: Workspace, states: NDArray[np.void], output: Output) -> int:
    """Go on from `state.depth` until all is visited, or allowance, output or workspace runs out."""
    state, gains, most = states[0], at(output.gains, 0), len(problem.keys) + 1
    while state.depth >= 0:
        parent, child = work.tables[state.depth], work.tables[state.depth + 1]
        if parent.child >= parent.stop:
            state.depth -= 1
            continue
        if (
            state.concepts >= min(state.allowance, len(output.concepts))
            or state.gains + most > len(output.gains)
            or state.edges + most > len(output.edges)
        ):
            return PAUSED

        gains_before, edges_before = state.gains, state.edges
        if parent.width == SPARSE:
            rows = rows_of(work, parent)
            if not state.depth:
                rows = Lists(at(problem.starts, 0), at(problem.items, 0))
            outcome = restrict_rows(work, state, parent, child, gains, rows)
        elif not _has_room(work, child, parent.cells_end + most_cells(parent)):
            outcome = NO_ROOM
        elif parent.width == 1:
            outcome = restrict_columns(work, state, parent, child, gains, 1)
        else:
            outcome = restrict_columns(work, state, parent, child, gains, parent.width)
        if outcome == FOUND and child.open and is_worth_merging(child):
            if _has_room(work, child, child.cells_end + SCRATCH_PER_WORD * child.width):
                merge_rows(at(work.cells, 0), child, state.with_edges != 0)
            else:
                outcome, state.gains = NO_ROOM, gains_before
        if outcome == NO_ROOM:
            return NEEDS_ROOM
        support = high(work.cells[parent.headers + parent.child])
        parent.child += 1
        if outcome != FOUND:
            continue

        if state.with_edges:
            child.hash = parent.hash
            for place in range(gains_before, state.gains):
                child.hash ^= problem.keys[gains[place]]
            _list_covers(work, state, child, at(problem.keys, 0), at(output.edges, state.edges))

        concept = output.concepts[state.concepts]
        concept.support, concept.depth = support, state.depth
        concept.gains, concept.edges = state.gains - gains_before, state.edges - edges_before
        state.concepts += 1

        if child.open:
            if child.width == 1:
                bar_hopeless_columns(work.cells, child, state.with_edges != 0, 1)
            elif child.width != SPARSE:
                bar_hopeless_columns(work.cells, child, state.with_edges != 0, child.width)
            child.child, child.stop = 0, child.open
            state.depth += 1
    return FINISHED


@inline
def _has_room(work: Workspace, child: Record, cells_end: int) -> bool:
    """Where there is none, the child's ends tell the caller how much is needed."""
    if cells_end <= len(work.cells):
        return True
    child.cells_end = cells_end
    return False


@inline
def _list_covers(
    work: Workspace, state: Record, table: Record, keys: Pointer, hashes: Pointer
) -> None:
    headers, members = at(work.cells, table.headers), at(work.members, 0)
    bits, scratch = at(work.cells, table.bits), at(work.picks, 0)
    if not table.count:
        state.members = 0
        hashes[0] = state.bottom_hash
        state.edges += state.bottom_is_empty
        return
    if table.width == SPARSE:
        found = find_covers_in_lists(work, table)
    elif table.width == 1:
        found = find_covers(bits, 1, table.count, scratch, members)
    else:
        found = find_covers(bits, table.width, table.count, scratch, members)
    cover, own_hash, cover_hash = -1, table.hash, 0
    for place in range(found):
        member = members[place]
        cover_hash = cover_hash if high(member) == cover else own_hash
        cover = high(member)
        cover_hash ^= keys[low(headers[low(member)])]
        hashes[cover] = cover_hash
    state.members = found
    state.edges += cover + 1
