"""The decision rules: from a set of words, through concepts, to a merit for each class."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fca.context import Context
from fca.descent import Descent
from fca.progress import Progress, silent
from symbols.descriptors import Floats
from symbols.recognition import vote
from symbols.recognition.filtering import Table
from symbols.recognition.settings import Rule
from symbols.recognition.training import Bags
from symbols.recognition.weights import inverse_frequency, specificity

Scores = NDArray[np.float64]

_EXACT_CANDIDATES = 64


class Verdict(NamedTuple):
    merits: Scores
    """One per class. The highest wins."""
    familiarity: float
    """The score of the winner's best object concept, less half that of any other class's."""


class Judge:
    def __init__(
        self,
        bags: Bags,
        table: Table,
        rule: Rule,
        beam: int,
        votes: Floats | None = None,
        labels: Sequence[Any] | None = None,
        words: Sequence[str] | None = None,
    ) -> None:
        self.table, self.rule = table, rule
        names = None if labels is None else row_names([str(labels[n]) for n in table.classes])
        self.context = Context(table.crosses, names, words)
        if rule == "descent":
            self.weights = specificity(bags)
        else:
            self.weights = inverse_frequency(self.context.columns.sizes, len(table.classes))
        self.descent = Descent(self.context, weights=self.weights, beam=beam, exact=rule == "exact")
        self.votes = np.zeros((0, 0), np.float32) if votes is None else votes
        self._starts = table.starts

    def trained(self, progress: Progress = silent) -> Self:
        if self.rule == "vote":
            self.votes = vote.learn_votes(self.table, self.weights, progress)
        return self

    def __call__(self, words: NDArray[Any]) -> Verdict:
        scores = self.descent.object_scores(words)
        matches = np.maximum.reduceat(scores, self._starts[:-1])
        if self.rule == "vote":
            margins = vote.margins(self.table, self.votes, scores)
            np.fill_diagonal(margins, margins.max())
            merits = margins.min(axis=1).astype(float)  # a class is as good as its worst duel
        elif self.rule == "exact":
            merits = self.exact_merits(words)[1].max(axis=0)
        else:
            reached = np.where(self.descent.run(words).object_concepts >= 0, scores, -1)
            # Only what the beam reached can win; the other classes are ranked behind it.
            merits = np.minimum(matches, reached.max() - 1e-9)
            merits[self.table.classes[reached.argmax()]] = reached.max()
        own, matches[merits.argmax()] = matches[merits.argmax()], 0
        # A stranger made of common parts matches several classes about equally.
        return Verdict(merits, float(max(own - matches.max() / 2, 0)))

    def rows_of(self, number: int | np.intp) -> slice:
        return slice(self._starts[number], self._starts[number + 1])

    def exact_merits(self, words: NDArray[Any]) -> tuple[NDArray[np.intp], Scores]:
        """The best concepts met, and for each its score times each class's share of its extent."""
        met = self.descent.run(words)
        best = np.argsort(-met.scores, kind="stable")[:_EXACT_CANDIDATES]
        count = len(self.table.classes)
        extents = np.unpackbits(met.extents[best].view(np.uint8), 1, count, "little")
        members = np.add.reduceat(extents, self._starts[:-1], axis=1, dtype=float)
        return best, members * (met.scores[best] / members.sum(axis=1))[:, None]


def row_names(labels: list[str]) -> list[str]:
    """A class's name, numbered where it has several rows."""
    totals = Counter(labels)
    seen: Counter[str] = Counter()
    names = []
    for label in labels:
        seen[label] += 1
        names.append(label if totals[label] == 1 else f"{label} #{seen[label]}")
    return names
