"""Rows that were entered more than once, as by a join or by pasting a table twice.

A held-out row with a copy among the training rows looks far more normal than a new row will, so
a threshold set on such rows flags nearly everything.
"""

import numpy as np
from numpy.typing import NDArray

from symbols.kernels.gaussian_trees import hash_rows
from symbols.ocrf.domain import Numbers

_SAMPLE = 2000
_BEYOND_CHANCE = 10  # times the repeats that chance gives
_RECURRING = 5  # times the median row's count


def originals(table: Numbers) -> NDArray[np.bool_]:
    """False for each later copy of a row, but for repeats that new rows will show too.

    Those are the repeats of coarse values, and a row far commoner than the others, such as an
    idle machine's.

    >>> originals(np.array([[0.1, 7], [0.2, 5], [0.1, 7]])).tolist()
    [True, True, False]
    >>> bool(originals(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]] * 2)).all())
    True
    """
    hashes, everything = np.empty(len(table), np.uint64), np.ones(len(table), bool)
    factors = np.random.default_rng(0).integers(2**64, size=(table.shape[1],), dtype=np.uint64)
    hash_rows(np.ascontiguousarray(table).view(np.uint64), factors | np.uint64(1), hashes)
    if np.diff(np.sort(hashes)).all():
        return everything
    _, firsts, kinds, counts = np.unique(
        hashes, return_index=True, return_inverse=True, return_counts=True
    )
    pairs, repeated = len(firsts) * (len(firsts) - 1) / 2, np.count_nonzero(counts > 1)
    if not pairs or _BEYOND_CHANCE * pairs * _agreement(table[firsts[:_SAMPLE]]) > repeated:
        return everything
    kept = (counts > min(_RECURRING * np.median(counts), len(counts)))[kinds]
    kept[firsts] = True
    return kept


def _agreement(rows: Numbers) -> float:
    """The chance that two rows are equal, were the columns independent."""
    counts = (np.unique(column, return_counts=True)[1] for column in rows.T)
    return float(np.prod([each @ (each - 1) / (len(rows) * (len(rows) - 1)) for each in counts]))
