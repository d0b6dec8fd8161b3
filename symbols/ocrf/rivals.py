"""The methods of the comparison, each with a threshold set on held-out training rows."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from sklearn.covariance import LedoitWolf
from sklearn.ensemble import IsolationForest
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import KFold
from sklearn.svm import OneClassSVM

from symbols.ocrf.calibration import threshold
from symbols.ocrf.domain import Domain, Numbers
from symbols.ocrf.forest import OneClassRandomForest
from symbols.ocrf.gaussian import scaling

Scorer = Callable[[Numbers, Numbers, int], Numbers]
"""From training rows, other rows and a seed, to how normal the other rows are."""

Method = Callable[[Numbers, Numbers, float, int], Numbers]
"""Like a `Scorer`, given a share of targets to reject too. Negative results are rejections."""

_FOLDS = 5
# The best of a few values each, on the tables that the forest was tuned on.
_MIXTURE_RIDGE = 0.03
_PARZEN_VARIANCE = 0.1
_SVM_GAMMA = 3.0


def _gauss(train: Numbers, test: Numbers, seed: int) -> Numbers:
    # The ridge keeps a handful of rows, for which Ledoit and Wolf shrink nothing, invertible.
    covariance = LedoitWolf(store_precision=False).fit(train).covariance_
    offsets = test - train.mean(axis=0)
    precision = np.linalg.inv(covariance + 1e-6 * np.eye(len(covariance)))
    return -((offsets @ precision) * offsets).sum(axis=1)


def _mixture(train: Numbers, test: Numbers, seed: int) -> Numbers:
    components = min(3, len(np.unique(train, axis=0)))
    mixture = GaussianMixture(components, reg_covar=_MIXTURE_RIDGE, tol=0.01, random_state=seed)
    return mixture.fit(train).score_samples(test)


def _parzen(train: Numbers, test: Numbers, seed: int) -> Numbers:
    exponents = cdist(test, train, "sqeuclidean") / (-2 * _PARZEN_VARIANCE)
    return logsumexp(exponents, axis=1) - np.log(len(train))


def _svm(train: Numbers, test: Numbers, seed: int) -> Numbers:
    svm = OneClassSVM(nu=0.1, gamma=_SVM_GAMMA / train.shape[1]).fit(train)
    return svm.score_samples(test) / svm.offset_[0]  # comparable between training sizes


def _isolation(train: Numbers, test: Numbers, seed: int) -> Numbers:
    return IsolationForest(random_state=seed).fit(train).score_samples(test)


def _cross_validated(
    scorer: Scorer, train: Numbers, test: Numbers, share: float, seed: int
) -> Numbers:
    """As in a forest: each model scores the rows it has not seen, and new rows get the mean."""
    held_out, scores = np.empty(len(train)), np.zeros(len(test))
    for known, new in KFold(_FOLDS, shuffle=True, random_state=seed).split(train):
        origin, units = scaling(train[known], Domain.of(train[known]))
        others = np.vstack([train[new], test])
        found = scorer((train[known] - origin) / units, (others - origin) / units, seed)
        held_out[new] = found[: len(new)]
        scores += found[len(new) :] / _FOLDS
    return scores - threshold(held_out, share)


def _out_of_bag(
    make: Callable[..., OneClassRandomForest],
    train: Numbers,
    test: Numbers,
    share: float,
    seed: int,
) -> Numbers:
    return make(contamination=share, random_state=seed).fit(train).decision_function(test)


METHODS: dict[str, Method] = {
    "forest": partial(_out_of_bag, OneClassRandomForest),
    "published": partial(_out_of_bag, OneClassRandomForest.published),
    "svm": partial(_cross_validated, _svm),
    "gauss": partial(_cross_validated, _gauss),
    "parzen": partial(_cross_validated, _parzen),
    "mixture": partial(_cross_validated, _mixture),
    "isolation": partial(_cross_validated, _isolation),
}
