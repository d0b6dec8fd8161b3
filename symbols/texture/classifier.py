"""Telling textures apart, by whole images or by a vote of random windows."""

import json
import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from fca import storage
from fca.errors import InputError
from fca.files import StrPath
from fca.progress import Progress, silent
from symbols.images import Pixels, Source, as_sources
from symbols.texture.descriptors import Vectors, describe, length
from symbols.texture.learners import LEARNERS
from symbols.texture.reading import map_images
from symbols.texture.windows import cut, random_corners, zoomed

KIND, VERSION = "texture model", 1


class Answer(NamedTuple):
    label: Any
    score: float
    """From 0 to 1: the share of windows that agree or, without windows, the learner's support."""


class TextureClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies images, given as paths or arrays, by their texture.

    Parameters
    ----------
    descriptors
        Names from `symbols.texture.descriptors.DESCRIPTORS`.
    learner
        "svm" or "extra-trees".
    window
        The side of the random windows that vote, or None to describe each image whole.
    training_windows, windows
        How many windows to train on in all, and how many vote on an image. No training image
        gives more than `windows`.
    any_scale
        Also learn each image at half to twice its size. Not for classes that differ in
        coarseness alone.
    """

    def __init__(
        self,
        *,
        descriptors: str | Sequence[str] = ("completed-lbp", "covariance"),
        learner: str = "svm",
        window: int | None = None,
        training_windows: int = 10_000,
        windows: int = 100,
        any_scale: bool = False,
        n_jobs: int | None = -1,
        random_state: int | None = 0,
    ) -> None:
        self.descriptors = descriptors
        self.learner = learner
        self.window = window
        self.training_windows = training_windows
        self.windows = windows
        self.any_scale = any_scale
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Iterable[Source], y: ArrayLike, *, progress: Progress = silent) -> Self:
        """Learn from images `X` and their labels `y`."""
        images = as_sources(X)
        labels = self.checked_labels(y, len(images))
        rows = partial(self.training_rows, image_count=len(images))
        return self.fit_rows(map_images(rows, images, self.n_jobs, progress, self.window), labels)

    def classify(self, X: Iterable[Source], *, progress: Progress = silent) -> list[Answer]:
        """Each image's label, with a score."""
        check_is_fitted(self)
        return map_images(
            lambda grey: self.vote(self.voting_rows(grey)), X, self.n_jobs, progress, self.window
        )

    def predict(self, X: Iterable[Source]) -> NDArray[Any]:
        """The label of each image."""
        return np.array([answer.label for answer in self.classify(X)], self.classes_.dtype)

    def save(self, path: StrPath) -> None:
        """Write the fitted classifier as arrays and JSON."""
        check_is_fitted(self)
        fields = {"parameters": stored_parameters(self), "classes": self.classes_.tolist()}
        storage.save(path, KIND, VERSION, fields, self.learner_.arrays())

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a saved classifier; no code in the file is run."""
        with storage.opened(path, KIND, VERSION) as (_, fields, arrays):
            if "classes" not in fields:
                raise InputError(f"{path} knows normal images only; open it as a TextureDetector.")
            model = cls(**fields["parameters"])
            model.classes_ = np.array(fields["classes"])
            restore, width = LEARNERS[model.learner].from_arrays, length(model.descriptors)
            model.learner_ = restore(arrays, width, len(model.classes_))
            return model

    # The steps of `fit` and `classify`, so that an evaluation describes each image only once.

    def checked_labels(self, labels: ArrayLike, image_count: int) -> NDArray[Any]:
        """Refuse unusable labels and parameters before the slow work."""
        labels = np.asarray(labels)
        if labels.shape != (image_count,):
            raise InputError(f"Give one label per image: {image_count}, not {labels.size}.")
        if len(np.unique(labels)) < 2:
            raise InputError("Give images of at least two classes.")
        if self.learner not in LEARNERS:
            raise InputError(f"The learner is 'svm' or 'extra-trees', not {self.learner!r}.")
        if min(self.windows, self.training_windows) < 1:
            raise InputError("The numbers of windows must be at least 1.")
        return labels

    def training_rows(self, grey: Pixels, image_count: int) -> Vectors:
        views = [grey, *zoomed(grey, self.window)] if self.any_scale else [grey]
        count = min(self.training_windows / image_count, self.windows) / len(views)
        return np.vstack([self._rows(view, math.ceil(count)) for view in views])

    def voting_rows(self, grey: Pixels) -> Vectors:
        return self._rows(grey, self.windows)

    def fit_rows(self, rows: Sequence[Vectors], labels: NDArray[Any]) -> Self:
        self.classes_, classes = np.unique(labels, return_inverse=True)
        classes = np.repeat(classes, [len(own) for own in rows])
        fit = LEARNERS[self.learner].fit
        self.learner_ = fit(np.vstack(rows), classes, self.random_state, self.n_jobs)
        return self

    def vote(self, rows: Vectors) -> Answer:
        support = self.learner_.support(rows)
        means = support.mean(axis=0)
        votes = np.bincount(support.argmax(axis=1), minlength=len(means))
        winner = np.lexsort((means, votes))[-1]
        score = votes[winner] / len(rows) if self.window else means[winner]
        return Answer(self.classes_.tolist()[winner], float(score))

    def _rows(self, grey: Pixels, count: int) -> Vectors:
        if not self.window:
            return describe([grey], self.descriptors)
        corners = random_corners(grey, self.window, count, self.random_state)
        return describe(cut(grey, corners, self.window), self.descriptors)


def stored_parameters(model: Any) -> dict[str, Any]:
    """An estimator's parameters as JSON values, without those that belong to one machine."""
    parameters = {name: value for name, value in model.get_params().items() if name != "n_jobs"}
    return json.loads(json.dumps(parameters, default=lambda value: value.tolist()))
