"""Elastic matching: a template is a chain of strips, and each patch in a strip may slip."""

import numpy as np
from numpy.typing import NDArray

from fca.kernels.jit import kernel
from symbols.retrieval.kernels.lanes import DIMENSIONS, dot

_NEVER = np.float32(-1e30)


@kernel
def align(
    template: NDArray[np.int8],
    windows: NDArray[np.int8],
    slip: float,
    bend: float,
    matched: NDArray[np.int8],
    shifts: NDArray[np.int64],
) -> None:
    """Find where each strip of `template` lies in each window, by dynamic programming.

    `template[s, p]` rests on `window[2 * s, 2 * p]` plus the strip's shift, which goes to
    `shifts`. Neighbouring strips differ by at most a cell each way, at a cost of `bend` for each.
    A patch may move one more cell, at a cost of `slip`. `matched` gets the patches it ends on.
    """
    strips, patches, _ = template.shape
    _, length, breadth, _ = windows.shape
    along, across = length - 2 * (strips - 1), breadth - 2 * (patches - 1)
    # Shifts are numbered row by row, inside a border that is never chosen.
    stride = across + 2
    size = (along + 2) * stride
    moves = np.array([0, -1, 1, -stride, stride, -stride - 1, 1 - stride, stride - 1, stride + 1])
    lengths = np.array([0, 1, 1, 1, 1, 2, 2, 2, 2], np.float32)
    similar = np.full((strips, patches, size), _NEVER, np.float32)
    totals = np.empty((strips, size), np.float32)
    border, spare = np.full(size, _NEVER, np.float32), np.full(size, _NEVER, np.float32)
    border.reshape(-1, stride)[1:-1, 1:-1] = 0
    for i in range(len(windows)):
        for strip in range(strips):
            totals[strip] = border
            if strip:
                _add_best_move(totals[strip - 1], np.float32(bend), stride, spare, totals[strip])
            for patch in range(patches):
                own, scores = (strip * patches + patch) * DIMENSIONS, similar[strip, patch]
                for u in range(along):
                    start = ((i * length + 2 * strip + u) * breadth + 2 * patch) * DIMENSIONS
                    for v in range(across):
                        score = dot(template, own, windows, start + v * DIMENSIONS)
                        scores[np.uintp((u + 1) * stride + v + 1)] = score
                _add_best_move(scores, np.float32(slip), stride, spare, totals[strip])
        shift = int(np.argmax(totals[-1]))
        for strip in range(strips - 1, -1, -1):
            shifts[i, strip, 0], shifts[i, strip, 1] = shift // stride - 1, shift % stride - 1
            for patch in range(patches):
                u, v = divmod(
                    _best_move(similar[strip, patch], shift, moves, lengths, slip), stride
                )
                source = windows[i, 2 * strip + u - 1, 2 * patch + v - 1]
                for k in range(DIMENSIONS):
                    matched[i, strip, patch, k] = source[k]
            if strip:
                shift = _best_move(totals[strip - 1], shift, moves, lengths, bend)


@kernel
def _add_best_move(
    scores: NDArray[np.float32],
    cost: np.float32,
    stride: int,
    spare: NDArray[np.float32],
    totals: NDArray[np.float32],
) -> None:
    """Add to each total the best score within a cell of it, less the cost of getting there."""
    for i in range(len(scores) - 2):
        spare[i + 1] = max(scores[i + 1], max(scores[i], scores[i + 2]) - cost)
    middle, below, target = spare[stride:], spare[2 * stride :], totals[stride:]
    for i in range(len(below)):
        target[i] += max(middle[i], max(spare[i], below[i]) - cost)


@kernel
def _best_move(
    scores: NDArray[np.float32],
    start: int,
    moves: NDArray[np.int64],
    lengths: NDArray[np.float32],
    cost: float,
) -> int:
    best, top = start, np.float64(scores[start])
    for i in range(1, len(moves)):
        score = scores[np.uintp(start + moves[i])] - cost * lengths[i]
        best, top = (start + moves[i], score) if score > top else (best, top)
    return best
