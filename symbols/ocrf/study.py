"""Comparing one-class methods on labelled tables: each class in turn is the normal one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.metrics import matthews_corrcoef, roc_auc_score
from sklearn.model_selection import StratifiedKFold

from fca.cells import MISSING
from fca.errors import InputError
from fca.formats.text import shown
from fca.progress import Progress, silent
from fca.scaling.scaling import open_table
from symbols.ocrf.columns import choose_features, encode, find_columns, folded
from symbols.ocrf.copies import originals
from symbols.ocrf.domain import Numbers
from symbols.ocrf.ranking import Ranking, rank
from symbols.ocrf.rivals import METHODS

MEASURES = ("mcc", "auc", "rejected")
MIN_TARGETS = 10

_FOLDS = 5
_MOST_ROWS_FOR_ALL_FOLDS = 900
_MOST_TRAINING_ROWS = 500


class Problem(NamedTuple):
    table: str
    target: str
    numbers: Numbers
    is_target: NDArray[np.bool_]


@dataclass(frozen=True)
class Study:
    problems: list[Problem]
    methods: list[str]
    results: Numbers
    """By problem, method and measure. "rejected" is the share of test targets rejected."""

    def means(self, by_table: bool = False) -> dict[str, dict[str, float]]:
        """Each method's measures. `by_table` weighs tables equally, and not problems."""
        _, tables, sizes = np.unique(
            [problem.table for problem in self.problems], return_inverse=True, return_counts=True
        )
        means = np.average(self.results, axis=0, weights=1 / sizes[tables] if by_table else None)
        return self.named(means)

    def named(self, results: Numbers) -> dict[str, dict[str, float]]:
        """An array by method and measure, as nested dicts."""
        rows = (dict(zip(MEASURES, row, strict=True)) for row in results.tolist())
        return dict(zip(self.methods, rows, strict=True))

    def ranking(self, methods: Sequence[str] = (), measure: str = "mcc") -> Ranking:
        """Rank some of the methods, or all."""
        chosen = list(methods or self.methods)
        columns = list(map(self.methods.index, chosen))
        return rank(self.results[:, columns, MEASURES.index(measure)], chosen)


def problems(
    table: Any,
    label: str | None = None,
    *,
    ids: Sequence[str] = (),
    learn: Sequence[str] = (),
    fill_missing: bool = False,
) -> list[Problem]:
    """One problem for each class of at least `MIN_TARGETS` rows.

    Classes are in the column `label`, or else in "class" or "label", or else in the last.
    """
    table = open_table(table)
    usual = [column for column in table.columns if column.name.lower() in ("class", "label")]
    column = find_columns(table, [label])[0] if label else (usual or table.columns)[-1]
    for level, value in enumerate(column.levels.values):
        if value.lower() in MISSING:
            raise column.level_error(level, "is no class; fill it in, or delete the row")
    spellings: dict[str, str] = {}
    names = [spellings.setdefault(folded(value), value) for value in column.levels.values]
    labels = np.array(names)[column.levels.codes]
    left_out = [column.name, *([ids] if isinstance(ids, str) else ids)]
    numbers = encode(table, choose_features(table, left_out, learn), fill_missing)
    # A copy would be tested on what was learned from its original.
    kept = originals(np.column_stack([numbers, np.unique(labels, return_inverse=True)[1]]))
    numbers, labels = numbers[kept], labels[kept]
    classes, sizes = np.unique(labels, return_counts=True)
    targets = classes[(sizes >= MIN_TARGETS) & (len(labels) - sizes >= _FOLDS)].tolist()
    if not targets:
        raise InputError(
            f"{table.source.name}: column {shown(column.name)} has no class of {MIN_TARGETS} rows "
            f"beside {_FOLDS} rows of other classes; add rows, or name the column with --label."
        )
    return [Problem(table.source.name, target, numbers, labels == target) for target in targets]


def compare(
    problems: Sequence[Problem],
    methods: Sequence[str] = tuple(METHODS),
    *,
    contamination: float = 0.1,
    random_state: int = 0,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> Study:
    """Run each method on the same folds of each problem."""
    if not problems or not methods:
        raise InputError("Give at least one problem and one method.")
    if not 0 < contamination <= 0.5:
        raise InputError(f"contamination is a share above 0 and up to 0.5, not {contamination!r}.")
    for method in methods:
        if method not in METHODS:
            raise InputError(f"There is no method {method!r}; choose from {', '.join(METHODS)}.")
    methods = list(dict.fromkeys(methods))
    results = []
    for result in Parallel(n_jobs, return_as="generator")(
        delayed(_solve)(problem, methods, contamination, random_state) for problem in problems
    ):
        results.append(result)
        progress("Problems", len(results), len(problems))
    return Study(list(problems), methods, np.array(results))


def _solve(problem: Problem, methods: list[str], share: float, seed: int) -> Numbers:
    folds = [
        [_measure(METHODS[method](train, test, share, seed), truth) for method in methods]
        for train, test, truth in _folds(problem, seed)
    ]
    return np.mean(folds, axis=0)


def _folds(problem: Problem, seed: int) -> Iterator[tuple[Numbers, Numbers, NDArray[np.bool_]]]:
    _, _, numbers, is_target = problem
    random = np.random.default_rng(seed)
    splitter = StratifiedKFold(_FOLDS, shuffle=True, random_state=seed)
    for train, test in splitter.split(numbers, is_target):
        targets = random.permutation(train[is_target[train]])[:_MOST_TRAINING_ROWS]
        yield numbers[targets], numbers[test], is_target[test]
        if len(numbers) > _MOST_ROWS_FOR_ALL_FOLDS:
            return


def _measure(decisions: Numbers, is_target: NDArray[np.bool_]) -> tuple[float, float, float]:
    accepted = decisions >= 0
    mcc, auc = matthews_corrcoef(is_target, accepted), roc_auc_score(is_target, decisions)
    return mcc, auc, 1 - accepted[is_target].mean()
