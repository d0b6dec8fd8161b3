"""The descriptors by name, and as scikit-learn transformers."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from fca.errors import InputError
from symbols.images import Pixels, Source
from symbols.texture.cooccurrence import cooccurrence
from symbols.texture.gradients import dense_sift, filter_covariance, sift
from symbols.texture.patterns import completed_lbp, lbp
from symbols.texture.reading import MIN_SIDE, map_images

Vectors = NDArray[np.float32]

DESCRIPTORS: dict[str, Callable[[Pixels], NDArray[np.float64]]] = {
    "lbp": lbp,
    "cooccurrence": cooccurrence,
    "sift": sift,
    "dense-sift": dense_sift,
    "completed-lbp": completed_lbp,
    "covariance": filter_covariance,
}


def describe(patches: Iterable[Pixels], descriptors: str | Sequence[str]) -> Vectors:
    """One row per patch, with the named descriptors side by side."""
    names = [descriptors] if isinstance(descriptors, str) else descriptors
    if not names or not DESCRIPTORS.keys() >= set(names):
        raise InputError(f"Choose descriptors from {', '.join(DESCRIPTORS)}, not {names!r}.")
    rows = [np.concatenate([DESCRIPTORS[name](patch) for name in names]) for patch in patches]
    return np.array(rows, np.float32)


def length(descriptors: str | Sequence[str]) -> int:
    return describe([np.zeros((MIN_SIDE, MIN_SIDE), np.uint8)], descriptors).shape[1]


class _Descriptor(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns a list of paths or arrays into one row each. There is nothing to fit."""

    _name: ClassVar[str]

    def __init__(self, *, n_jobs: int | None = None) -> None:
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[Source], y: object = None) -> Self:
        return self

    def transform(self, X: Iterable[Source]) -> Vectors:
        """One row for each image."""
        return np.vstack(map_images(lambda grey: describe([grey], self._name), X, self.n_jobs))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        return np.array([f"{self._name}{place}" for place in range(length(self._name))], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags


class LBP(_Descriptor):
    """28 values: histograms of uniform patterns, with 8 neighbours at radius 1 and 16 at 2.

    >>> LBP().transform([np.eye(32), np.ones((50, 40))]).shape
    (2, 28)
    """

    _name = "lbp"


class Cooccurrence(_Descriptor):
    """140 values: Haralick's 14 statistics, at 1, 2, 3, 5 and 8 pixels across and down."""

    _name = "cooccurrence"


class SIFT(_Descriptor):
    """128 values: the mean RootSIFT descriptor of the key points."""

    _name = "sift"


class DenseSIFT(_Descriptor):
    """128 values: the mean RootSIFT descriptor on a grid."""

    _name = "dense-sift"


class CompletedLBP(_Descriptor):
    """800 values: joint histograms of sign, magnitude and tone, at four radii."""

    _name = "completed-lbp"


class FilterCovariance(_Descriptor):
    """464 values: the means and log covariance of 29 filter responses."""

    _name = "covariance"
