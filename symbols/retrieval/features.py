"""From pixels to patch descriptors and visual words."""

from typing import Any, NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.codebook import Codebook
from symbols.images import Pixels
from symbols.retrieval.kernels import cells
from symbols.retrieval.kernels.cells import CELL, DIRECTIONS, PATCH
from symbols.retrieval.kernels.lanes import DIMENSIONS
from symbols.retrieval.kernels.records import WORDS

Descriptors = NDArray[np.int8]
UNIT = 127
"""The length of a strong patch's descriptor."""

_NOISE = 0.5  # gradients below this are the grain of the paper
_FAINT = 4.0  # marks weaker than this are not raised to full contrast
_SOFT = 40.0  # the squared length at which a whitened patch counts as half present
_RIDGE = 0.1  # keeps whitening from raising the weakest axes in full
_CENTRE = 0.8  # under 1, so that blank paper says less than ink
_INKED = 0.6  # a patch with a smaller sum is blank
_MARK_CONTRAST, _MARKED_SHARE = 20, 0.002  # paper with fewer pixels near such an edge is blank
_RANDOM_WORDS = 320
_WORD_LENGTH = 55  # the same for all, so that only the direction of a patch chooses its word
_CELLS_AT_ONCE = 8192  # their patches fit the processor's cache

_CHROMA = np.array([[0.5, -0.5, 0, 128], [0.25, 0.25, -0.5, 128]])


def tone(rgb: Pixels) -> Pixels:
    """A grey image in which gold and yellow, nearly as bright as parchment, still show."""
    red, green, blue = cv2.split(rgb)
    darkest = cv2.min(cv2.min(red, green), blue)
    return np.asarray(cv2.addWeighted(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 0.6, darkest, 0.4, 0))


def chroma(rgb: Pixels) -> Pixels:
    """Red against green and yellow against blue, around 128."""
    return np.asarray(cv2.transform(rgb, _CHROMA))


def is_blank(tones: Pixels) -> bool:
    """Whether a page or a window shows next to nothing but grain and stains."""
    contrast = cv2.morphologyEx(cv2.blur(tones, (3, 3)), cv2.MORPH_GRADIENT, np.ones((5, 5)))
    return bool(np.count_nonzero(contrast >= _MARK_CONTRAST) < _MARKED_SHARE * tones.size)


def unit(vectors: NDArray[Any]) -> NDArray[np.float32]:
    floats = vectors.astype(np.float32)
    floats /= np.sqrt(np.einsum("...i,...i", floats, floats) + 1)[..., None]
    return floats


def histograms(tones: Pixels) -> NDArray[np.float32]:
    """The strength of each gradient direction in each cell, with contrast evened out."""
    height, width = tones.shape
    pooled = np.empty((height // CELL, width // CELL, DIRECTIONS), np.float32)
    cells.pool_gradients(np.ascontiguousarray(tones), pooled)
    cells.normalise_contrast(pooled, _NOISE, _FAINT)
    return pooled


def patches(pooled: NDArray[np.float32]) -> NDArray[np.float32]:
    """The 3 × 3 cells around each cell that is not on the border."""
    stacked = np.empty((pooled.shape[0] - 2, pooled.shape[1] - 2, PATCH), np.float32)
    cells.stack_cells(pooled, stacked)
    return stacked


def sample_patches(tones: Pixels, count: int) -> NDArray[np.float32]:
    """Up to `count` patches with ink in them."""
    stacked = patches(histograms(np.pad(tones, 2 * CELL, "edge"))).reshape(-1, PATCH)
    inked = np.flatnonzero(stacked.sum(axis=1) > 9 * _INKED)
    return stacked[np.random.default_rng(0).permutation(inked)[:count]]


class Vocabulary(NamedTuple):
    """What is learnt from a collection: how to whiten its patches, and its visual words."""

    projection: NDArray[np.float32]
    mean: NDArray[np.float32]
    centres: NDArray[np.float32]
    """One row for each word; word 0 is blank paper."""
    shares: NDArray[np.float32]
    """How much of the pages' ink each word stands for."""

    @classmethod
    def learn(cls, writing: list[NDArray[np.float32]]) -> Self:
        """The words, yet to be `counted`. Those learnt from grain could not tell marks apart."""
        sample = np.concatenate(writing)
        variances, axes = np.linalg.eigh(np.cov(sample.T))
        variances, axes = variances[-DIMENSIONS:], axes[:, -DIMENSIONS:]
        projection = (axes / np.sqrt(variances + _RIDGE * variances.mean())).astype(np.float32)
        none = np.empty(0, np.float32)
        draft = cls(projection, _CENTRE * sample.mean(axis=0) @ projection, none, none)
        whitened = draft._whiten(sample)
        # Clusters go to the common script. Random words give a rare ornament words of its own.
        learnt = Codebook.learn(whitened, WORDS - 1 - _RANDOM_WORDS).centres
        drawn = np.random.default_rng(0).normal(0, UNIT, (WORDS - 1 - len(learnt), DIMENSIONS))
        words = _WORD_LENGTH * unit(np.concatenate([learnt, drawn]))
        centres = np.concatenate([draft._whiten(np.zeros((1, PATCH), np.float32)), words])
        return draft._replace(centres=centres)

    def counted(self, samples: list[NDArray[np.float32]]) -> Self:
        """With the words' shares in these patches. Uncounted grain would pass for a rare mark."""
        words = Codebook(self.centres).nearest(self._whiten(np.concatenate(samples)))[:, 0]
        counts = np.bincount(words, minlength=WORDS) + 1
        return self._replace(shares=(counts / counts.sum()).astype(np.float32))

    def describe(self, windows: Pixels) -> Descriptors:
        """The descriptor of every inner cell, for a stack of equal grey images."""
        count, height, width = windows.shape
        rows, columns = height // CELL, width // CELL - 2
        described = np.empty((count, rows - 2, columns, DIMENSIONS), np.int8)
        step = max(1, _CELLS_AT_ONCE // (rows * columns))
        for start in range(0, count, step):
            pooled = np.concatenate([histograms(each) for each in windows[start : start + step]])
            whitened = self._whiten(patches(np.concatenate([pooled, pooled[:2]])))
            described[start : start + step] = whitened.reshape(-1, rows, columns, DIMENSIONS)[
                :, :-2
            ]
        return described

    def words(self, tones: Pixels) -> NDArray[np.uint16]:
        """The visual word of every cell of a page."""
        pooled = np.pad(histograms(tones), ((1, 1), (1, 1), (0, 0)), "edge")
        codebook = Codebook(self.centres)
        words = np.zeros((pooled.shape[0] - 2, pooled.shape[1] - 2), np.uint16)
        step = max(1, _CELLS_AT_ONCE // words.shape[1])
        for top in range(0, len(words), step):
            stacked = patches(pooled[top : top + step + 2])
            inked = stacked @ np.ones(PATCH, np.float32) > 9 * _INKED
            words[top : top + step][inked] = codebook.nearest(self._whiten(stacked[inked]))[:, 0]
        return words

    def _whiten(self, stacked: NDArray[np.float32]) -> Descriptors:
        vectors = stacked.reshape(-1, PATCH) @ self.projection
        whitened = np.empty(vectors.shape, np.int8)
        cells.shorten(vectors, self.mean, _SOFT, whitened)
        return whitened
