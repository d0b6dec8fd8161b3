"""A trained recogniser: its examples, a vocabulary, and a judge on a context of filtered words."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from fca.errors import InputError, LimitError
from fca.progress import Progress
from symbols.descriptors import Floats
from symbols.glyphs import Glyph
from symbols.images import Source
from symbols.parallel import map_batches
from symbols.recognition.examples import Examples
from symbols.recognition.filtering import Table
from symbols.recognition.judge import Judge, Verdict
from symbols.recognition.reading import read_glyphs
from symbols.recognition.selection import Choice, choose
from symbols.recognition.settings import Settings
from symbols.recognition.training import Bags
from symbols.recognition.vocabulary import Occurrences, Vocabulary


class Candidate(NamedTuple):
    label: Any
    score: float
    """The probability of this label, given that the symbol is of a trained class."""


class Recognition(NamedTuple):
    """The answer for one image. If it could not be read, only `error` is set."""

    label: Any = None
    score: float | None = None
    candidates: tuple[Candidate, ...] = ()
    """The likeliest labels, beginning with `label`."""
    familiarity: float | None = None
    """From 0 to 1: how well the image's words match this class, and no other."""
    unknown: bool = False
    """Whether the familiarity is too low for a trained class. `label` is still the nearest."""
    error: str | None = None


class Reading(NamedTuple):
    glyph: Glyph
    occurrences: Occurrences
    verdict: Verdict


class Model:
    def __init__(
        self,
        examples: Examples,
        vocabulary: Vocabulary,
        asked: Settings,
        choice: Choice,
        table: Table,
        bags: Bags,
        votes: Floats | None = None,
    ) -> None:
        self.examples, self.vocabulary, self.asked = examples, vocabulary, asked
        self.bags = bags
        self.settings, self.calibration = choice
        self.labels: list[Any] = examples.classes.tolist()
        rule, beam = self.settings.rule, self.settings.beam
        self.judge = Judge(bags, table, rule, beam, votes, self.labels, vocabulary.names)

    @classmethod
    def learn(
        cls,
        examples: Examples,
        vocabulary: Vocabulary,
        bags: Bags,
        asked: Settings,
        n_jobs: int | None,
        progress: Progress,
    ) -> Self:
        choice, table = choose(bags, asked, n_jobs, progress)
        model = cls(examples, vocabulary, asked, choice, table, bags)
        if len(wordless := table.wordless_classes):
            raise InputError(
                f"{asked.variant.upper()} with theta {model.settings.theta:g} leaves class "
                f"{model.labels[wordless[0]]!r} no words; "
                f"{'raise theta or augment' if asked.variant == 'ndgl' else 'lower theta'}."
            )
        model.judge.trained(progress)
        return model

    def read(self, images: Sequence[Source], positions: Sequence[int] = (0,)) -> list[Reading]:
        """Judge each way to read the images at `positions`, and keep each one's most familiar."""
        glyphs = read_glyphs(images, positions, self.settings.upright)
        found = iter(self.vocabulary.encode([glyph.canvas for ways in glyphs for glyph in ways]))
        return [
            max(
                (
                    Reading(glyph, occurrences, self.judge(occurrences.words))
                    for glyph, occurrences in zip(ways, found, strict=False)
                ),
                key=lambda reading: reading.glyph.odds * reading.verdict.familiarity,
            )
            for ways in glyphs
        ]

    def answer(self, verdict: Verdict, top: int, min_familiarity: float | None) -> Recognition:
        scores = self.calibration.probabilities(verdict.merits)
        best = np.argsort(-verdict.merits, kind="stable")[:top]
        candidates = tuple(Candidate(self.labels[each], float(scores[each])) for each in best)
        least = self.calibration.min_familiarity if min_familiarity is None else min_familiarity
        familiarity = verdict.familiarity
        return Recognition(*candidates[0], candidates, familiarity, familiarity < least)

    def recognise(
        self,
        images: Sequence[Source],
        top: int,
        min_familiarity: float | None,
        n_jobs: int | None,
        progress: Progress,
    ) -> list[Recognition]:
        """Answer for every image; one that cannot be read does not stop the others."""

        def answers(positions: Sequence[int]) -> list[Recognition]:
            try:
                readings = self.read(images, positions)
            except (InputError, LimitError) as error:
                if len(positions) == 1:
                    return [Recognition(error=str(error))]
                return [answers([position])[0] for position in positions]
            return [self.answer(reading.verdict, top, min_familiarity) for reading in readings]

        return map_batches(answers, range(len(images)), n_jobs, progress, "Classifying")
