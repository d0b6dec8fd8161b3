"""Pictures of a model's rows and words, for diagrams and explanations."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbols.descriptors.grid import CROSSINGS
from symbols.images import Pixels
from symbols.recognition.copies import Canvas
from symbols.recognition.model import Model
from symbols.recognition.vocabulary import Occurrences

_WORD_COLOUR = np.array([20, 90, 190])
_RAY_COLOUR, _RAYS = (240, 130, 20), 8


class OnDemand(Mapping[str, Pixels | None]):
    """Pictures by name, each made from its position when a diagram asks for it."""

    def __init__(self, names: Sequence[str], make: Callable[[int], Pixels | None]) -> None:
        self._positions = {name: position for position, name in enumerate(names)}
        self._make = make

    def __getitem__(self, name: str) -> Pixels | None:
        return self._make(self._positions[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)


class Gallery:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.occurrences = cache(self._occurrences)

    def canvas(self, image: int, copy: int = 0) -> Canvas:
        return self.model.examples.draw(image, copy, self.model.asked)

    def symbol(self, image: int, copy: int = 0) -> Pixels:
        return thumbnail(self.canvas(image, copy))

    def word(self, word: int, classes: ArrayLike) -> Pixels | None:
        """A patch from a drawing that has the word: of `classes` and no copy, if possible."""
        bags = self.model.bags
        holders = bags.words.transposed[word]
        if not len(holders):
            return None
        first = holders[np.isin(bags.classes[holders], classes).argmax()]
        image, copy = bags.drawings[first].tolist()
        return self.patch(self.canvas(image, copy), self.occurrences(image, copy), word)

    def patch(self, canvas: Canvas, occurrences: Occurrences, word: int) -> Pixels | None:
        """What `canvas` shows around the word, in blue to tell it from a whole symbol."""
        vocabulary = self.model.vocabulary
        side = round(2.2 * vocabulary.reaches[word])
        for point in occurrences.points[occurrences.words == word].tolist():
            ink = cv2.getRectSubPix(canvas, (side, side), point)[..., None] / 255
            paper = _rays(side) if vocabulary.names[word].startswith(CROSSINGS) else 255
            return (paper + ink * (_WORD_COLOUR - paper)).astype(np.uint8)
        return None

    def _occurrences(self, image: int, copy: int) -> Occurrences:
        return self.model.vocabulary.encode([self.canvas(image, copy)])[0]


def _rays(side: int) -> Pixels:
    """A word of crossings sees the whole symbol, so only its viewpoint tells it from the next."""
    paper, middle = np.full((side, side, 3), 255, np.uint8), side // 2
    for turn in np.exp(2j * np.pi * (np.arange(_RAYS) + 0.5) / _RAYS) * side / 3:
        end = middle + round(turn.real), middle + round(turn.imag)
        cv2.line(paper, (middle, middle), end, _RAY_COLOUR, 1, cv2.LINE_AA)
    cv2.circle(paper, (middle, middle), side // 16, _RAY_COLOUR, cv2.FILLED, cv2.LINE_AA)
    return paper


def thumbnail(canvas: NDArray[Any]) -> Pixels:
    """The ink of a canvas, black on white, with a narrow margin."""
    left, top, width, height = cv2.boundingRect(canvas)
    return 255 - np.pad(canvas[top : top + height, left : left + width], 6)
