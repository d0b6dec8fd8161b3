"""A query, and the window through which it and its candidates are compared."""

from typing import NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from fca.errors import InputError
from symbols.images import Pixels
from symbols.retrieval.features import chroma, tone
from symbols.retrieval.kernels.cells import CELL

MIN_SIDE = 4
PITCH = 2 * CELL
"""The distance between a template's patches, in window pixels."""

_AREA = 7000  # of a pattern in its window, whatever its size on the page
_MAX_ZOOM = 2.0
_MAX_PATCHES = 40  # along one side
_SLACK_ALONG, _SLACK_ACROSS = 4, 3  # cells by which a match may shift
_LEAST_CONTRAST = 12


class Pattern(NamedTuple):
    """A crop, seen at the size and angle at which it is thought to stand on the pages."""

    pixels: Pixels
    width: float
    height: float
    scale: float = 1.0
    angle: float = 0.0
    """Clockwise, in radians."""

    @classmethod
    def of(cls, rgb: Pixels, name: str = "The query") -> Self:
        height, width = rgb.shape[:2]
        if min(height, width) < MIN_SIDE:
            raise InputError(
                f"{name} is {width} × {height} pixels; crop at least {MIN_SIDE} a side."
            )
        if np.ptp(cv2.blur(tone(rgb), (2, 2))) < _LEAST_CONTRAST:
            raise InputError(f"{name} is blank; crop a part of the page that has a mark on it.")
        return cls(rgb, width, height)

    @property
    def zoom(self) -> float:
        """Window pixels for each of the pattern's."""
        longest = _MAX_PATCHES * PITCH / max(self.width, self.height)
        return min((_AREA / (self.width * self.height)) ** 0.5, longest, _MAX_ZOOM)

    @property
    def grid(self) -> tuple[int, int]:
        """The rows and columns of patches in the template."""
        # A small pattern needs its surroundings to be told apart; a large one is hurt by them.
        extra = 1 - 1.5 * self.width * self.height * self.zoom**2 / _AREA
        rows, columns = (side * self.zoom / PITCH + extra for side in (self.height, self.width))
        return max(round(rows), 1), max(round(columns), 1)

    @property
    def is_wide(self) -> bool:
        return self.width > self.height

    @property
    def slack(self) -> tuple[int, int]:
        return (_SLACK_ACROSS, _SLACK_ALONG) if self.is_wide else (_SLACK_ALONG, _SLACK_ACROSS)

    @property
    def window_shape(self) -> tuple[int, int]:
        (rows, columns), (down, across) = self.grid, self.slack
        return CELL * (2 * (rows + down) + 1), CELL * (2 * (columns + across) + 1)

    def window(self, border: int = cv2.BORDER_CONSTANT) -> Pixels:
        """The crop in the middle of a window of blank paper."""
        scale = self.scale * self.zoom
        return warp(tone(self.pixels), scale, self.angle, self.window_shape, border)

    def crop(self) -> Pixels:
        """The part of the window that lies within the box."""
        shape = max(int(self.height * self.zoom), 1), max(int(self.width * self.zoom), 1)
        return warp(
            tone(self.pixels), self.scale * self.zoom, self.angle, shape, cv2.BORDER_REPLICATE
        )

    def colour(self) -> NDArray[np.float64] | None:
        """The mean chroma, or None for a grey crop, which says nothing about colour."""
        colours = chroma(self.pixels).reshape(-1, 2)
        return None if (colours == 128).all() else colours.mean(axis=0)

    def posed(self, scale: float, angle: float) -> Self:
        """The crop at another size and angle, in a box that fits its ink as the old one did."""
        # The box of a slanting motif has empty corners, which must not stay when it is set upright.
        box, turn = np.array([self.width, self.height]), min(abs(angle), 0.6)
        inscribed = (box * np.cos(turn) - box[::-1] * np.sin(turn)) / np.cos(2 * turn)
        angles = np.array([angle])
        fitted = np.minimum(self._spans(angles) + 1, self.sizes(angles))[0]
        width, height = np.maximum(inscribed, fitted) * scale
        return self._replace(width=width, height=height, scale=scale, angle=angle)

    def sizes(self, angles: NDArray[np.float64]) -> NDArray[np.float64]:
        """The width and height of the box after each further turn."""
        spans = self._spans(np.append(angles, 0)) + 4
        return np.multiply((self.width, self.height), spans[:-1] / spans[-1])

    def _spans(self, angles: NDArray[np.float64]) -> NDArray[np.float64]:
        """The width and height of the ink after each further turn."""
        window = cv2.GaussianBlur(self.window(), (0, 0), 1).astype(np.float32)
        edges = np.hypot(*np.gradient(window))
        y, x = (np.argwhere(edges >= 0.4 * edges.max()) - np.divide(window.shape, 2)).T / self.zoom
        inside = (abs(x) <= self.width / 2) & (abs(y) <= self.height / 2)
        ink = np.append((x + 1j * y)[inside], 0)
        degrees, which = np.unique(np.degrees(angles).round(), return_inverse=True)
        turned = ink * np.exp(1j * np.radians(degrees))[:, None]
        return np.column_stack([np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)])[which]


def warp(
    image: Pixels,
    scale: ArrayLike,
    angle: float,
    shape: tuple[int, ...],
    border: int = cv2.BORDER_CONSTANT,
) -> Pixels:
    """The image scaled and turned clockwise about its centre, which becomes that of `shape`."""
    scales = np.full(2, scale, float)
    if scales.max() < 0.7:
        size = np.array(image.shape[1::-1])
        smaller = np.maximum((size * scales).round(), 1).astype(int)
        image = np.asarray(cv2.resize(image, smaller.tolist(), interpolation=cv2.INTER_AREA))
        scales *= size / smaller
    cosine, sine = np.cos(angle), np.sin(angle)
    linear = np.array([[cosine, -sine], [sine, cosine]]) * scales
    shift = np.subtract(shape[::-1], 1) / 2 - linear @ np.subtract(image.shape[1::-1], 1) / 2
    matrix = np.column_stack([linear, shift])
    paper = float(np.sort(image[::2, ::2], None)[image[::2, ::2].size * 3 // 5])
    return np.asarray(
        cv2.warpAffine(image, matrix, shape[::-1], None, cv2.INTER_LINEAR, border, paper)
    )
