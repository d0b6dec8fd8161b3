"""The last stage of a search: scoring aligned candidates by what sets the query apart."""

import numpy as np
from numpy.typing import NDArray

from symbols.retrieval.features import Descriptors, unit

Floats = NDArray[np.float32]

_FOIL_SHARE, _MOST_FOILS = 0.6, 600
_FOIL_LIKENESS = 0.65  # what is more like the query than this is never a foil
_FOIL_RIDGE = 1.0
_NEIGHBOURS = 10
_SPREAD, _ROUNDS = 0.9, 8
_MOST_RAISE = 0.3  # a query has nearest neighbours even where its motif is absent


def rank(query: Descriptors, candidates: Descriptors) -> Floats:
    """A score for each candidate; they come in the order of their cosines with the query."""
    vectors = unit(np.vstack([query, candidates]))
    return _spread(_discount_foils(vectors @ vectors.T))[1:]


def _discount_foils(likeness: Floats) -> Floats:
    """The cosines between all pairs, after LDA against the worst candidates, in its dual form.

    These foils show what a chance match looks like for this very query. Measuring from their
    mean puts chance at 0 for every query, which is what lets one threshold serve them all.
    """
    count = len(likeness)
    foils = np.arange(count - min(int(_FOIL_SHARE * count), _MOST_FOILS), count)
    foils = foils[likeness[0, foils] < _FOIL_LIKENESS]
    weights = np.zeros(count, np.float32)
    weights[foils] = 1 / (len(foils) + 3)  # the mean of a few is not trusted in full
    to_mean = likeness @ weights
    centred = likeness - to_mean - to_mean[:, None] + to_mean @ weights
    among = centred[np.ix_(foils, foils)] + _FOIL_RIDGE * np.eye(len(foils), dtype=np.float32)
    rest = centred - centred[foils].T @ (np.linalg.inv(among) @ centred[foils])
    lengths = np.sqrt(rest.diagonal().clip(1e-6))
    return rest / lengths / lengths[:, None]


def _spread(likeness: Floats) -> Floats:
    """Each candidate's likeness to the query, raised by diffusion among nearest neighbours."""
    own = likeness[0].clip(0, 1)
    links = likeness.clip(0) ** 3
    np.fill_diagonal(links, 0)
    count = min(_NEIGHBOURS, len(links))
    near = links >= np.partition(links, -count, axis=1)[:, -count, None]
    links *= (near.astype(np.float32) + near.T) / 2
    degrees = np.sqrt(links.sum(axis=1)) + 1e-6
    links /= degrees * degrees[:, None]
    support = seeds = own**3 * near[0] + (np.arange(len(own)) == 0)
    for _ in range(_ROUNDS):
        support = seeds + _SPREAD * (links @ support)
    return own + (1 - own) * _MOST_RAISE * np.tanh(3 * support)
