"""Choosing θ and the decision rule, and calibrating the scores, on held-out training images."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.progress import Progress
from symbols.parallel import map_threads
from symbols.recognition import vote
from symbols.recognition.calibration import Calibration
from symbols.recognition.filtering import Table, tabulate
from symbols.recognition.judge import Judge
from symbols.recognition.settings import Rows, Rule, Settings
from symbols.recognition.training import Bags

_THETAS = {"descent": (0.25, 0.15, 0.4, 0.0), "exact": (0.8, 0.5, 0.25), "vote": (0.0, 0.15)}
USUAL_THETA = 0.25
_ROWS: dict[Rule, Rows] = {"descent": "style", "exact": "style", "vote": "image"}
_FOLDS = 4
_MOST_CLASSES, _MOST_DRAWINGS, _ENOUGH_HELD_OUT = 200, 4000, 600


class Choice(NamedTuple):
    """Settings in which nothing is left "auto", and how they did on held-out drawings."""

    settings: Settings
    calibration: Calibration


def table_of(bags: Bags, settings: Settings) -> Table:
    return tabulate(bags, settings.rows, settings.variant, float(settings.theta))


def choose(
    bags: Bags, settings: Settings, n_jobs: int | None, progress: Progress
) -> tuple[Choice, Table]:
    """The best candidate, and its rows.

    One replaces an earlier one only if it makes fewer errors by more than a standard error.
    """
    candidates = list(_candidates(settings, bags))
    sample = _sample(bags, np.random.default_rng(settings.random_state))
    folds = list(_folds(sample))
    choices: list[Choice] = []
    for candidate in candidates:
        progress("Trying filters and rules", len(choices), len(candidates))
        choices.append(Choice(candidate, _try(sample, folds, candidate, n_jobs)))
    while True:
        best = choices[0]
        for choice in choices:
            errors = best.calibration.errors
            if choice.calibration.errors < errors - max(np.sqrt(errors), 2):
                best = choice
        choices.remove(best)
        table = table_of(bags, best.settings)
        if not choices or not len(table.wordless_classes):
            return best, table


def _candidates(settings: Settings, bags: Bags) -> Iterator[Settings]:
    """Those that are usually best come first."""
    classes, thetas = bags.classes.max() + 1, _THETAS
    if len(np.unique(bags.drawings[:, 0])) == classes:
        # Copies of a lone image favour a low θ, which does little on scans but swell the lattice.
        thetas = thetas | {"descent": (USUAL_THETA,)}
    rules: list[Rule] = [settings.rule]
    if settings.rule == "auto":
        rules = ["vote", "descent"] if 1 < classes <= vote.MAX_CLASSES else ["descent"]
    for rule in rules:
        # NDGL would always choose the θ that makes it GL.
        usual = {"dgl": thetas[rule], "gl": [0.0], "ndgl": [USUAL_THETA]}[settings.variant]
        for theta in usual if settings.theta == "auto" else [settings.theta]:
            rows = _ROWS[rule] if settings.rows == "auto" else settings.rows
            yield replace(settings, rule=rule, rows=rows, theta=theta)


def _sample(bags: Bags, random: np.random.Generator) -> Bags:
    """Few enough drawings to try every candidate on, shuffled."""
    classes = random.permutation(bags.classes.max() + 1)[:_MOST_CLASSES]
    order = random.permutation(len(bags.classes))
    shuffled, each = bags.classes[order], _MOST_DRAWINGS // len(classes)
    return bags.take(np.concatenate([order[shuffled == number][:each] for number in classes]))


def _folds(bags: Bags) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Drawings to learn from and to test. An image takes its copies out with it.

    A class of one image, or of duplicates of one, is tested on copies instead, and a class of one
    drawing not at all.
    """
    folds = np.full(len(bags.classes), -1)
    testable = bags.drawings[:, 1] == 0
    for number in range(bags.classes.max() + 1):
        members = np.flatnonzero(bags.classes == number)
        # Images are numbered as they come in the shuffled sample.
        _, firsts, images = np.unique(
            bags.drawings[members, 0], return_index=True, return_inverse=True
        )
        originals = members[testable[members]]
        are_duplicates = len(originals) > 1 and all(
            np.array_equal(bags.words[each], bags.words[originals[0]]) for each in originals
        )
        if len(firsts) > 1 and not are_duplicates:
            folds[members] = firsts.argsort().argsort()[images] % _FOLDS
        elif len(members) > 1:
            folds[members], testable[members] = np.arange(len(members)) % _FOLDS, True
    tested = 0
    for fold in range(_FOLDS):
        held_out = np.flatnonzero((folds == fold) & testable)
        if len(held_out) and tested < _ENOUGH_HELD_OUT:
            yield np.flatnonzero(folds != fold), held_out
            tested += len(held_out)


def _try(
    bags: Bags,
    folds: list[tuple[NDArray[Any], NDArray[Any]]],
    settings: Settings,
    n_jobs: int | None,
) -> Calibration:
    verdicts, truths = [], []
    for kept, held_out in folds:
        known = bags.take(kept)
        judge = Judge(known, table_of(known, settings), settings.rule, settings.beam).trained()
        queries = [bags.words[drawing] for drawing in held_out]
        verdicts += map_threads(judge, queries, n_jobs)
        truths += bags.classes[held_out].tolist()
    return Calibration.fit(verdicts, np.array(truths))
