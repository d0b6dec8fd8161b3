"""Extra-trees and a cubic SVM: fitted by scikit-learn, then kept and applied as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics.pairwise import polynomial_kernel
from sklearn.svm import SVC

from symbols.ocrf.axis_trees import AxisTrees
from symbols.ocrf.domain import Numbers
from symbols.texture.descriptors import Vectors

Classes = NDArray[np.int64]
Arrays = Mapping[str, NDArray[Any]]

_TREES = 100
_C = 1e5
_SMALLEST_UNIT = 1e-3
_MOST_ROWS_FOR_A_KERNEL_MATRIX = 8000
_MOST_ITERATIONS_PER_ROW = 200


@dataclass(frozen=True)
class ExtraTrees:
    trees: AxisTrees
    class_count: int

    @classmethod
    def fit(cls, vectors: Vectors, classes: Classes, seed: int | None, n_jobs: int | None) -> Self:
        forest = ExtraTreesClassifier(_TREES, random_state=seed, n_jobs=n_jobs)
        return cls(AxisTrees.of(forest.fit(vectors, classes).estimators_), forest.n_classes_)

    def support(self, vectors: Vectors) -> Numbers:
        """For each row and class, the share of trees that vote for it."""
        votes, rows = np.zeros((len(vectors), self.class_count)), np.arange(len(vectors))
        for classes in self.trees.votes(vectors):
            votes[rows, classes] += 1
        return votes / len(self.trees.roots)

    def arrays(self) -> Arrays:
        return vars(self.trees)

    @classmethod
    def from_arrays(cls, arrays: Arrays, width: int, class_count: int) -> Self:
        trees = AxisTrees.from_arrays(arrays, width)
        if not 0 <= trees.labels.min() <= trees.labels.max() < class_count:
            raise ValueError("the trees do not fit the classes")
        return cls(trees, class_count)


@dataclass(frozen=True)
class CubicSVM:
    """One SVM for each pair of classes, on standardised vectors."""

    origin: Vectors
    units: Vectors
    vectors: Vectors
    """The support vectors, class after class."""
    counts: NDArray[np.int32]
    weights: Numbers
    """As in libsvm: a row for each class but the support vector's own."""
    biases: Numbers

    @classmethod
    def fit(cls, vectors: Vectors, classes: Classes, seed: int | None, n_jobs: int | None) -> Self:
        origin, units = vectors.mean(axis=0), vectors.std(axis=0) + _SMALLEST_UNIT
        points = ((vectors - origin) / units).astype(np.float64)
        # Windows of two classes can be equal, and then a margin this hard is never reached.
        limit = max(_MOST_ITERATIONS_PER_ROW * len(points), 100_000)
        if len(points) <= _MOST_ROWS_FOR_A_KERNEL_MATRIX:  # far quicker than libsvm's own loops
            svm = SVC(kernel="precomputed", C=_C, max_iter=limit)
            svm.fit(polynomial_kernel(points), classes)
        else:
            svm = SVC(kernel="poly", gamma="auto", coef0=1, C=_C, max_iter=limit)
            svm.fit(points, classes)
        sign = -1 if len(svm.classes_) == 2 else 1  # scikit-learn flips libsvm's sign for two
        kept = points[svm.support_].astype(np.float32)
        return cls(
            origin, units, kept, svm.n_support_, sign * svm.dual_coef_, sign * svm.intercept_
        )

    def support(self, vectors: Vectors) -> Numbers:
        """For each row and class, its worst margin against another class, squashed to 0..1.

        A class that wins all its duels gets over 0.5.
        """
        points = ((vectors - self.origin) / self.units).astype(np.float64)
        kernel, ends = polynomial_kernel(points, self.vectors), np.cumsum(self.counts)[:-1]
        blocks = zip(np.split(kernel, ends, 1), np.split(self.weights, ends, 1), strict=True)
        parts = np.stack([near @ weights.T for near, weights in blocks], axis=1)
        first, second = np.triu_indices(len(self.counts), 1)
        margins = np.full((len(points), len(self.counts), len(self.counts)), np.inf)
        margins[:, first, second] = parts[:, first, second - 1] + parts[:, second, first]
        margins[:, first, second] += self.biases
        margins[:, second, first] = -margins[:, first, second]
        return (1 + np.tanh(margins.min(axis=2))) / 2

    def arrays(self) -> Arrays:
        return vars(self)

    @classmethod
    def from_arrays(cls, arrays: Arrays, width: int, class_count: int) -> Self:
        svm = cls(*(arrays[field.name] for field in fields(cls)))
        if svm.support(np.zeros((1, width), np.float32)).shape != (1, class_count):
            raise ValueError("the machines do not fit the classes")
        return svm


LEARNERS: dict[str, type[ExtraTrees | CubicSVM]] = {"svm": CubicSVM, "extra-trees": ExtraTrees}
