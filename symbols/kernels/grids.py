"""The loops behind the grid descriptor. An element is a row of x, y, direction and weight."""

import math

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel

Floats = NDArray[np.float32]

CELLS = 4


@kernel
def stroke_elements(marked: NDArray[np.bool_], smooth: Floats, signed: bool) -> Floats:
    """One element per marked pixel, with the direction across the stroke in `smooth`.

    An edge has a gradient, which is `signed`. On a ridge the gradients of the two flanks cancel,
    so their doubled angles are summed instead.
    """
    elements = np.empty((marked.sum(), 4), np.float32)
    count = 0
    for y in range(2, marked.shape[0] - 2):
        for x in range(2, marked.shape[1] - 2):
            if not marked[y, x]:
                continue
            cosine = sine = 0.0
            for row in range(y - 1, y + 2):
                for column in range(x - 1, x + 2):
                    across = smooth[row, column + 1] - smooth[row, column - 1]
                    down = smooth[row + 1, column] - smooth[row - 1, column]
                    cosine += across if signed else across * across - down * down
                    sine += down if signed else 2 * across * down
            angle = math.atan2(sine, cosine) / (1 if signed else 2)
            # A diagonal stroke has fewer pixels for its length.
            length = 1 / max(abs(math.cos(angle)), abs(math.sin(angle)))
            elements[count] = float(x), float(y), angle, length
            count += 1
    return elements[:count]


@kernel
def farthest_points(elements: Floats, most: int) -> Floats:
    """Evenly spread places: each is the element farthest from those taken before."""
    points = np.empty((min(most, len(elements)), 2), np.float32)
    xs, ys = elements[:, 0].astype(np.int32), elements[:, 1].astype(np.int32)
    gaps = np.full(len(elements), 1 << 30, np.int32)
    taken = 0
    for point in points:
        x, y = xs[taken], ys[taken]
        point[0], point[1] = x, y
        for element in range(len(gaps)):
            gap = np.int32((xs[element] - x) ** 2 + (ys[element] - y) ** 2)
            gaps[element] = min(gaps[element], gap)
        taken = int(gaps.argmax())
    return points


@kernel
def fill_grids(
    elements: Floats,
    points: Floats,
    centre: float,
    reach: float,
    period: float,
    upright: bool,
    histograms: Floats,
) -> None:
    """Histogram the directions in a grid of half-width `reach` around each point.

    Each element is shared linearly between the nearest cells and directions. A histogram is
    scaled to sum 1 and square-rooted, so that Euclidean distance is Hellinger's.
    """
    bins = histograms.shape[1] // CELLS**2
    # A ring of spare cells takes what spills over the edge, which saves tests in the loop.
    grid = np.empty((CELLS + 2, CELLS + 2, bins), np.float32)
    for point in range(len(points)):
        x, y = points[point]
        facing = 0.0 if upright else math.atan2(y - centre, x - centre)
        cosine = math.cos(facing) * CELLS / (2 * reach)
        sine = math.sin(facing) * CELLS / (2 * reach)
        grid[:] = 0
        for element in range(len(elements)):
            right, down = elements[element, 0] - x, elements[element, 1] - y
            u = right * cosine + down * sine + (CELLS + 1) / 2
            v = down * cosine - right * sine + (CELLS + 1) / 2
            if not (0 < u < CELLS + 1 and 0 < v < CELLS + 1):
                continue
            turn = (elements[element, 2] - facing) * (bins / period) + 4 * bins
            column, row, low = int(u), int(v), int(turn)
            for step_down in range(2):
                for step_right in range(2):
                    share = elements[element, 3] * (v - row if step_down else row + 1 - v)
                    share *= u - column if step_right else column + 1 - u
                    cell_row, cell_column = row + step_down, column + step_right
                    # `bins` is a power of two, so the mask wraps directions around.
                    grid[cell_row, cell_column, low & (bins - 1)] += share * (low + 1 - turn)
                    grid[cell_row, cell_column, (low + 1) & (bins - 1)] += share * (turn - low)
        inner = grid[1:-1, 1:-1].ravel()
        total = inner.sum()
        for place in range(len(inner)):
            histograms[point, place] = math.sqrt(inner[place] / total)
