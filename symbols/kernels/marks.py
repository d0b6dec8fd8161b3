"""Connected marks as runs of ink. OpenCV's labelling visits the paper too, in several passes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel

Numbers = NDArray[np.int32]
Floats = NDArray[np.float32]


@kernel
def find_marks(mask: NDArray[Any]) -> tuple[Numbers, Numbers]:
    """The row, start, end and mark of each run; the left, top, right, bottom and area of each mark.

    Pixels that touch at a corner are connected. Ends, rights and bottoms lie just outside.
    """
    runs = _runs(mask)
    count, first_above = 0, 0
    # Until the marks are numbered, each run points to an earlier one of its mark, or to itself.
    for run in range(len(runs)):
        y, start, end = runs[run, 0], runs[run, 1], runs[run, 2]
        while runs[first_above, 0] < y - 1 or (
            runs[first_above, 0] < y and runs[first_above, 2] < start
        ):
            first_above += 1
        above = first_above
        while runs[above, 0] < y and runs[above, 1] <= end:
            own, other = runs[run, 3], above
            while runs[other, 3] != other:
                runs[other, 3] = runs[runs[other, 3], 3]
                other = runs[other, 3]
            runs[run, 3] = runs[max(own, other), 3] = min(own, other)
            above += 1
    stats = np.empty((len(runs), 5), np.int32)
    for run in range(len(runs)):
        y, start, end, earlier = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        mark = runs[run, 3] = count if earlier == run else runs[earlier, 3]
        if earlier == run:
            stats[mark, 0], stats[mark, 1], stats[mark, 2], stats[mark, 4] = start, y, end, 0
            count += 1
        stats[mark, 0], stats[mark, 2] = min(stats[mark, 0], start), max(stats[mark, 2], end)
        stats[mark, 3] = y + 1
        stats[mark, 4] += end - start
    return runs, stats[:count]


@kernel
def _runs(mask: NDArray[Any]) -> Numbers:
    height, width = mask.shape
    runs = np.empty((height * (width + 1) // 2, 4), np.int32)  # only the pages used are touched
    edges, count = np.empty(width + 2, np.int32), 0
    for y in range(height):
        # Without branches, which specks would defeat.
        found, before = np.uint32(0), np.uint8(0)
        for x in range(width):
            edges[found] = x
            found += np.uint32(mask[y, x] ^ before)
            before = mask[y, x]
        edges[found] = width
        for edge in range(0, found, 2):
            runs[count, 0], runs[count, 3] = y, count
            runs[count, 1], runs[count, 2] = edges[edge], edges[edge + 1]
            count += 1
    return runs[:count]


@kernel
def draw_marks(runs: Numbers, kept: NDArray[np.bool_], shape: tuple[int, ...]) -> NDArray[Any]:
    mask = np.zeros(shape, np.uint8)
    for run in range(len(runs)):
        if kept[runs[run, 3]]:
            mask[runs[run, 0], runs[run, 1] : runs[run, 2]] = 1
    return mask


@kernel
def sum_marks(runs: Numbers, count: int, values: Floats) -> NDArray[np.float64]:
    """The sum of `values` under each of the `count` marks."""
    sums = np.zeros(count)
    for run in range(len(runs)):
        for x in range(runs[run, 1], runs[run, 2]):
            sums[runs[run, 3]] += values[runs[run, 0], x]
    return sums


@kernel
def far_and_small(stats: Numbers, sizes: NDArray[Any], distance: float) -> NDArray[np.bool_]:
    """The marks that lie outside the box around the large ones, by this share of its size."""
    left, top, right, bottom, largest = 2**31, 2**31, 0, 0, 0.0
    for size in sizes:
        largest = max(largest, size)
    for mark in range(len(stats)):
        if sizes[mark] >= 0.05 * largest:
            left, top = min(left, stats[mark, 0]), min(top, stats[mark, 1])
            right, bottom = max(right, stats[mark, 2]), max(bottom, stats[mark, 3])
    margin, far = distance * max(right - left, bottom - top), np.empty(len(stats), np.bool_)
    for mark in range(len(stats)):
        across = max(left - stats[mark, 2], stats[mark, 0] - right)
        far[mark] = max(across, top - stats[mark, 3], stats[mark, 1] - bottom) > margin
    return far


@kernel
def stroke_width(mask: NDArray[Any]) -> float:
    """The mean width of the strokes: twice their area over the length of their outline."""
    area = outline = 0
    for y in range(len(mask)):
        row, above = mask[y], mask[max(y - 1, 0)]
        area += row[0]
        outline += row[0] ^ above[0]
        for x in range(len(row) - 1):
            area += row[x + 1]
            outline += (row[x + 1] + row[x] + above[x + 1] + above[x]) & 3 != 0
    return 2 * area / max(outline, 1)


@kernel
def usual_tone(values: Floats, within: NDArray[Any]) -> float:
    """The tone of most ink: the mean of the positive values in a mask, each weighted by itself."""
    flat, inside = values.reshape(-1), within.reshape(-1)
    mass = squares = 0
    for place in range(len(flat)):
        # In whole numbers, whose sums are vectorised.
        value = np.int32(max(flat[place], np.float32(0)) * np.float32(1024)) * inside[place]
        mass += value
        squares += value * value
    return squares / max(mass, 1) / 1024
