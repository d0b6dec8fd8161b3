"""The last stage of a search: scoring aligned candidates by how far they stand out from chance.

Foils are poor matches for this very query. They show where chance lies and how widely it scatters,
which differs much between a tiny query and a large one, or a plain one and an intricate one.
"""

import numpy as np
from numpy.typing import NDArray

from symbols.retrieval.features import Descriptors, unit

Floats = NDArray[np.float32]

_EMPHASIS = 0.6  # a patch counts by this power of its energy in the query
_LEAST_SCATTER, _SCATTER_DECAY = 0.2, -0.3  # for one patch, and its power law for more
_NEIGHBOURS = 10
_SPREAD, _ROUNDS = 0.9, 8
_SUPPORT = 3.9  # the most evidence that neighbours can lend
_CROWD = 100  # the candidates that it takes to lend all of that
_LIKELY = 5.5  # the evidence that chance seldom reaches


def weigh(template: Descriptors, candidates: Descriptors, foils: Descriptors) -> Floats:
    """The evidence for each candidate, in units of the scatter of chance."""
    energies = (template.astype(np.float32) ** 2).sum(axis=-1).ravel() + 1
    weights = (energies / energies.mean() + 0.1) ** _EMPHASIS
    stacked = np.vstack([template.ravel(), candidates, foils])
    vectors = unit(stacked * weights.repeat(template.shape[-1]))
    end = 1 + len(candidates)
    likeness = _centred((vectors @ vectors.T).clip(0) ** 2, end)

    # Few patches agree by chance more often than a small sample of foils shows.
    shares = energies * weights**2
    patches = shares.sum() ** 2 / (shares**2).sum()
    scatter = _LEAST_SCATTER * patches**_SCATTER_DECAY
    scatter += likeness[0, end:].std() if len(foils) else 0
    own = np.arctanh(likeness[0, 1:end].clip(-0.99, 0.99)) / scatter
    # Among a handful of candidates, even a poor one is a near neighbour of the query.
    crowd = min(len(candidates) / _CROWD, 1)
    return own + _SUPPORT * crowd * _support(likeness[:end, :end])[1:]


def score(evidence: NDArray[np.floating]) -> NDArray[np.floating]:
    """From 0 to 1, and a half where a match becomes likely."""
    odds = (evidence.clip(0) / _LIKELY) ** 3
    return odds / (1 + odds)


def _centred(likeness: Floats, first_foil: int) -> Floats:
    """The cosines between all pairs, as seen from the mean of the foils."""
    trust = len(likeness) - first_foil + 3  # the mean of a few is not trusted in full
    to_mean = likeness[first_foil:].sum(axis=0) / trust
    likeness -= to_mean
    likeness -= (to_mean - to_mean[first_foil:].sum() / trust)[:, None]
    lengths = np.sqrt(likeness.diagonal().clip(1e-6))
    likeness /= lengths * lengths[:, None]
    return likeness


def _support(likeness: Floats) -> Floats:
    """From 0 to 1: how well a chain of nearest neighbours leads from the query to each."""
    links = likeness.clip(0)
    links *= links * links
    seeds = links[0].copy()
    np.fill_diagonal(links, 0)
    count = min(_NEIGHBOURS, len(links))
    near = links >= np.partition(links, -count, axis=1)[:, -count, None]
    links *= (near.astype(np.float32) + near.T) / 2
    degrees = np.sqrt(links.sum(axis=1)) + 1e-6
    links /= degrees * degrees[:, None]
    seeds[1:] *= near[0, 1:]
    support = seeds
    for _ in range(_ROUNDS):
        support = seeds + _SPREAD * (links @ support)
    return np.tanh(3 * support)
