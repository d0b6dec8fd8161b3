"""Histograms of gradient directions in cells of 4 × 4 pixels, and patches of 3 × 3 cells."""

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel

CELL = 4
DIRECTIONS = 8
PATCH = 9 * DIRECTIONS

_ZERO, _ROOT_TWO = np.float32(0), np.float32(2**0.5)
_TENT = np.array([1, 3, 5, 7, 7, 5, 3, 1], np.float32) / 32


@kernel
def pool_gradients(image: NDArray[np.uint8], cells: NDArray[np.float32]) -> None:
    """Fill `cells` with the mean gradient in each direction, under a tent two cells wide."""
    height, width = image.shape
    padded = width + CELL
    split = np.zeros((DIRECTIONS, padded), np.float32)
    across, down = np.zeros(padded, np.float32), np.zeros(padded, np.float32)
    # A row of pixels feeds two rows of cells: the one being finished, and the next.
    upper, lower = np.zeros(split.size, np.float32), np.zeros(split.size, np.float32)
    flat = split.reshape(-1)
    for y in range(-2, CELL * len(cells) + 2):
        above, below = image[min(max(y - 1, 0), height - 1)], image[min(max(y + 1, 0), height - 1)]
        row = image[min(max(y, 0), height - 1)]
        for x in range(width - 2):
            across[x + 3] = np.float32(row[x + 2]) - np.float32(row[x])
        for x in range(width):
            down[x + 2] = np.float32(below[x]) - np.float32(above[x])
        # A gradient is the sum of one step along an axis and one along a diagonal.
        for turn in range(4):
            axial, diagonal = split[2 * turn], split[2 * turn + 1]
            first, second = (down, across) if turn % 2 else (across, down)
            first_sign = np.float32(1 if turn < 2 else -1)
            second_sign = np.float32(1 if turn in (0, 3) else -1)
            for x in range(padded):
                u, v = first_sign * first[x], second_sign * second[x]
                axial[x] = max(u - abs(v), _ZERO)
                diagonal[x] = max(min(u, v), _ZERO) * _ROOT_TWO
        phase = (y + 2) % CELL
        falling, rising = _TENT[phase + CELL], _TENT[phase]
        for i in range(len(flat)):
            upper[i] += falling * flat[i]
            lower[i] += rising * flat[i]
        if phase == CELL - 1:
            if y > CELL:
                finished = cells[y // CELL - 1]
                for direction in range(DIRECTIONS):
                    sums = upper[direction * padded :]
                    for column in range(len(finished)):
                        total = _ZERO
                        for tap in range(2 * CELL):
                            total += _TENT[tap] * sums[np.uintp(CELL * column + tap)]
                        finished[column, direction] = total
            upper, lower = lower, upper
            lower[:] = 0


@kernel
def normalise_contrast(cells: NDArray[np.float32], noise: float, faint: float) -> None:
    """Divide each cell by the strength of those around it, and take square roots."""
    height, width, _ = cells.shape
    floor = np.float32(noise)
    strength = np.zeros((height + 2, width + 2), np.float32)
    for y in range(height):
        for x in range(width):
            total = _ZERO
            for direction in range(DIRECTIONS):
                total += cells[y, x, direction]
            strength[y + 1, x + 1] = total * total
    for y in range(height):
        for x in range(width):
            around = _ZERO
            for near in range(9):
                around += strength[y + near // 3, x + near % 3]
            gain = np.float32(1) / (np.sqrt(around / np.float32(9)) + np.float32(faint))
            for direction in range(DIRECTIONS):
                cells[y, x, direction] = np.sqrt(max(cells[y, x, direction] - floor, _ZERO) * gain)


@kernel
def stack_cells(cells: NDArray[np.float32], patches: NDArray[np.float32]) -> None:
    """Fill `patches` with the 3 × 3 cells around every cell that is not on the border."""
    for y in range(patches.shape[0]):
        target = patches[y].reshape(-1)
        for row in range(3):
            source = cells[y + row].reshape(-1)
            for x in range(patches.shape[1]):
                start, end = np.uintp(x * DIRECTIONS), np.uintp(x * PATCH + row * 3 * DIRECTIONS)
                for i in range(3 * DIRECTIONS):
                    target[end + np.uintp(i)] = source[start + np.uintp(i)]


@kernel
def shorten(
    vectors: NDArray[np.float32], mean: NDArray[np.float32], soft: float, out: NDArray[np.int8]
) -> None:
    """Centre each row, and scale it to a length just under 127, or less if it is weak."""
    for row in range(len(vectors)):
        a = b = c = d = _ZERO  # four sums, since each must wait for its last addition
        for i in range(len(mean)):
            vectors[row, i] -= mean[i]
        for i in range(len(mean) // 4):
            a += vectors[row, 4 * i] ** 2
            b += vectors[row, 4 * i + 1] ** 2
            c += vectors[row, 4 * i + 2] ** 2
            d += vectors[row, 4 * i + 3] ** 2
        gain = np.float32(127) / np.sqrt(a + b + c + d + np.float32(soft))
        for i in range(len(mean)):
            out[row, i] = np.int32(np.rint(vectors[row, i] * gain))
