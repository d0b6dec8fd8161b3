"""Finding unusual windows in images, given normal images alone."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.model_selection import GroupKFold
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from fca import storage
from fca.errors import InputError
from fca.files import StrPath
from fca.progress import Progress, silent
from fca.threads import thread_count
from symbols.images import Pixels, Source
from symbols.ocrf.calibration import threshold, warn_if_too_few
from symbols.ocrf.domain import Numbers
from symbols.ocrf.forest import OneClassRandomForest
from symbols.texture.classifier import KIND, VERSION, stored_parameters
from symbols.texture.descriptors import Vectors, describe, length
from symbols.texture.groups import fingerprint, joined_groups
from symbols.texture.reading import map_images
from symbols.texture.windows import Corners, cut, generator, grid_corners

MIN_IMAGES = 3

_FOLDS = 10
_TREES = 108
_MARGIN = 1e-3  # keeps the threshold apart from scores that all tie
_MOST_WINDOWS, _MOST_WINDOWS_PER_IMAGE = 20_000, 1000


class Inspection(NamedTuple):
    """The windows of one image."""

    corners: Corners
    side: int
    heat: NDArray[np.float64]
    """0 for the median normal window, 1 at the threshold, and more beyond it."""

    @property
    def score(self) -> float:
        """Negative for an unusual image, which is one with a window beyond the threshold."""
        return 1 - float(self.heat.max())


class TextureDetector(OutlierMixin, BaseEstimator):  # type: ignore[misc]
    """A One-Class Random Forest on overlapping windows. Images are paths or arrays.

    `contamination` is the share of new normal images to flag. `window` is the windows' side: the
    smaller, the smaller the defects found, as long as it holds the texture's pattern.
    """

    def __init__(
        self,
        *,
        descriptors: str | Sequence[str] = ("covariance",),
        window: int = 48,
        contamination: float = 0.1,
        n_jobs: int | None = -1,
        random_state: int | None = 0,
    ) -> None:
        self.descriptors = descriptors
        self.window = window
        self.contamination = contamination
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(
        self,
        X: Iterable[Source],
        y: object = None,
        *,
        groups: ArrayLike | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Learn the normal images `X`. The threshold is set on held-out images or `groups`."""
        found = map_images(self._sampled, X, self.n_jobs, progress, self.window)
        rows, fingerprints = zip(*found, strict=True)
        joined = joined_groups(fingerprints, groups)
        if (count := len(np.unique(joined))) < MIN_IMAGES:
            raise InputError(
                f"Setting a threshold takes at least {MIN_IMAGES} different normal images or "
                f"groups, not {count}; add some."
            )

        def scores_of(known: NDArray[np.intp], new: NDArray[np.intp]) -> list[Numbers]:
            forest = self._grown([rows[image] for image in known])
            return [forest.score_samples(rows[image]) for image in new]

        # The windows of an image resemble each other, so the forest's out-of-bag scores flatter.
        folds = list(GroupKFold(min(_FOLDS, count)).split(joined, groups=joined))
        threads = Parallel(thread_count(self.n_jobs), prefer="threads", return_as="generator")
        held_out: list[Numbers] = []
        with threadpool_limits(1, "blas"):  # a tree's matrices are too small to share out
            for scores in threads(delayed(scores_of)(*fold) for fold in folds):
                held_out += scores
                progress("Setting the threshold", len(held_out), len(rows))
            self.forest_ = self._grown(rows)
        warn_if_too_few(len(set(fingerprints)), self.contamination, "images")
        self.tail_ = _tail(held_out)
        worst = [scores.min() + self.tail_ * math.log(len(scores)) for scores in held_out]
        self.offset_ = threshold(worst, self.contamination) - _MARGIN
        self.typical_ = float(np.median(np.concatenate(held_out)))
        return self

    def inspect(self, X: Iterable[Source], *, progress: Progress = silent) -> list[Inspection]:
        """Judge each window of each image."""
        check_is_fitted(self)
        return map_images(self._inspected, X, self.n_jobs, progress, self.window)

    def decision_function(self, X: Iterable[Source]) -> NDArray[np.float64]:
        """Negative for an unusual image."""
        return np.array([inspection.score for inspection in self.inspect(X)])

    def predict(self, X: Iterable[Source]) -> NDArray[np.int64]:
        """1 for a normal image, −1 for an unusual one."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def save(self, path: StrPath) -> None:
        """Write the fitted detector as arrays and JSON."""
        check_is_fitted(self)
        forest, arrays = self.forest_.to_stored()
        fields = {"forest": forest, "levels": [self.offset_, self.tail_, self.typical_]}
        storage.save(path, KIND, VERSION, fields | {"parameters": stored_parameters(self)}, arrays)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a saved detector; no code in the file is run."""
        with storage.opened(path, KIND, VERSION) as (_, fields, arrays):
            if "classes" in fields:
                raise InputError(f"{path} tells classes apart; open it as a TextureClassifier.")
            model = cls(**fields["parameters"])
            model.forest_ = OneClassRandomForest.from_stored(fields["forest"], arrays)
            model.offset_, model.tail_, model.typical_ = map(float, fields["levels"])
            if model.forest_.n_features_in_ != length(model.descriptors):
                raise ValueError("the descriptors do not fit the forest")
            return model

    def _sampled(self, grey: Pixels) -> tuple[Vectors, int]:
        random = generator(grey, self.random_state)
        corners = random.permutation(grid_corners(grey, self.window))[:_MOST_WINDOWS_PER_IMAGE]
        return describe(cut(grey, corners, self.window), self.descriptors), fingerprint(grey)

    def _inspected(self, grey: Pixels) -> Inspection:
        corners = grid_corners(grey, self.window)
        rows = describe(cut(grey, corners, self.window), self.descriptors)
        limit = self.offset_ - self.tail_ * math.log(len(rows))
        heat = 1 + (limit - self.forest_.score_samples(rows)) / max(self.typical_ - limit, _MARGIN)
        return Inspection(corners, self.window, heat)

    def _grown(self, rows: Sequence[Vectors]) -> Any:
        step = math.ceil(sum(map(len, rows)) / _MOST_WINDOWS)
        forest = OneClassRandomForest(
            contamination=self.contamination, n_estimators=_TREES, random_state=self.random_state
        )
        return forest.fit(np.vstack([own[::step] for own in rows]))


def _tail(scores_by_image: list[NDArray[np.float64]]) -> float:
    """The scale of the scores' lower tail, taken to be exponential.

    The worst of n windows then falls by this times log n, which a larger image is allowed.
    """
    lowest = [np.sort(scores)[:4] for scores in scores_by_image if len(scores) > 1]
    return float(np.mean([low[-1] - low[:-1].mean() for low in lowest])) if lowest else 0.0


def is_detector(path: StrPath) -> bool:
    """Whether a stored texture model is a `TextureDetector`, and not a `TextureClassifier`."""
    with storage.opened(path, KIND, VERSION) as stored:
        return "classes" not in stored.fields
