"""Pixels at three bits each, readable anywhere: block truncation coding (Delp and Mitchell).

A block of 4 × 4 pixels is six bytes: its darkest tone, its lightest, and a byte for each row,
with two bits for each pixel's place between the two.
"""

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel

BLOCK = 4
BLOCK_BYTES = 6


@kernel
def pack(image: NDArray[np.uint8], blocks: NDArray[np.uint8]) -> None:
    for row in range(blocks.shape[0]):
        for column in range(blocks.shape[1]):
            low, high = 255, 0
            for i in range(BLOCK * BLOCK):
                tone = int(image[BLOCK * row + i // BLOCK, BLOCK * column + i % BLOCK])
                low, high = min(low, tone), max(high, tone)
            blocks[row, column, 0], blocks[row, column, 1] = low, high
            gain = 3 / max(high - low, 1)
            for y in range(BLOCK):
                bits = 0
                for x in range(BLOCK):
                    tone = int(image[BLOCK * row + y, BLOCK * column + x])
                    bits |= int((float(tone) - low) * gain + 0.5) << 2 * x
                blocks[row, column, 2 + y] = bits


_SPREAD = np.array([sum((n >> 2 * x & 3) << 8 * x for x in range(4)) for n in range(256)], "<u4")


@kernel
def unpack(
    blocks: NDArray[np.uint8], top: int, left: int, rows: int, columns: int
) -> NDArray[np.uint8]:
    """The pixels of a rectangle of blocks; beyond the page, its last blocks repeat."""
    quads = np.empty((BLOCK * rows, columns), np.uint32)  # four pixels are computed as one number
    for row in range(rows):
        line = blocks[min(max(top + row, 0), blocks.shape[0] - 1)]
        for column in range(columns):
            place = np.uintp(min(max(left + column, 0), blocks.shape[1] - 1))
            low, high = np.int64(line[place, 0]), np.int64(line[place, 1])
            step = (high - low) // 3
            base = (low + (high - low - 3 * step) // 2) * 0x01010101
            for y in range(BLOCK):
                quads[BLOCK * row + y, column] = base + step * _SPREAD[line[place, 2 + y]]
    return quads.view(np.uint8)


@kernel
def cut(
    blocks: NDArray[np.uint8],
    x: float,
    y: float,
    cosine: float,
    sine: float,
    wider: float,
    window: NDArray[np.uint8],
) -> None:
    """Fill `window` with the pixels around (x, y).

    One step right in it is (cosine, sine) times `wider`, and one step down is as much shorter.
    """
    height, width = window.shape
    reach_x = (abs(cosine) * width * wider + abs(sine) * height / wider) / 2 + 2
    reach_y = (abs(sine) * width * wider + abs(cosine) * height / wider) / 2 + 2
    left, top = int(np.floor((x - reach_x) / BLOCK)), int(np.floor((y - reach_y) / BLOCK))
    region = unpack(blocks, top, left, int(2 * reach_y / BLOCK) + 2, int(2 * reach_x / BLOCK) + 2)
    pixels, stride = region.reshape(-1), region.shape[1]
    step_x, step_y = (
        int(cosine * wider * 65536),
        int(sine * wider * 65536),
    )  # positions have 16 binary places
    for row in range(height):
        u, v = (1 - width) / 2 * wider, (row + (1 - height) / 2) / wider
        at_x = int((x - 0.5 - BLOCK * left + cosine * u - sine * v) * 65536)
        at_y = int((y - 0.5 - BLOCK * top + sine * u + cosine * v) * 65536)
        for column in range(width):
            i = (at_y >> 16) * stride + (at_x >> 16)
            right, down = at_x >> 8 & 255, at_y >> 8 & 255
            a, b = np.int64(pixels[np.uintp(i)]), np.int64(pixels[np.uintp(i + 1)])
            c = np.int64(pixels[np.uintp(i + stride)])
            d = np.int64(pixels[np.uintp(i + stride + 1)])
            upper, lower = (a << 8) + (b - a) * right, (c << 8) + (d - c) * right
            window[row, column] = ((upper << 8) + (lower - upper) * down + 32768) >> 16
            at_x += step_x
            at_y += step_y
