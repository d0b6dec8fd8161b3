"""The scikit-learn estimator."""

from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from fca import storage
from fca.errors import InputError
from fca.files import StrPath
from symbols.ocrf.calibration import threshold
from symbols.ocrf.copies import originals
from symbols.ocrf.domain import Numbers
from symbols.ocrf.gaussian import GaussianForest
from symbols.ocrf.published import PublishedForest

_ALGORITHMS: dict[str, type[GaussianForest | PublishedForest]] = {
    "gaussian": GaussianForest,
    "published": PublishedForest,
}
_KIND, _VERSION = "one-class forest", 1
_BLOCK = 4096
_FEWEST_CALIBRATION_ROWS, _CALIBRATION_REJECTS = 10_000, 500


class OneClassRandomForest(OutlierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns from normal rows alone, and flags rows that are unlike them.

    Parameters
    ----------
    contamination
        The share of new normal rows to reject, set on out-of-bag scores. With the published
        algorithm, "majority" rejects what most trees reject instead.
    n_estimators
        The number of trees.
    algorithm
        "gaussian", or "published"; see `published` and docs/outliers.md.
    n_jobs
        Threads; -1 for one per core. Results do not depend on it.
    random_state
        An integer makes `fit` repeatable.

    Examples
    --------
    >>> normal = np.random.default_rng(0).normal(size=(300, 3))
    >>> forest = OneClassRandomForest(contamination=0.05, random_state=0).fit(normal)
    >>> forest.predict([[0, 0, 0], [0, 9, 0]]).tolist()
    [1, -1]
    >>> forest.explain([[0, 9, 0]]).argmax(axis=1).tolist()
    [1]
    """

    forest_: GaussianForest | PublishedForest

    def __init__(
        self,
        *,
        contamination: float | Literal["majority"] = 0.1,
        n_estimators: int = 36,
        algorithm: str = "gaussian",
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.contamination = contamination
        self.n_estimators = n_estimators
        self.algorithm = algorithm
        self.n_jobs = n_jobs
        self.random_state = random_state

    @classmethod
    def published(cls, **parameters: Any) -> Self:
        """The algorithm as published: 100 trees against generated outliers, and a majority vote."""
        defaults: dict[str, Any] = {"contamination": "majority", "n_estimators": 100}
        return cls(algorithm="published", **defaults | parameters)

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Grow the trees on the normal rows `X`, and set the threshold. `y` is ignored."""
        self._check_parameters()
        table = validate_data(self, X, dtype=np.float64, order="C", ensure_min_samples=2)
        if self.contamination != "majority" and not (kept := originals(table)).all():
            table = table[kept]
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        grow = _ALGORITHMS[self.algorithm].grow
        self.forest_, bags = grow(table, self.n_estimators, random, self.n_jobs)
        if isinstance(self.contamination, str):
            self.offset_ = -0.5
        else:
            enough = max(_FEWEST_CALIBRATION_ROWS, _CALIBRATION_REJECTS / self.contamination)
            rows = random.choice(len(table), int(min(enough, len(table))), replace=False)
            self.offset_ = threshold(self._out_of_bag(table, rows, bags), self.contamination)
        return self

    def score_samples(self, X: ArrayLike) -> Numbers:
        """How normal each row is: the lower, the more unusual."""
        return self._by_blocks(self._scores, X)

    def decision_function(self, X: ArrayLike) -> Numbers:
        """The score less the threshold: negative for an outlier."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        """1 for a normal row, −1 for an outlier."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def explain(self, X: ArrayLike) -> Numbers:
        """Each feature's share in how unusual each row is. A row's shares add up to 1, or to 0."""
        parts = self._by_blocks(lambda block: self.forest_.contributions(block), X)
        return parts / parts.sum(axis=1, keepdims=True).clip(np.finfo(float).tiny)

    def save(self, path: StrPath) -> None:
        """Write the fitted forest as arrays and JSON."""
        storage.save(path, _KIND, _VERSION, *self.to_stored())

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a saved forest; no code in the file is run."""
        with storage.opened(path, _KIND, _VERSION) as stored:
            return cls.from_stored(stored.fields, stored.arrays)

    def to_stored(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """The fields and arrays of a model file, for models that hold a forest."""
        check_is_fitted(self)
        share, seed = self.contamination, self.random_state
        fields = {
            "parameters": {
                "contamination": share if isinstance(share, str) else float(share),
                "n_estimators": int(self.n_estimators),
                "algorithm": self.algorithm,
                "random_state": int(seed) if isinstance(seed, Integral) else None,
            },
            "offset": self.offset_,
            "width": self.n_features_in_,
            "names": list(getattr(self, "feature_names_in_", [])),
        }
        return fields, self.forest_.arrays()

    @classmethod
    def from_stored(cls, fields: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self:
        forest = cls(**fields["parameters"])
        forest.offset_, forest.n_features_in_ = float(fields["offset"]), int(fields["width"])
        if fields["names"]:
            forest.feature_names_in_ = np.array(fields["names"], object)
        restore = _ALGORITHMS[forest.algorithm].from_arrays
        forest.forest_ = restore(arrays, forest.n_estimators, forest.n_features_in_)
        return forest

    def _check_parameters(self) -> None:
        if self.algorithm not in _ALGORITHMS:
            raise InputError(f"algorithm is 'gaussian' or 'published', not {self.algorithm!r}.")
        trees: Any = self.n_estimators
        if not isinstance(trees, Integral) or int(trees) < 1:
            raise InputError(f"n_estimators is a whole number from 1, not {trees!r}.")
        share: Any = self.contamination
        is_share = isinstance(share, Real) and 0 < float(share) <= 0.5
        if not is_share and (share, self.algorithm) != ("majority", "published"):
            raise InputError(f"contamination is a share above 0 and up to 0.5, not {share!r}.")

    def _by_blocks(self, function: Callable[[Numbers], Numbers], X: ArrayLike) -> Numbers:
        check_is_fitted(self)
        table = validate_data(self, X, dtype=np.float64, reset=False)
        blocks = [table[start : start + _BLOCK] for start in range(0, len(table), _BLOCK)]
        threads = Parallel(self.n_jobs if len(blocks) > 1 else 1, prefer="threads")
        return np.concatenate(threads(map(delayed(function), blocks)))

    def _scores(self, table: Numbers) -> Numbers:
        sums = np.zeros(len(table))
        for scores in self.forest_.tree_scores(table):
            sums += scores
        return -(sums / self.n_estimators + self.forest_.penalties(table))

    def _out_of_bag(
        self, table: Numbers, rows: NDArray[np.int64], bags: list[NDArray[np.int64]]
    ) -> Numbers:
        """Score each of `rows` by the trees that have not seen it."""
        sample, sums, counts = table[rows], np.zeros(len(rows)), np.zeros(len(rows))
        for scores, bag in zip(self.forest_.tree_scores(sample), bags, strict=True):
            is_out = np.ones(len(table), bool)
            is_out[bag] = False
            sums += scores * is_out[rows]
            counts += is_out[rows]
        if not counts.any():
            raise InputError("No row is out of bag; use more rows or more trees.")
        means = sums / counts.clip(1) + self.forest_.penalties(sample, is_training=True)
        # Where scores tie, as for repeated rows, rounding must not put them under the threshold.
        return -means[counts > 0] - 1e-6
