"""From a vector model to an image, clean or degraded."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fca.errors import InputError
from symbols.synthesis.degradation import Degradation
from symbols.synthesis.distortion import distort
from symbols.synthesis.noise import add_noise
from symbols.synthesis.shapes import Model, Points, line

MIN_SIZE, MAX_SIZE = 32, 4096

_RADIUS = 0.44  # of a full-size symbol, as a share of the image's side
_PEN = 3 / 256  # likewise
_CANVAS = 1024  # small images are drawn this large and shrunk, which smooths their edges
_SMALLEST_NOISY = 256  # on a coarser grid, flipped pixels would wipe out the drawing


def render(
    model: Model,
    size: int = 256,
    degradation: Degradation | str = "clean",
    seed: int | np.random.Generator = 0,
) -> NDArray[np.uint8]:
    """Draw `model` black on white in a square of `size` pixels, which it never leaves."""
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise InputError(f"The size must be from {MIN_SIZE} to {MAX_SIZE} pixels, not {size}.")
    degradation = Degradation.named(degradation)
    random = np.random.default_rng(seed)

    model = _fit(model)
    if degradation.distortion:
        model = _fit(distort(model, degradation.distortion, random))
    scale = random.uniform(degradation.min_scale, 1)
    model = model.turned(random.uniform(-1, 1) * degradation.rotation).scaled(scale)

    sheet = _Sheet(size)
    sheet.draw(model)
    if degradation.erasure:
        sheet.erase(_point_on(model, random), degradation.erasure * scale)
    for _ in range(degradation.stray_lines):
        sheet.draw(_stray_line(random).scaled(scale))
    image = sheet.pixels
    if degradation.noise:
        image = add_noise(_shrink(image, max(size, _SMALLEST_NOISY)), degradation.noise, random)
    return _shrink(image, size)


def _shrink(image: NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    return np.asarray(cv2.resize(image, (size, size), interpolation=cv2.INTER_AREA), np.uint8)


def _fit(model: Model) -> Model:
    """The model inside the unit circle, where no turn can take it out of the frame."""
    points = model.points
    (x, y), _ = cv2.minEnclosingCircle(points.astype(np.float32))
    radius = np.hypot(*(points - (x, y)).T).max()
    return model.mapped(lambda points: (points - (x, y)) / radius)


def _point_on(model: Model, random: np.random.Generator) -> Points:
    """A point drawn evenly along the length of the strokes."""
    starts = np.concatenate([points[:-1] for points, _ in model.strokes])
    steps = np.concatenate([np.diff(points, axis=0) for points, _ in model.strokes])
    lengths = np.hypot(*steps.T)
    chord = random.choice(len(steps), p=lengths / lengths.sum())
    return starts[chord] + random.random() * steps[chord]


def _stray_line(random: np.random.Generator) -> Model:
    """A line of any direction and of varying length, inside the unit circle."""
    offset = random.uniform(0, 0.6)
    left, right = random.uniform(0.4, 1, 2) * np.sqrt(1 - offset**2)
    return line(-left, offset, right, offset).turned(random.uniform(0, 360))


class _Sheet:
    """Paper on which the unit circle fills the frame but for a margin."""

    def __init__(self, size: int) -> None:
        self._side = size * max(1, _CANVAS // size)
        self.pixels = np.full((self._side, self._side), 255, np.uint8)
        self._pen = round(self._side * max(_PEN, 1.25 / size))

    def draw(self, model: Model) -> None:
        for points, filled in model.strokes:
            outline = [self._place(points)]
            if filled:
                cv2.fillPoly(self.pixels, outline, 0)
            cv2.polylines(self.pixels, outline, False, 0, self._pen)

    def erase(self, centre: Points, radius: float) -> None:
        reach = round(radius * _RADIUS * self._side)
        cv2.circle(self.pixels, self._place(centre).tolist(), reach, 255, cv2.FILLED)

    def _place(self, points: Points) -> NDArray[np.int32]:
        return ((0.5 + points * (_RADIUS, -_RADIUS)) * self._side).astype(np.int32)
