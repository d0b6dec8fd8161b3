"""Reading the record of a page, and the two things that a search does with many records.

A record holds a pyramid of levels, each half the size of the last. A level is cut into tiles of
8 × 8 pixels, and stored as three planes: its words, its pixel blocks and its colours.
"""

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import inline, kernel
from symbols.retrieval.kernels.blocks import BLOCK_BYTES, cut
from symbols.retrieval.kernels.cells import CELL
from symbols.retrieval.kernels.lanes import LANES, best_lane

LEVELS = 6
TILE = 8
WORDS = 1024
_WORD_BYTES, _PIXEL_BYTES, _COLOUR_BYTES = 4 * 2, 4 * BLOCK_BYTES, 2
_TILE_BYTES = _WORD_BYTES + _PIXEL_BYTES + _COLOUR_BYTES


@inline
def _tiles(side: int, level: int) -> int:
    return (side - 1) // (TILE << level) + 1


@kernel
def record_size(height: int, width: int, levels: int) -> int:
    """The bytes in the first `levels` of a page's record."""
    tiles = 0
    for level in range(levels):
        tiles += _tiles(height, level) * _tiles(width, level)
    return tiles * _TILE_BYTES


@kernel
def planes(
    data: NDArray[np.uint8], page: NDArray[np.int64], level: int
) -> tuple[NDArray[np.uint16], NDArray[np.uint8], NDArray[np.uint8]]:
    """The words, blocks and colours of a level; `page` is its record's start, height and width."""
    rows, columns = _tiles(page[1], level), _tiles(page[2], level)
    words = page[0] + record_size(page[1], page[2], level)
    blocks = words + rows * columns * _WORD_BYTES
    colours = blocks + rows * columns * _PIXEL_BYTES
    return (
        data[words:blocks].view(np.uint16).reshape(2 * rows, 2 * columns),
        data[blocks:colours].reshape(2 * rows, 2 * columns, BLOCK_BYTES),
        data[colours : colours + rows * columns * _COLOUR_BYTES].reshape(rows, columns, 2),
    )


@kernel
def find_peaks(
    data: NDArray[np.uint8],
    pages: NDArray[np.int64],
    level: int,
    table: NDArray[np.int8],
    cells: NDArray[np.int64],
    step: int,
    trials: NDArray[np.float64],
    floor: int,
    peaks: NDArray[np.int32],
) -> int:
    """Fill `peaks` with the best local maxima over `floor`, as rows of (total, page, y, x).

    A place's total is the `best_lane` of the words at its `cells`. With a `step` of 2, places
    form a chequerboard. For each row (n, share) of `trials`, a place is dropped unless its first
    n cells reach that share of the floor. Returns the number of rows filled, which hold the best
    `len(peaks) // 2` at least.
    """
    margin, found = max(np.abs(cells).max(), 2), 0
    for page in range(len(pages)):
        words = planes(data, pages[page], level)[0]
        height, width = words.shape
        stride = width + 2 * margin
        padded = np.zeros((height + 2 * margin) * stride, np.uint16)  # word 0 is blank paper
        for y in range(height):
            source, target = words[y], padded[(y + margin) * stride + margin :]
            for x in range(width):
                target[x] = source[x] & (WORDS - 1)  # damage must not lead outside the table
        offsets = cells[:, 0] * stride + cells[:, 1]
        chosen, count = np.empty(words.size, np.int32), 0
        for y in range(height):
            start = (y + margin) * stride + margin + y % step
            row = chosen[count:]
            for i in range((width - y % step + step - 1) // step):
                row[i] = start + i * step
            count += (width - y % step + step - 1) // step
        for trial in range(len(trials)):
            first, needed = int(trials[trial, 0]), int(floor * trials[trial, 1]) * LANES
            passed = 0
            for place in chosen[:count]:
                chosen[np.uintp(passed)] = place
                passed += best_lane(table, padded, offsets, place, first) >= needed
            count = passed
        totals = np.zeros(len(padded), np.int32)
        for place in chosen[:count]:
            totals[place] = best_lane(table, padded, offsets, place, len(offsets))
        for place in chosen[:count]:
            if totals[place] > floor * LANES and _is_peak(totals, place, stride):
                y, x = divmod(place, stride)
                peaks[found] = np.int64(totals[place]), page, y - margin, x - margin
                found += 1
                if found == len(peaks):
                    found //= 2
                    peaks[:] = peaks[np.argsort(-peaks[:, 0], kind="mergesort")]
                    floor = peaks[found, 0] // LANES
    return found


@inline
def _is_peak(totals: NDArray[np.int32], place: int, stride: int) -> bool:
    for y in range(-2, 3):
        for x in range(-2, 3):
            other = place + y * stride + x
            if totals[other] + (other < place) > totals[place]:
                return False
    return True


@kernel
def cut_windows(
    data: NDArray[np.uint8],
    pages: NDArray[np.int64],
    frames: NDArray[np.float64],
    tones: NDArray[np.uint8],
    colours: NDArray[np.uint8],
) -> None:
    """Cut a window from each of `pages`; `frames` has x, y, pixel size, angle and widening."""
    rows, columns = colours.shape[1:3]
    for i in range(len(pages)):
        x, y, size, angle, widening = frames[i]
        level = min(max(int(np.floor(np.log2(size / 0.75))), 0), LEVELS - 1)
        x, y, size = x / 2**level, y / 2**level, size / 2**level
        cosine, sine = size * np.cos(angle), size * np.sin(angle)
        _, blocks, chroma = planes(data, pages[i], level)
        cut(blocks, x, y, cosine, sine, np.sqrt(widening), tones[i])
        for row in range(rows):
            for column in range(columns):
                u, v = 2 * CELL * (column + (1 - columns) / 2), 2 * CELL * (row + (1 - rows) / 2)
                across = min(max(int(x + cosine * u - sine * v) // TILE, 0), chroma.shape[1] - 1)
                down = min(max(int(y + sine * u + cosine * v) // TILE, 0), chroma.shape[0] - 1)
                for channel in range(2):
                    colours[i, row, column, channel] = chroma[down, across, channel]
