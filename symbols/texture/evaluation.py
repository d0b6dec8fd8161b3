"""Cross-validation that keeps each image, and each group of images, within one fold."""

import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.model_selection import StratifiedGroupKFold

from fca.errors import InputError
from fca.progress import Progress, silent
from symbols.images import Pixels, Source, as_sources
from symbols.texture.classifier import TextureClassifier
from symbols.texture.descriptors import Vectors
from symbols.texture.groups import fingerprint, joined_groups
from symbols.texture.reading import map_images


@dataclass(frozen=True)
class Evaluation:
    """One entry per image."""

    truths: NDArray[Any]
    answers: NDArray[Any]
    folds: NDArray[np.int64]

    @property
    def accuracy(self) -> float:
        return float((self.answers == self.truths).mean())

    @property
    def fold_accuracies(self) -> list[float]:
        return list(self._accuracies(self.folds).values())

    @property
    def class_accuracies(self) -> dict[Any, float]:
        return self._accuracies(self.truths)

    @property
    def confusions(self) -> list[tuple[tuple[Any, Any], int]]:
        """Each true and answered label of a mistake with its count, the commonest first."""
        pairs = zip(self.truths.tolist(), self.answers.tolist(), strict=True)
        return Counter(pair for pair in pairs if pair[0] != pair[1]).most_common()

    def _accuracies(self, keys: NDArray[Any]) -> dict[Any, float]:
        right = self.answers == self.truths
        return {key: float(right[keys == key].mean()) for key in np.unique(keys).tolist()}


def cross_validate(
    classifier: TextureClassifier,
    images: Iterable[Source],
    labels: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    folds: int = 10,
    progress: Progress = silent,
) -> Evaluation:
    """Classify each image with a copy of `classifier` that has seen nothing of its group.

    There are fewer `folds` where there are too few groups or images.
    """
    images, model = as_sources(images), clone(classifier)
    truths = model.checked_labels(labels, len(images))
    if folds < 2:
        raise InputError(f"Cross-validation takes at least 2 folds, not {folds}.")

    def described(grey: Pixels) -> tuple[Vectors, Vectors, int]:
        rows = model.training_rows(grey, len(images) * (folds - 1) // folds)
        return rows, model.voting_rows(grey) if model.window else rows[:1], fingerprint(grey)

    found = map_images(described, images, model.n_jobs, progress, model.window)
    training, voting, fingerprints = zip(*found, strict=True)
    fold_of = _assign_folds(truths, joined_groups(fingerprints, groups), folds, model.random_state)
    answers = np.empty_like(truths)
    for fold in range(count := fold_of.max() + 1):
        known = np.flatnonzero(fold_of != fold)
        model.fit_rows([training[image] for image in known], truths[known])
        for image in np.flatnonzero(fold_of == fold):
            answers[image] = model.vote(voting[image]).label
        progress("Folds", fold + 1, int(count))
    return Evaluation(truths, answers, fold_of)


def _assign_folds(
    labels: NDArray[Any], groups: NDArray[Any], folds: int, seed: int | None
) -> NDArray[np.int64]:
    classes, sizes = np.unique(labels, return_counts=True)
    for label in classes.tolist():
        if len(np.unique(groups[labels == label])) < 2:
            raise InputError(
                f"Class {label!r} has only one image or group, so it cannot be both learned and "
                "tested; add another."
            )
    count = min(folds, len(np.unique(groups)), sizes.max())
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    fold_of = np.empty(len(labels), np.int64)
    with warnings.catch_warnings(action="ignore"):  # that a small class misses some folds
        for fold, (_, tested) in enumerate(splitter.split(labels, labels, groups)):
            fold_of[tested] = fold
    fold_of = np.unique(fold_of, return_inverse=True)[1]  # a fold may have stayed empty
    if any(len(np.unique(labels[fold_of != fold])) < 2 for fold in np.unique(fold_of)):
        raise InputError("A fold leaves only one class to learn from; add groups, or folds.")
    return fold_of
