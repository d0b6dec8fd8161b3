"""scikit-learn's decision trees as plain arrays, which any later release can open safely."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from symbols.kernels.axis_trees import find_leaves


@dataclass(frozen=True)
class AxisTrees:
    """The nodes of all trees, one tree after another."""

    roots: NDArray[np.int64]
    features: NDArray[np.int32]
    cuts: NDArray[np.float64]
    children: NDArray[np.int32]
    """Negative in a leaf."""
    labels: NDArray[np.int32]
    """The number of the commonest class in each node."""

    @classmethod
    def of(cls, classifiers: Sequence[Any], subspaces: Sequence[Any] | None = None) -> Self:
        """Flatten fitted trees, each of which may have seen only its subspace of the columns."""
        trees = [classifier.tree_ for classifier in classifiers]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])], dtype=np.int64)
        features = [tree.feature.clip(0) for tree in trees]
        if subspaces is not None:
            features = [columns[used] for columns, used in zip(subspaces, features, strict=True)]
        pairs = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
        children = [np.where(p < 0, p, p + root) for p, root in zip(pairs, roots, strict=True)]
        return cls(
            roots,
            np.concatenate(features, dtype=np.int32),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate(children, dtype=np.int32),
            np.concatenate([tree.value[:, 0].argmax(axis=1) for tree in trees], dtype=np.int32),
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], width: int) -> Self:
        """Refuses stored arrays that would lead the kernel out of bounds or in a circle."""
        trees = cls(*(arrays[field.name] for field in fields(cls)))
        nodes = np.arange(len(trees.cuts))
        onward = (trees.children > nodes[:, None]) & (trees.children < len(nodes))
        if not (
            trees.features.shape == trees.labels.shape == trees.cuts.shape == nodes.shape
            and trees.children.shape == (len(nodes), 2)
            and [array.dtype for array in vars(trees).values()] == ["i8", "i4", "f8", "i4", "i4"]
            and (onward.all(axis=1) | (trees.children[:, 0] < 0)).all()
            and 0 <= trees.roots.min() <= trees.roots.max() < len(nodes)
            and 0 <= trees.features.min() <= trees.features.max() < width
        ):
            raise ValueError("the trees are inconsistent")
        return trees

    def votes(self, table: NDArray[Any]) -> Iterator[NDArray[np.int32]]:
        """Each tree's class for each row."""
        table = np.ascontiguousarray(table, np.float32)
        leaves = np.empty(len(table), np.int64)
        for root in self.roots:
            find_leaves(table, root, self.features, self.cuts, self.children, leaves)
            yield self.labels[leaves]
