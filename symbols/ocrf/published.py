"""The One-Class Random Forest as L. Heutte's slides give it (STIC-AmSud meeting, 2014).

The constants are those of the authors' implementation.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from symbols.ocrf.axis_trees import AxisTrees
from symbols.ocrf.domain import Domain, Numbers

SUBSPACE = 10
OUTLIERS_PER_TARGET = 10
DOMAIN_FACTOR = 1.2
BINS = 50


@dataclass(frozen=True)
class PublishedForest:
    """Works in coordinates in which the outliers' domain is the unit cube."""

    corner: Numbers
    sides: Numbers
    outlier_histograms: Numbers
    trees: AxisTrees

    @classmethod
    def grow(
        cls, table: Numbers, count: int, random: np.random.Generator, n_jobs: int | None
    ) -> tuple[Self, list[NDArray[np.int64]]]:
        """The forest, and the rows that each tree has seen."""
        domain = Domain.of(table)
        sides = DOMAIN_FACTOR * np.where(domain.widths > 0, domain.widths, 1)
        corner = (domain.low + domain.high - sides) / 2
        targets = (table - corner) / sides
        counts = np.array([np.bincount(bins, minlength=BINS) for bins in _bins(targets).T])
        outlier_histograms = 1 - counts / counts.max(axis=1, keepdims=True)
        grown = Parallel(n_jobs, prefer="threads")(
            delayed(_grow_tree)(targets, outlier_histograms, own) for own in random.spawn(count)
        )
        trees, subspaces, bags = zip(*grown, strict=True)
        return cls(corner, sides, outlier_histograms, AxisTrees.of(trees, subspaces)), list(bags)

    def tree_scores(self, table: Numbers) -> Iterator[NDArray[np.int32]]:
        """1 for each row that a tree calls an outlier."""
        return self.trees.votes(self._in_cube(table))

    def penalties(self, table: Numbers, is_training: bool = False) -> Numbers:
        """Nothing but the trees' votes counts."""
        return np.zeros(len(table))

    def contributions(self, table: Numbers) -> Numbers:
        """How rare each value is among the targets, and how far outside the domain."""
        points = self._in_cube(table)
        rarity = self.outlier_histograms[np.arange(table.shape[1]), _bins(points)]
        return rarity + np.abs(points - points.clip(0, 1))

    def arrays(self) -> dict[str, NDArray[Any]]:
        cube = np.array([self.corner, self.sides])
        return {"cube": cube, "histograms": self.outlier_histograms} | vars(self.trees)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], count: int, width: int) -> Self:
        corner, sides = arrays["cube"].reshape(2, width)
        histograms = arrays["histograms"].reshape(width, BINS)
        trees = AxisTrees.from_arrays(arrays, width)
        if len(trees.roots) != count:
            raise ValueError("trees are missing")
        return cls(corner, sides, histograms, trees)

    def _in_cube(self, table: Numbers) -> Numbers:
        with np.errstate(over="ignore"):
            return ((table - self.corner) / self.sides).clip(-1e9, 1e9)


def generate_outliers(histograms: Numbers, count: int, random: np.random.Generator) -> Numbers:
    """Draw each coordinate's bin from that feature's histogram, then a place within the bin."""
    bins = [random.choice(BINS, count, p=heights / heights.sum()) for heights in histograms]
    return (np.column_stack(bins) + random.random((count, len(histograms)))) / BINS


def _grow_tree(
    targets: Numbers, histograms: Numbers, random: np.random.Generator
) -> tuple[Any, NDArray[np.int64], NDArray[np.int64]]:
    rows, columns = targets.shape
    bootstrap = random.integers(rows, size=(rows,))
    subspace = random.permutation(columns)[:SUBSPACE]
    outliers = generate_outliers(histograms[subspace], OUTLIERS_PER_TARGET * rows, random)
    points = np.vstack([targets[np.ix_(bootstrap, subspace)], outliers])
    tree = DecisionTreeClassifier(max_features="sqrt", random_state=int(random.integers(2**31)))
    return tree.fit(points, np.arange(len(points)) >= rows), subspace, bootstrap


def _bins(points: Numbers) -> NDArray[np.int64]:
    return (points * BINS).clip(0, BINS - 1).astype(np.int64)
