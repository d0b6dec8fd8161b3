"""Sizes and colours that show a measure, and their legend."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.drawing import text
from fca.drawing.shapes import INK, MUTED, PAPER, Disc, Shape, Text

Values = NDArray[np.float64]

# Pale yellow to deep blue: the order survives printing in grey, and colour blindness.
_RAMP = np.array([(255, 251, 204), (166, 219, 184), (62, 174, 196), (38, 104, 175), (20, 38, 110)])
_SMALLEST, _LARGEST = 3.5, 13


class Scale(NamedTuple):
    name: str
    values: Values

    @property
    def ends(self) -> tuple[float, float]:
        finite = self.values[np.isfinite(self.values)]
        return (finite.min(), finite.max()) if len(finite) else (0, 0)

    def share(self, value: float) -> float:
        low, high = self.ends
        return (
            float(np.nan_to_num(np.clip((value - low) / (high - low), 0, 1))) if low < high else 0.5
        )

    def radius(self, value: float) -> float:
        """The area grows evenly with the value."""
        return round((_SMALLEST**2 + self.share(value) * (_LARGEST**2 - _SMALLEST**2)) ** 0.5, 1)

    def colour(self, value: float) -> str:
        stops = np.linspace(0, 1, len(_RAMP))
        return "#" + bytes(round(np.interp(self.share(value), stops, c)) for c in _RAMP.T).hex()


def legend(scale: Scale, *, sizes: bool, colours: bool) -> tuple[list[Shape], float]:
    """One row that starts at the origin, and its width."""
    name = text.one_line(scale.name)
    x = text.width_of(name, 11)
    shapes: list[Shape] = [Text(x / 2, 4, name, MUTED, 11)]
    samples = np.linspace(*scale.ends, 4)
    if (scale.values == scale.values.round()).all():
        samples = samples.round()
    for value, written in _told_apart(np.unique(samples).tolist()):
        radius = scale.radius(value) if sizes else 6
        shapes.append(
            Disc(x + 12 + radius, 0, radius, scale.colour(value) if colours else PAPER, INK)
        )
        x += 16 + 2 * radius
        shapes.append(Text(x + text.width_of(written, 10) / 2, 3.5, written, MUTED, 10))
        x += text.width_of(written, 10)
    return shapes, x


def _told_apart(values: list[float]) -> list[tuple[float, str]]:
    """With as many digits as that takes: stabilities crowd just below 1."""
    for digits in range(3, 18):
        written = [text.number(value, digits) for value in values]
        if len(set(written)) == len(values):
            break
    return list(zip(values, written, strict=True))
