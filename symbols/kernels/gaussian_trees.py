"""Growing and descending the one-class forest's trees, whose leaves are Gaussians.

Vectors are float32 rows, padded with zeros to a multiple of `LANES`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import inline, kernel, step
from symbols.kernels.lanes import LANES, load, multiply_add, repeat, store, total

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]

LEAF_ROWS = 6
_index = np.uint64  # spares the test for a negative index
_BLOCK = 128  # rows that descend together, so that one's comparison need not wait for another's


class Tree(NamedTuple):
    """All but `features` and `whitening` are in whitened coordinates."""

    features: Indices
    whitening: Floats
    """One row per feature; zero below the diagonal."""
    planes: Floats
    cuts: Floats
    children: Indices
    """Each split's two sides: a later split, or the bitwise complement of a leaf."""
    leaves: Floats
    """Each leaf's centre, then `LEAF_ROWS` - 1 axes along which distance counts less."""
    spreads: Floats


@inline
def _dot(left: Floats, left_row: int, right: Floats, right_row: int, width: int) -> Any:
    sums = repeat(0)
    for lane in range(0, width, LANES):
        values = load(left, left_row * width + lane)
        sums = multiply_add(values, load(right, right_row * width + lane), sums)
    return total(sums)


@inline
def _add(target: Floats, row: int, factor: Any, source: Floats, other: int, width: int) -> None:
    for lane in range(0, width, LANES):
        addend = load(target, row * width + lane)
        values = load(source, other * width + lane)
        store(target, row * width + lane, multiply_add(repeat(factor), values, addend))


@kernel
def widen(table: NDArray[np.float64], bounds: NDArray[np.float64]) -> None:
    """Lower and raise `bounds` to hold each column; numpy is slow to reduce short rows."""
    for row in range(len(table)):
        for column in range(table.shape[1]):
            bounds[0, column] = min(bounds[0, column], table[row, column])
            bounds[1, column] = max(bounds[1, column], table[row, column])


@kernel
def hash_rows(
    bits: NDArray[np.uint64], factors: NDArray[np.uint64], hashes: NDArray[np.uint64]
) -> None:
    """Whole numbers differ in their high bits only, so those are folded down first."""
    for row in range(len(bits)):
        mixed = np.uint64(0)
        for column in range(bits.shape[1]):
            word = bits[row, column]
            word = (word ^ (word >> np.uint64(32))) * factors[column]
            mixed += word ^ (word >> np.uint64(29))
        hashes[row] = mixed


@kernel
def grow(points: Floats, planes: Floats, cuts: Floats, children: Indices, leaf_of: Indices) -> int:
    """Halve shuffled `points` by 2-means until the leaves are small; count the splits."""
    order = np.arange(len(points))
    spans = np.zeros((len(points) + 1, 2), np.int64)
    means = np.empty((2, points.shape[1]), np.float32)
    spans[0, 1] = len(points)
    node, splits, leaves = 0, 1, 0
    while node < splits:
        start, stop = spans[node, 0], spans[node, 1]
        middle = start + _halve(points, order[start:stop], means, planes, cuts, node)
        for side, (first, last) in enumerate(((start, middle), (middle, stop))):
            if last - first > LEAF_ROWS and start < middle < stop:
                spans[splits, 0], spans[splits, 1] = first, last
                children[node, side] = splits
                splits += 1
            else:
                for place in range(first, last):
                    leaf_of[order[place]] = leaves
                children[node, side] = ~leaves
                # Equal points cannot be parted: both sides then lead to one leaf.
                leaves += side == 1 or start < middle < stop
        node += 1
    return splits


@step
def _halve(
    points: Floats, rows: Indices, means: Floats, planes: Floats, cuts: Floats, node: int
) -> int:
    """Set a node's plane, move the rows below it to the front, and count them."""
    width = points.shape[1]
    below = 0
    for other in rows[::-1]:
        for axis in range(width):
            means[0, axis], means[1, axis] = points[rows[0], axis], points[other, axis]
            below += means[0, axis] != means[1, axis]
        if below:
            break
    for _ in range(2):
        cut = 0.0
        for axis in range(width):
            planes[node, axis] = means[1, axis] - means[0, axis]
            cut += planes[node, axis] * (means[1, axis] + means[0, axis]) / 2
        cuts[node], below = cut, 0
        for place, row in enumerate(rows):
            is_below = _dot(points, row, planes, node, width) <= cuts[node]
            if is_below:
                rows[place], rows[below] = rows[below], row
                below += 1
        if below == 0 or below == len(rows):
            break
        for axis in range(width):
            means[0, axis] = means[1, axis] = 0
        for place, row in enumerate(rows):
            side = int(place >= below)
            _add(means, side, 1 / (len(rows) - below if side else below), points, row, width)
    return below


@kernel
def centre(points: Floats, leaf_of: Indices, sizes: Indices, centres: Floats) -> None:
    for row, leaf in enumerate(leaf_of):
        _add(centres, leaf, 1 / sizes[leaf], points, row, points.shape[1])


@kernel
def find_axes(offsets: Floats, leaf_of: Indices, ridges: Floats, leaves: Floats) -> None:
    """Fill in axes u such that I − Σ uuᵀ = (I + Σ ddᵀ / ridge)⁻¹, over a leaf's offsets d.

    Each offset is one Sherman-Morrison update. A leaf's last one follows from the others, as
    they sum to zero, so each is first mixed with those before it (Helmert's contrasts).
    """
    width = offsets.shape[1]
    seen = np.zeros(len(leaves), np.int64)
    sums = np.zeros((len(leaves), width), np.float32)
    contrast = np.empty((1, width), np.float32)
    for row, leaf in enumerate(leaf_of):
        count, first = seen[leaf], leaf * LEAF_ROWS
        if 0 < count < LEAF_ROWS:
            for axis in range(width):
                contrast[0, axis] = offsets[row, axis] - sums[leaf, axis] / count
            new = first + count
            _add(leaves, new, 1, contrast, 0, width)
            for old in range(first + 1, new):
                _add(leaves, new, -_dot(leaves, old, contrast, 0, width), leaves, old, width)
            weight = ridges[leaf] * (count + 1) / count + _dot(leaves, new, contrast, 0, width)
            _add(leaves, new, 1 / np.sqrt(weight) - 1, leaves, new, width)
        _add(sums, leaf, 1, offsets, row, width)
        seen[leaf] += 1


@kernel
def descend(table: Floats, tree: Tree, leaf_of: Indices, distances: Floats) -> None:
    """Find each row's leaf, and its squared Mahalanobis distance per feature from it."""
    width = tree.planes.shape[1]
    points = np.empty((_BLOCK, width), np.float32)
    active = np.empty(_BLOCK, np.int64)
    for start in range(0, len(table), _BLOCK):
        stop = start + _BLOCK
        rows, nodes, found = table[start:stop], leaf_of[start:stop], distances[start:stop]
        if width == LANES:  # a constant width unrolls the loops
            _descend_block(rows, tree, points, active, nodes, found, LANES)
        elif width == 2 * LANES:
            _descend_block(rows, tree, points, active, nodes, found, 2 * LANES)
        else:
            _descend_block(rows, tree, points, active, nodes, found, width)


@inline
def _descend_block(
    rows: Floats,
    tree: Tree,
    points: Floats,
    active: Indices,
    nodes: Indices,
    distances: Floats,
    width: int,
) -> None:
    features, whitening, planes, cuts, children, leaves, spreads = tree
    last = len(rows) - 1
    for lane in range(0, width, LANES):
        for row in range(0, len(rows), 4):  # four rows share each load of the matrix
            a, b = _index(row), _index(min(row + 1, last))
            c, d = _index(min(row + 2, last)), _index(min(row + 3, last))
            first = second = third = fourth = repeat(0)
            for place in range(min(len(features), lane + LANES)):
                weights, feature = load(whitening, place * width + lane), _index(features[place])
                first = multiply_add(repeat(rows[a, feature]), weights, first)
                second = multiply_add(repeat(rows[b, feature]), weights, second)
                third = multiply_add(repeat(rows[c, feature]), weights, third)
                fourth = multiply_add(repeat(rows[d, feature]), weights, fourth)
            store(points, row * width + lane, first)
            store(points, (row + 1) * width + lane, second)
            store(points, (row + 2) * width + lane, third)
            store(points, (row + 3) * width + lane, fourth)
    for row in range(len(rows)):
        active[row], nodes[row] = row, 0
    count = len(rows)
    while count:
        remaining = 0
        for place in range(count):
            row = active[_index(place)]
            node = nodes[_index(row)]
            is_above = _dot(points, row, planes, node, width) > cuts[_index(node)]
            nodes[_index(row)] = child = children[_index(node), _index(is_above)]
            active[_index(remaining)] = row
            remaining += child >= 0
        count = remaining
    for row in range(len(rows)):
        nodes[row] = leaf = ~nodes[row]
        _add(points, row, -1, leaves, leaf * LEAF_ROWS, width)
        distance = _dot(points, row, points, row, width)
        for axis in range(1, LEAF_ROWS):
            along = _dot(points, row, leaves, leaf * LEAF_ROWS + axis, width)
            distance -= along * along
        distances[row] = max(distance, 0) / spreads[leaf]
