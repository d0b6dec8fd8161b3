"""The loops behind the grid descriptor. An element is a row of x, y, direction and weight."""

import math

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel
from symbols.kernels.lanes import LANES, aligned, load, multiply_add, repeat, store, total

Floats = NDArray[np.float32]

RIGHT, OUTWARD, ACROSS = range(3)
"""Which way a grid faces: as the canvas does, away from its centre, or across its own stroke."""

CELLS = 4  # so that a grid's cells fill the lanes
STEPS = 32
"""Places are rounded to this many steps a cell."""
_ELEMENT_BITS = 15  # enough for each pixel of a canvas, beside a squared distance on it

# From half a cell outside the grid on either side: each step's share in each column, and row.
_places = (np.arange((CELLS + 1) * STEPS) + 0.5) / STEPS - 1
_tents = np.maximum(1 - abs(_places[:, None] - np.arange(CELLS)), 0).astype(np.float32)
_IN_COLUMNS, _IN_ROWS = np.tile(_tents, CELLS), _tents.repeat(CELLS, axis=1)


@kernel
def sample_grids(
    elements: Floats,
    samples: int,
    signed: bool,
    faces: int,
    reach: float,
    centre: float,
    place_scale: float,
) -> tuple[Floats, Floats]:
    """Evenly spread points, and for each its grid followed by its position as the grid sees it."""
    chosen = farthest_points(elements, samples)
    # An edge has a dark and a light side; a middle line's direction has no sign.
    directions, period = (8, 2 * np.pi) if signed else (4, np.pi)
    points, facings = np.empty((len(chosen), 2), np.float32), np.empty(len(chosen), np.float32)
    vectors = np.zeros((len(chosen), directions * LANES + 2), np.float32)
    for point, element in enumerate(chosen):
        x, y, across = elements[element, 0], elements[element, 1], elements[element, 2]
        right, down = (x - centre) * place_scale, (y - centre) * place_scale
        facing = 0.0 if faces == RIGHT else math.atan2(down, right)
        if faces == ACROSS:
            facing = across + np.pi * (math.cos(across - facing) < 0)
        points[point, 0], points[point, 1], facings[point] = x, y, facing
        vectors[point, -2] = right * math.cos(facing) + down * math.sin(facing)
        vectors[point, -1] = down * math.cos(facing) - right * math.sin(facing)
    fill_grids(elements, points, facings, reach, period, vectors)
    return points, vectors


@kernel
def farthest_points(elements: Floats, most: int) -> NDArray[np.int32]:
    """The positions of evenly spread elements: each is the farthest from those taken before."""
    points = np.empty(min(most, len(elements)), np.int32)
    xs, ys = elements[:, 0].astype(np.int32), elements[:, 1].astype(np.int32)
    gaps = np.full(len(elements), 2**31 - 1, np.int32)
    taken = 0
    for point in range(len(points)):
        x, y = xs[taken], ys[taken]
        points[point] = taken
        # A gap carries its element in the low bits, so that one vectorised maximum finds both.
        widest = np.int32(0)
        for element in range(len(gaps)):
            gap = np.int32((xs[element] - x) ** 2 + (ys[element] - y) ** 2)
            gaps[element] = min(gaps[element], np.int32(gap << _ELEMENT_BITS | element))
            widest = max(widest, gaps[element])
        taken = int(widest) & (1 << _ELEMENT_BITS) - 1
    return points


@kernel
def fill_grids(
    elements: Floats,
    points: Floats,
    facings: Floats,
    reach: float,
    period: float,
    histograms: Floats,
) -> None:
    """Histogram the directions in a grid of half-width `reach` around each point, turned.

    Each element is shared linearly between the nearest cells and directions. A histogram, the
    cells of each direction in turn, is scaled to sum 1 and square-rooted, so that Euclidean
    distance is Hellinger's. Columns after the last whole direction are left alone.
    """
    bins, span, nothing = histograms.shape[1] // LANES, len(_IN_ROWS), repeat(np.float32(0))
    xs, ys, weights = elements[:, 0].copy(), elements[:, 1].copy(), elements[:, 3].copy()
    turns = elements[:, 2] * np.float32(bins / period)
    columns, rows = np.empty(len(xs), np.int32), np.empty(len(xs), np.int32)
    in_columns, in_rows = aligned(_IN_COLUMNS), aligned(_IN_ROWS)
    grid, inside = aligned(np.zeros(bins * LANES, np.float32)), np.empty(len(xs), np.uint32)
    for point in range(len(points)):
        x, y = points[point, 0], points[point, 1]
        facing = facings[point]
        cosine = np.float32(math.cos(facing) * STEPS * CELLS / (2 * reach))
        sine = np.float32(math.sin(facing) * STEPS * CELLS / (2 * reach))
        # Both offsets keep the numbers positive, so that truncation rounds down.
        middle, ahead = np.float32(1.5 * span), np.float32((4 - facing / period) * bins)
        for element in range(len(xs)):
            right, down = xs[element] - x, ys[element] - y
            columns[element] = np.int32(right * cosine + down * sine + middle) - span
            rows[element] = np.int32(down * cosine - right * sine + middle) - span
        count = np.uint32(0)
        for element in range(len(xs)):  # without a branch, which would often be mispredicted
            inside[count] = element
            count += np.uint32(max(np.uint32(columns[element]), np.uint32(rows[element])) < span)
        for element in inside[:count]:
            column, row = columns[element] * LANES, rows[element] * LANES
            shares = multiply_add(load(in_columns, column), load(in_rows, row), nothing)
            turn = turns[element] + ahead
            low = int(turn)
            upper = weights[element] * (turn - np.float32(low))
            for direction, weight in (low, weights[element] - upper), (low + 1, upper):
                place = (direction & bins - 1) * LANES  # `bins` is a power of two
                store(grid, place, multiply_add(shares, repeat(weight), load(grid, place)))
        whole = np.float32(0)
        for direction in range(bins):
            whole += total(load(grid, direction * LANES))
        for place in range(bins * LANES):
            histograms[point, place] = np.sqrt(grid[place] / whole)
            grid[place] = 0
