"""The default forest: random subspaces, 2-means splits and a Gaussian in each leaf."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dtrtri

from symbols.kernels.gaussian_trees import LEAF_ROWS, Floats, Tree, centre, descend, find_axes, grow
from symbols.kernels.lanes import LANES
from symbols.ocrf.domain import Domain, Numbers

_TREE_ROWS = 256
_SCALING_ROWS = 4000
_FOLDS = 3
_WEIGHTS = (1.5, 0.9, 0.6)  # of the trees with wide, middling and narrow subspaces
_RIDGE, _RIDGE_FOR_FEW_ROWS = 0.02, 0.3
_PRIOR_ROWS = 5
_FLOOR = 0.1
_CONSTANT_UNIT = 0.3
_FARTHEST = 1e9  # its square stays finite in float32


@dataclass(frozen=True)
class GaussianForest:
    domain: Domain
    origin: Numbers
    units: Numbers
    trees: list[Tree]

    @classmethod
    def grow(
        cls, table: Numbers, count: int, random: np.random.Generator, n_jobs: int | None
    ) -> tuple[Self, list[NDArray[np.int64]]]:
        """The forest, and the rows that each tree has seen. Threads would not pay here."""
        domain = Domain.of(table)
        forest = cls(domain, *scaling(table, domain), [])
        bags, sizes = [], _subspace_sizes(table.shape[1])
        for number in range(count):
            # Three trees of a size each leave out another third, so every row is out of bag
            # for the same mix of sizes.
            group, fold = divmod(number, _FOLDS)
            if not fold:
                size = min(len(table), _TREE_ROWS * _FOLDS // (_FOLDS - 1))
                drawn = random.choice(len(table), size, replace=False)
                scaled = forest._scaled(table[drawn])
            kept = np.arange(len(drawn)) % _FOLDS != fold
            features = random.permutation(table.shape[1])[: sizes[group % len(sizes)]]
            forest.trees.append(_grow_tree(random.permutation(scaled[kept][:, features]), features))
            bags.append(drawn[kept])
        return forest, bags

    def tree_scores(self, table: Numbers) -> Iterator[Floats]:
        """How unusual each tree finds each row."""
        for number, (_, _, distances) in enumerate(self._descents(self._scaled(table))):
            yield np.log(distances + _FLOOR) * _WEIGHTS[number // _FOLDS % len(_WEIGHTS)]

    def penalties(self, table: Numbers, is_training: bool = False) -> Numbers:
        """What leaving the domain adds, since a tree may not hold the feature that left it.

        Training rows are judged by the domain that the other rows span.
        """
        domain = Domain.without_extremes(table) if is_training else self.domain
        return np.log1p(domain.total_excess(table))

    def contributions(self, table: Numbers) -> Numbers:
        """Split each tree's distance qᵀPq into the terms q[j] · (Pq)[j], and add them up."""
        scaled = self._scaled(table)
        sums, uses = np.zeros(table.shape), np.zeros(table.shape[1])
        for tree, leaf_of, distances in self._descents(scaled):
            size = len(tree.features)
            whitening, leaves = tree.whitening[:, :size], tree.leaves[leaf_of, :, :size]
            offsets = scaled[:, tree.features] @ whitening - leaves[:, 0]
            along = np.einsum("rak,rk->ra", leaves[:, 1:], offsets)
            pulls = offsets - np.einsum("rak,ra->rk", leaves[:, 1:], along)
            terms = (offsets @ np.linalg.inv(whitening)) * (pulls @ whitening.T)
            # The terms add up to the distance; make them add up to its logarithm instead.
            weights = np.log1p(distances) / (distances + _FLOOR) / tree.spreads[leaf_of]
            sums[:, tree.features] += terms * (weights * size)[:, None]
            uses[tree.features] += size
        return sums.clip(0) / uses.clip(1) + np.log1p(self.domain.excess(table))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"scaling": np.array([*self.domain, self.origin, self.units])} | {
            f"{name}-{number}": array
            for number, tree in enumerate(self.trees)
            for name, array in tree._asdict().items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], count: int, width: int) -> Self:
        trees = [Tree(*(arrays[f"{name}-{n}"] for name in Tree._fields)) for n in range(count)]
        if not all(_is_sound(tree, width) for tree in trees):
            raise ValueError("a tree is inconsistent")
        low, high, origin, units = arrays["scaling"].reshape(4, width)
        return cls(Domain(low, high), origin, units, trees)

    def _scaled(self, table: Numbers) -> Floats:
        with np.errstate(over="ignore"):
            scaled = ((table - self.origin) / self.units).astype(np.float32, order="C")
        return scaled.clip(-_FARTHEST, _FARTHEST, out=scaled)

    def _descents(self, scaled: Floats) -> Iterator[tuple[Tree, NDArray[np.int64], Floats]]:
        leaf_of, distances = np.empty(len(scaled), np.int64), np.empty(len(scaled), np.float32)
        for tree in self.trees:
            descend(scaled, tree, leaf_of, distances)
            yield tree, leaf_of, distances


def scaling(table: Numbers, domain: Domain) -> tuple[Numbers, Numbers]:
    """Each feature's mean, and a unit between its range and its standard deviation.

    The deviation alone would make a feature that is rarely set outweigh the others.
    """
    sample = table[:: len(table) // _SCALING_ROWS + 1]
    origin, varies = sample.mean(axis=0), domain.widths > 0
    units = np.ones(table.shape[1])
    if varies.any():
        shares = (sample - origin)[:, varies] / domain.widths[varies]
        deviations = np.sqrt((shares**2).mean(axis=0).clip(0.25 / len(table)))
        units[varies] = domain.widths[varies] * np.sqrt(deviations * deviations.mean())
        units[~varies] = _CONSTANT_UNIT * np.median(units[varies])
    return origin, np.where(varies, units, np.maximum(units, 1000 * domain.noise))


def _subspace_sizes(columns: int) -> tuple[int, int, int]:
    """Wide trees see how features go together; narrow ones see a single odd value."""
    return 64, min(max(columns // 2, 4), 32), min(max(columns // 8, 4), 16)


def _grow_tree(rows: Floats, features: NDArray[np.int64]) -> Tree:
    count, size = rows.shape
    width = _padded(size)
    points = np.zeros((count, width), np.float32)
    points[:, :size] = rows
    planes, cuts = np.empty_like(points), np.empty(count, np.float32)
    children, leaf_of = np.empty((count, 2), np.int64), np.empty(count, np.int64)
    splits = grow(points, planes, cuts, children, leaf_of)

    sizes = np.bincount(leaf_of)
    centres = np.zeros((len(sizes), width), np.float32)
    centre(points, leaf_of, sizes, centres)
    offsets = (points - centres[leaf_of])[:, :size].astype(np.float64)
    freedom = max(count - len(sizes), 1)
    within = offsets.T @ offsets / freedom
    # Few rows per feature say little about covariance, so the ridge grows.
    ridge = (within.trace() / size + 1e-3) * (_RIDGE + _RIDGE_FOR_FEW_ROWS * size / freedom)
    factor = np.linalg.cholesky(within + ridge * np.eye(size))
    whitening = np.zeros((size, width), np.float32)
    whitening[:, :size] = dtrtri(factor, lower=True)[0].T
    planes[:splits, :size] = planes[:splits, :size] @ factor

    whitened = offsets.astype(np.float32) @ whitening
    squares = np.bincount(leaf_of, np.einsum("rk,rk->r", whitened, whitened)) / size
    pooled = squares.sum() / freedom + 1e-2
    spreads = (squares + _PRIOR_ROWS * pooled) / (sizes - 1 + _PRIOR_ROWS)
    leaves = np.zeros((len(sizes), LEAF_ROWS, width), np.float32)
    leaves[:, 0] = centres[:, :size] @ whitening
    find_axes(whitened, leaf_of, (spreads * sizes).astype(np.float32), leaves)
    routes = planes[:splits].copy(), cuts[:splits].copy(), children[:splits].copy()
    return Tree(features, whitening, *routes, leaves, (spreads * size).astype(np.float32))


def _padded(size: int) -> int:
    return -(-size // LANES) * LANES


def _is_sound(tree: Tree, columns: int) -> bool:
    """Whether a stored tree keeps the kernel within its arrays, and out of circles."""
    size, splits, leaves = len(tree.features), len(tree.cuts), len(tree.spreads)
    width = _padded(size)
    shapes = [(size,), (size, width), (splits, width), (splits,), (splits, 2)]
    onward = (tree.children > np.arange(splits)[:, None]) & (tree.children < splits)
    return bool(
        [array.shape for array in tree] == [*shapes, (leaves, LEAF_ROWS, width), (leaves,)]
        and [array.dtype for array in tree] == ["i8", "f4", "f4", "f4", "i8", "f4", "f4"]
        and 0 <= tree.features.min() <= tree.features.max() < columns
        and tree.children.min() >= -leaves
        and (onward | (tree.children < 0)).all()
    )
