"""The minimal sets that meet every edge of a hypergraph, for a run of hypergraphs.

This is MMCS (K. Murakami and T. Uno, 2014). It branches on the vertices of an edge that is not met
yet, and gives up as soon as some chosen vertex is no longer the only one to meet any edge.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.incidence import Indices, Offsets
from fca.kernels.families import Bits
from fca.kernels.jit import kernel, step
from fca.kernels.machine import lowest_bit, popcount
from fca.kernels.tables import Record

STATE = np.dtype([(field, np.int64) for field in ("graph", "depth", "found")])
UNOPENED = -1
_WORK_PER_CALL = 1 << 24


class Hypergraphs(NamedTuple):
    starts: Offsets
    edges: Bits


class Stack(NamedTuple):
    meets: Bits  # for each vertex, the edges that hold it
    # One row for each depth:
    unmet: Bits
    met_once: Bits
    allowed: Bits  # the vertices that a deeper level may choose
    untried: Bits
    chosen: Indices


class Found(NamedTuple):
    graphs: Indices
    starts: Offsets
    vertices: Indices


@kernel
def advance(graphs: Hypergraphs, stack: Stack, states: NDArray[np.void], found: Found) -> bool:
    """Fill `found` for a while, and say whether the last hypergraph is done."""
    state, work = states[0], 0
    state.found = 0
    while state.graph < len(graphs.starts) - 1:
        edges = graphs.edges[graphs.starts[state.graph] : graphs.starts[state.graph + 1]]
        start = found.starts[state.found]
        full = state.found == len(found.graphs) or start + len(stack.chosen) > len(found.vertices)
        if full or work > _WORK_PER_CALL:
            return False
        work += (len(edges) + 8) * (edges.shape[1] + 1)
        if state.depth == UNOPENED:
            _open(edges, stack)
            state.depth = 0
        elif not _choose(stack, state, (len(edges) + 63) >> 6):
            state.graph += state.depth == UNOPENED
            continue
        if _branch(edges, stack, state.depth):
            continue
        for place in range(state.depth):
            found.vertices[start + place] = stack.chosen[place]
        found.graphs[state.found] = state.graph
        found.starts[state.found + 1] = start + state.depth
        state.found += 1
    return True


@step
def _open(edges: Bits, stack: Stack) -> None:
    words = (len(edges) + 63) >> 6
    for word in range(words):
        stack.unmet[0, word] = stack.met_once[0, word] = 0
    for word in range(edges.shape[1]):
        stack.allowed[0, word] = 0
    for edge in range(len(edges)):
        stack.unmet[0, edge >> 6] |= 1 << (edge & 63)
        for word in range(edges.shape[1]):
            bits = edges[edge, word]
            while bits:
                vertex = 64 * word + lowest_bit(bits)
                if bits & -bits & ~stack.allowed[0, word]:
                    for each in range(words):
                        stack.meets[vertex, each] = 0
                stack.meets[vertex, edge >> 6] |= 1 << (edge & 63)
                bits &= bits - 1
            stack.allowed[0, word] |= edges[edge, word]


@step
def _branch(edges: Bits, stack: Stack, depth: int) -> bool:
    """Set up the vertices to try: those of the unmet edge with the fewest. False if all are met."""
    best, fewest = -1, len(stack.meets) + 1
    for word in range((len(edges) + 63) >> 6):
        bits = stack.unmet[depth, word]
        while bits and fewest > 1:
            edge, count = 64 * word + lowest_bit(bits), 0
            bits &= bits - 1
            for each in range(edges.shape[1]):
                count += popcount(edges[edge, each] & stack.allowed[depth, each])
            if count < fewest:
                best, fewest = edge, count
    for word in range(edges.shape[1]):
        vertices = edges[best, word] if best >= 0 else 0
        stack.untried[depth, word] = vertices & stack.allowed[depth, word]
    return best >= 0


@step
def _choose(stack: Stack, state: Record, words: int) -> bool:
    """Go down by the next untried vertex if the set stays minimal, or up if there is none."""
    depth, word = state.depth, 0
    while word < stack.untried.shape[1] and not stack.untried[depth, word]:
        word += 1
    if word == stack.untried.shape[1]:
        state.depth -= 1
        return False
    vertex = 64 * word + lowest_bit(stack.untried[depth, word])
    stack.untried[depth, word] ^= 1 << (vertex & 63)
    for word in range(words):
        meets, unmet = stack.meets[vertex, word], stack.unmet[depth, word]
        stack.met_once[depth + 1, word] = stack.met_once[depth, word] & ~meets | unmet & meets
        stack.unmet[depth + 1, word] = unmet & ~meets
    for place in range(depth):
        earlier, word = stack.chosen[place], 0
        while word < words and not stack.meets[earlier, word] & stack.met_once[depth + 1, word]:
            word += 1
        if word == words:
            return False
    for word in range(stack.untried.shape[1]):
        stack.allowed[depth + 1, word] = stack.allowed[depth, word] & ~stack.untried[depth, word]
    stack.chosen[depth] = vertex
    state.depth += 1
    return True
