"""A learned vote of the object concepts, held between each two classes.

In the duel of classes a and b, each of their object concepts votes its score to the power 1.5,
times a learned weight. The weights are those of kernel ridge regression, which asks every row of
a for a margin of 1 and every row of b for −1. Duels separate classes that lie in a series, such
as notes with two, three and four flags, where one vote among all loses those in the middle.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import sposv

from fca.errors import LimitError
from fca.progress import Progress
from symbols.descriptors import Floats
from symbols.kernels.duels import add_votes
from symbols.recognition.filtering import Table

MAX_CLASSES = 1000
_RIDGE = 0.05


def strengths(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    return scores * np.sqrt(scores)


def learn_votes(table: Table, weights: NDArray[np.float64], progress: Progress) -> Floats:
    """For each row and each other class, the row's weight for its own class in their duel."""
    starts = table.starts.tolist()
    classes = [slice(*ends) for ends in pairwise(starts)]
    if len(classes) > MAX_CLASSES:
        raise LimitError(f"The vote takes up to {MAX_CLASSES:,} classes; use the rule descent.")
    units: Floats = table.crosses.to_array().astype(np.float32)
    units *= np.sqrt(weights, dtype=np.float32)
    units /= np.sqrt(np.einsum("ij,ij->i", units, units)).clip(min=1e-9)[:, None]
    votes = np.zeros((len(units), len(classes)), np.float32)
    within = []
    for number, own in enumerate(classes):
        size = own.stop - own.start
        likeness = strengths(units[own] @ units[: own.stop].T)
        within.append(likeness[:, own] + _RIDGE * np.eye(size, dtype=np.float32))
        for other, rivals in enumerate(classes[:number]):
            # With the signs of the margins folded in. LAPACK reads the upper triangle only.
            system = np.empty((size + len(within[other]),) * 2, np.float32, "F")
            system[:size, :size], system[size:, size:] = within[number], within[other]
            system[:size, size:] = -likeness[:, rivals]
            solution = sposv(system, np.ones(len(system), np.float32), overwrite_a=True)[1]
            votes[own, other], votes[rivals, number] = solution[:size], solution[size:]
        progress("Learning the vote", number + 1, len(classes))
    return votes


def margins(table: Table, votes: Floats, scores: NDArray[np.float64]) -> Floats:
    """The margin of each class over each other, from the rows' scores."""
    totals = np.zeros((votes.shape[1],) * 2, np.float32)
    add_votes(votes, strengths(scores.astype(np.float32)), table.classes, totals)
    return totals - totals.T
