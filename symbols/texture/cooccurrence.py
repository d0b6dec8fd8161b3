"""The 14 statistics of grey-level co-occurrence (Haralick and others, 1973)."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from symbols.images import Pixels
from symbols.kernels.textures import count_pairs

Numbers = NDArray[np.float64]

LEVELS = 32
OFFSETS = [offset for step in (1, 2, 3, 5, 8) for offset in ((0, step), (step, 0))]

_TONES = np.arange(LEVELS)
_TOTALS = np.arange(2 * LEVELS - 1)
# Multiplying a flattened matrix by these adds up its cells of equal i + j, or equal |i − j|.
_BY_SUM = np.eye(len(_TOTALS))[np.add.outer(_TONES, _TONES).ravel()]
_BY_GAP = np.eye(LEVELS)[np.abs(np.subtract.outer(_TONES, _TONES)).ravel()]
_TINY = 1e-12


def cooccurrence(grey: Pixels) -> Numbers:
    """The statistics at each offset in turn."""
    return haralick(matrices(grey)).ravel()


def matrices(grey: Pixels) -> Numbers:
    """For each offset, the symmetric matrix of the shares of pairs of levels."""
    levels = grey // (256 // LEVELS)
    counts = np.zeros((len(OFFSETS), LEVELS, LEVELS), np.int64)
    for (down, right), pairs in zip(OFFSETS, counts, strict=True):
        count_pairs(levels, down, right, pairs)
    both = counts + counts.mT
    return both / both.sum(axis=(1, 2), keepdims=True)


def haralick(shares: Numbers) -> Numbers:
    """One row of statistics per matrix, in Haralick's order. Entropies are in nats."""
    flat, tones = shares.reshape(len(shares), -1), shares.sum(axis=2)
    sums, gaps = flat @ _BY_SUM, flat @ _BY_GAP
    variance, contrast = _variance(tones, _TONES), gaps @ _TONES**2
    entropy, tone_entropy = _entropy(flat), _entropy(tones)
    information = (2 * tone_entropy - entropy).clip(0)
    used = np.flatnonzero(tones.any(axis=0) | (_TONES < 2))
    roots = np.sqrt(tones[:, used].clip(_TINY))
    normalised = shares[:, used[:, None], used] / (roots[:, :, None] * roots[:, None, :])
    return np.column_stack(
        [
            (flat**2).sum(axis=1),
            contrast,
            1 - contrast / (2 * variance).clip(_TINY),  # correlation
            variance,
            gaps @ (1 / (1 + _TONES**2)),
            sums @ _TOTALS,
            _variance(sums, _TOTALS),
            _entropy(sums),
            entropy,
            _variance(gaps, _TONES),
            _entropy(gaps),
            -information / tone_entropy.clip(_TINY),
            np.sqrt(1 - np.exp(-2 * information)),
            np.sort(np.abs(np.linalg.eigvalsh(normalised)))[:, -2],  # maximal correlation
        ]
    )


def _variance(shares: Numbers, values: NDArray[np.int64]) -> Numbers:
    return (shares * (values - (shares @ values)[:, None]) ** 2).sum(axis=1)


def _entropy(shares: Numbers) -> Numbers:
    return entr(shares).sum(axis=1)
