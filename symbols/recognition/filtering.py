"""The frequency filter, which turns the words of each class's drawings into rows of a context.

A. Boumaiza and S. Tabbone, Impact of a codebook filtering step on a Galois lattice structure for
graphics recognition, ICPR 2012.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.families import from_lists
from fca.incidence import Incidence
from symbols.recognition.settings import Rows, Variant
from symbols.recognition.training import Bags

MAX_ROWS, MAX_ROWS_PER_CLASS = 15_000, 2000
"""Past these, "image" rows stand for a few like drawings each."""

_IMAGES_PER_STYLE = 12
_MOST_CLUSTERED = 2000


class Table(NamedTuple):
    """The rows of a context, sorted by class."""

    crosses: Incidence
    classes: NDArray[np.intp]
    drawings: NDArray[np.intp]
    """The image and the copy's number of the drawing that stands for each row."""

    @property
    def starts(self) -> NDArray[np.intp]:
        """Each class's first row, and then the number of rows."""
        return np.searchsorted(self.classes, np.arange(self.classes[-1] + 2))

    @property
    def wordless_classes(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.bincount(self.classes, self.crosses.sizes) == 0)


def filter_words(frequencies: NDArray[Any], variant: Variant, theta: float) -> NDArray[np.bool_]:
    """Of the words seen at all, GL keeps all, DGL those of frequency ≥ θ and NDGL the others.

    >>> filter_words(np.array([0, 0.2, 0.5, 1]), "ndgl", 0.5).tolist()
    [False, True, False, False]
    """
    seen = frequencies > 0
    if variant == "gl":
        return seen
    return seen & ((frequencies >= theta) == (variant == "dgl"))


def tabulate(bags: Bags, rows: Rows, variant: Variant, theta: float) -> Table:
    """An image's row is filtered by the frequencies in its class, and a style's by its own."""
    sizes = np.bincount(bags.classes)
    crosses, classes, drawings = [], [], []
    for number, size in enumerate(sizes):
        members = np.flatnonzero(bags.classes == number)
        words = bags.words.take(members).to_array()
        count = {
            "class": 1,
            "style": round(len(np.unique(bags.drawings[members, 0])) / _IMAGES_PER_STYLE),
            "image": min(size, size * MAX_ROWS // sizes.sum(), MAX_ROWS_PER_CLASS),
        }[rows]
        in_class = filter_words(words.mean(axis=0), variant, theta)
        for group in _groups(words, count):
            if rows == "image":
                kept = in_class & (words[group].mean(axis=0) >= 1 / 3)
            else:
                kept = filter_words(words[group].mean(axis=0), variant, theta)
            crosses.append(np.flatnonzero(kept).astype(np.int32))
            classes.append(number)
            drawings.append(bags.drawings[members[group[0]]])
    return Table(from_lists(crosses, bags.words.width), np.array(classes), np.array(drawings))


def _groups(words: NDArray[np.bool_], count: int) -> list[NDArray[np.intp]]:
    """About `count` groups of like drawings, since no word is frequent across unlike styles."""
    everyone = np.arange(len(words))
    if count < 2 or count >= len(words):
        return [everyone] if count < 2 else list(everyone[:, None])
    # Ward's method is quadratic, so a very large class is taken in parts.
    if len(words) > _MOST_CLUSTERED:
        halves = everyone[::2], everyone[1::2]
        return [half[group] for half in halves for group in _groups(words[half], count // 2)]
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.spatial.distance import squareform

    directions = words / np.sqrt(words.sum(axis=1, keepdims=True, dtype=np.float32))
    distances = np.sqrt(np.maximum(2 - 2 * directions @ directions.T, 0))
    groups = fcluster(ward(squareform(distances, checks=False)), count, "maxclust")
    return [np.flatnonzero(groups == group) for group in np.unique(groups)]
