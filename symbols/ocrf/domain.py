"""The range of each feature in the training rows, and how far other rows lie outside it."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fca.errors import InputError
from symbols.kernels.gaussian_trees import widen

Numbers = NDArray[np.float64]

_ROUNDING = 1e-12
_BROKEN_CONSTANT = 3.0
_FARTHEST = 1e12
_LARGEST = 1e150  # sums and differences stay finite


class Domain(NamedTuple):
    low: Numbers
    high: Numbers

    @classmethod
    def of(cls, table: Numbers) -> Self:
        bounds = np.array([table[0], table[0]])
        widen(table, bounds)
        if np.abs(bounds).max() > _LARGEST:
            raise InputError(f"The table holds a number beyond {_LARGEST:g}; correct it.")
        return cls(*bounds)

    @classmethod
    def without_extremes(cls, table: Numbers) -> Self:
        """For judging the training rows themselves: only a row that set a bound lies outside."""
        if len(table) < 4:
            return cls.of(table)
        ordered = np.sort(table.T.copy())
        return cls(ordered[:, 1], ordered[:, -2])

    @property
    def noise(self) -> Numbers:
        """The differences that rounding alone explains."""
        return _ROUNDING * np.maximum(np.abs(self.low), np.abs(self.high))

    @property
    def widths(self) -> Numbers:
        """Zero for a constant feature."""
        widths = self.high - self.low
        return np.where(widths > self.noise, widths, 0)

    def excess(self, table: Numbers) -> Numbers:
        """How many widths each value lies outside."""
        rows, columns, amounts = self._outside(table)
        excess = np.zeros(table.shape)
        excess[rows, columns] = amounts
        return excess

    def total_excess(self, table: Numbers) -> NDArray[Any]:
        rows, _, amounts = self._outside(table)
        return np.bincount(rows, amounts, len(table))

    def _outside(self, table: Numbers) -> tuple[NDArray[np.int64], NDArray[np.int64], Numbers]:
        outside = (table < self.low - self.noise) | (table > self.high + self.noise)
        rows, columns = np.divmod(np.flatnonzero(outside), table.shape[1])
        values, widths = table[rows, columns], self.widths[columns]
        with np.errstate(over="ignore", divide="ignore"):
            amounts = np.maximum(self.low[columns] - values, values - self.high[columns]) / widths
        # A constant has no unit to measure by, so any change to it counts as far.
        return rows, columns, np.where(widths > 0, amounts.clip(0, _FARTHEST), _BROKEN_CONSTANT)
