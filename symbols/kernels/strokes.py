"""From a canvas to its strokes' elements: rows of x, y, the direction across, and a length."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel

Floats = NDArray[np.float32]
Pixels = NDArray[Any]

_MARGIN = 5  # for the blur, the gradient and its sum


def _removable() -> NDArray[np.bool_]:
    """For each of the two passes and each set of neighbours, whether a pixel is thinned away.

    Z. Guo and R. W. Hall, Parallel thinning with two-subiteration algorithms, CACM 32(3), 1989.
    """
    around = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0, bitorder="little") > 0
    sides, corners = around[::2], around[1::2]  # anticlockwise from the right
    onward = corners | np.roll(sides, -1, axis=0)
    is_link = (~sides & onward).sum(axis=0) != 1
    pairs = np.minimum((sides | corners).sum(axis=0), onward.sum(axis=0))
    is_hidden = (onward | ~np.roll(corners, 1, axis=0)) & sides
    return ~is_link & (pairs >= 2) & (pairs <= 3) & ~is_hidden[::2]


_REMOVABLE = _removable()


@kernel
def skeleton_and_contour(canvas: Pixels) -> tuple[Floats, Floats]:
    """The middle lines, which ignore the pen's width, and the edges, which show what is filled."""
    height, width = canvas.shape
    tones = np.zeros((height + 2 * _MARGIN, width + 2 * _MARGIN), np.uint8)
    darkest = 0
    for y in range(height):
        for x in range(width):
            tones[y + _MARGIN, x + _MARGIN] = canvas[y, x]
            darkest = max(darkest, canvas[y, x])
    flat, stride = tones.reshape(-1), tones.shape[1]
    ink, places = np.zeros(len(flat), np.uint8), np.empty(len(flat), np.int32)
    count = 0
    for place in range(len(flat)):
        if flat[place] > darkest // 2:
            ink[place], places[count] = 1, place
            count += 1
    edge, edges = np.empty(count, np.int32), 0
    for place in places[:count]:
        edge[edges] = place
        edges += 1 - (ink[place - 1] & ink[place + 1] & ink[place - stride] & ink[place + stride])
    middle = thin(ink, places[:count], stride)
    return _elements(middle, ink, stride, False), _elements(edge[:edges], flat, stride, True)


@kernel
def thin(ink: Pixels, places: NDArray[np.int32], stride: int) -> NDArray[np.int32]:
    """Thin a flattened mask in place, given the `places` of its ink; give those that are left."""
    steps = 1, 1 - stride, -stride, -1 - stride, -1, stride - 1, stride, stride + 1
    doomed, side, idle = np.empty_like(places), 0, 0
    while idle < 2:
        kept = removed = 0
        for place in places:
            around = 0
            for bit in range(8):
                around |= ink[np.uint32(place + steps[bit])] << bit
            places[kept] = doomed[removed] = place
            removed += _REMOVABLE[side, around]
            kept += not _REMOVABLE[side, around]
        for place in doomed[:removed]:
            ink[place] = 0
        places, side, idle = places[:kept], 1 - side, 0 if removed else idle + 1
    return places


@kernel
def _elements(places: NDArray[np.int32], tones: Pixels, stride: int, signed: bool) -> Floats:
    """An element for every second place along a stroke.

    An edge has a gradient, which is `signed`. On a ridge the gradients of the two flanks cancel,
    so their doubled angles are summed instead.
    """
    smooth = _blurred(_blurred(tones.astype(np.float32), 1), stride)
    elements, count = np.empty((len(places), 4), np.float32), 0
    for place in places:
        cosine = sine = 0.0
        for row in (place - stride, place + 0, place + stride):
            for at in range(row - 1, row + 2):
                across = smooth[np.uint32(at + 1)] - smooth[np.uint32(at - 1)]
                down = smooth[np.uint32(at + stride)] - smooth[np.uint32(at - stride)]
                cosine += across if signed else across * across - down * down
                sine += down if signed else 2 * across * down
        y, x = divmod(place, stride)
        runs_down = abs(cosine) > abs(sine) if signed else cosine > 0
        if count and (y if runs_down else x) % 2:
            continue
        angle = math.atan2(sine, cosine) / (1 if signed else 2)
        # A diagonal stroke has fewer pixels for its length.
        length = 2 / max(abs(math.cos(angle)), abs(math.sin(angle)))
        elements[count] = float(x - _MARGIN), float(y - _MARGIN), angle, length
        count += 1
    return elements[:count]


@kernel
def _blurred(values: Floats, step: int) -> Floats:
    """By the binomial weights 1, 4, 6, 4, 1, along the axis that has this step."""
    blurred = np.zeros_like(values)
    a, b, c, d, e = (
        values,
        values[step:],
        values[2 * step :],
        values[3 * step :],
        values[4 * step :],
    )
    middle = blurred[2 * step :]
    for at in range(len(e)):
        middle[at] = a[at] + e[at] + np.float32(4) * (b[at] + d[at]) + np.float32(6) * c[at]
    return blurred
