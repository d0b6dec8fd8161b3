"""Mean ranks with the Friedman and Nemenyi tests, after Demšar (2006)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import stats

from symbols.ocrf.domain import Numbers

ALPHA = 0.05


@dataclass(frozen=True)
class Ranking:
    ranks: dict[str, float]
    """Each method's mean rank, the best (lowest) first."""
    friedman_statistic: float | None
    friedman_p: float | None
    """None with fewer than three methods or two problems, or where all results tie."""
    critical_difference: float | None
    """Nemenyi's: two mean ranks that are further apart differ significantly."""

    @property
    def significant_pairs(self) -> list[tuple[str, str]]:
        """The better and the worse method of each pair that both tests tell apart."""
        if self.friedman_p is None or self.critical_difference is None or self.friedman_p >= ALPHA:
            return []
        return [
            (better, worse)
            for better, worse in combinations(self.ranks, 2)
            if self.ranks[worse] - self.ranks[better] > self.critical_difference
        ]

    @property
    def groups(self) -> list[list[str]]:
        """The longest runs of methods that the tests do not tell apart."""
        if self.friedman_p is None and len(set(self.ranks.values())) > 1:
            return []  # untested, which is not the same as alike
        methods, apart = list(self.ranks), set(self.significant_pairs)
        runs = [
            [other for other in methods[place:] if (method, other) not in apart]
            for place, method in enumerate(methods)
        ]
        return [run for run in runs if len(run) > 1 and not any({*run} < {*r} for r in runs)]


def rank(results: Numbers, methods: Sequence[str]) -> Ranking:
    """Rank `methods` by `results`, which has a row per problem; higher results are better."""
    problems, count = results.shape
    means = stats.rankdata(-results, axis=1).mean(axis=0)
    ranks = {methods[place]: float(means[place]) for place in np.argsort(means, kind="stable")}
    if count < 3 or problems < 2 or not np.ptp(results, axis=1).any():
        return Ranking(ranks, None, None, None)
    statistic, p = stats.friedmanchisquare(*results.T)
    quantile = stats.studentized_range.ppf(1 - ALPHA, count, np.inf) / np.sqrt(2)
    difference = quantile * np.sqrt(count * (count + 1) / (6 * problems))
    return Ranking(ranks, float(statistic), float(p), float(difference))
