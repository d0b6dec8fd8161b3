"""Changed copies of a glyph, which stand in for the drawings that a small class lacks."""

from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from symbols.glyphs import CENTRE, RADIUS, SIDE, recentred
from symbols.kernels.marks import stroke_width

Canvas = NDArray[Any]

_GENTLE_COPIES = 5
_GRID = np.dstack(np.meshgrid(*[np.arange(SIDE, dtype=np.float32) - CENTRE] * 2))


def changed(canvas: Canvas, number: int, upright: bool, random: Generator) -> Canvas:
    """The canvas as another hand might have drawn it.

    Other pens and damage hide fine detail, so they begin after the first few copies: a class
    with several images of its own needs no more than those.
    """
    copy = _bent(canvas, upright, random)
    if number > _GENTLE_COPIES and number % 5 in (1, 3):
        copy = _damaged(copy, random)
    elif number > _GENTLE_COPIES:
        copy = _with_another_pen(copy, random)
    is_whole = copy.any() and (copy := recentred(copy, upright)).any()
    return copy if is_whole else canvas


def _bent(canvas: Canvas, upright: bool, random: Generator) -> Canvas:
    turn = random.normal(0, 0.07) if upright else random.uniform(0, 2 * np.pi)
    rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    linear = rotation @ (np.eye(2) + random.normal(0, 0.06, (2, 2)))
    bends = random.normal(0, 0.06 * RADIUS, (5, 5, 2)).astype(np.float32)
    sources = cv2.transform(_GRID, linear) + CENTRE
    sources += cv2.resize(bends, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    return cv2.remap(canvas, sources[..., 0], sources[..., 1], cv2.INTER_LINEAR)


def _with_another_pen(canvas: Canvas, random: Generator) -> Canvas:
    """Blurring and cutting at some level gives a thinner or a thicker pen; grain roughens it."""
    blurred: Canvas = cv2.GaussianBlur(canvas.astype(np.float32), (0, 0), random.uniform(0.7, 6))
    level = max(float(blurred[canvas >= canvas.max() / 2].mean()), 1) * random.uniform(0.2, 0.7)
    if random.random() < 0.5:
        grain = random.normal(1, 0.25, (SIDE // 3, SIDE // 3)).astype(np.float32)
        blurred *= cv2.resize(grain, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    return np.clip((3 * blurred / level - 2.5) * 255, 0, 255).astype(np.uint8)


def _damaged(canvas: Canvas, random: Generator) -> Canvas:
    """With a gap and stray lines, as when a symbol is cut out of a larger drawing."""
    ink = canvas > canvas.max() // 2
    if not ink.any():
        return canvas
    pen = int(np.clip(stroke_width(ink.view(np.uint8)) - 1, 1, 5))
    y, x = random.choice(np.argwhere(ink)).tolist()
    cv2.circle(canvas, (x, y), round(random.uniform(0.1, 0.4) * RADIUS), (0,), cv2.FILLED)
    for _ in range(random.integers(1, 3)):
        start, end = (CENTRE + random.uniform(-1.5, 1.5, (2, 2)) * RADIUS).astype(int).tolist()
        cv2.line(canvas, start, end, (255,), pen)
    return canvas
