"""Measuring a recogniser on labelled images."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from fca.errors import InputError
from fca.progress import Progress, silent
from symbols.images import Source
from symbols.recognition.classifier import GaloisLatticeClassifier
from symbols.recognition.model import Recognition
from symbols.recognition.reading import as_sources


@dataclass(frozen=True)
class Evaluation:
    """An image that could not be read counts as wrong."""

    truths: list[Any]
    answers: list[Recognition]
    seconds: float

    @property
    def mistakes(self) -> list[int]:
        """The positions of the images that did not get their label."""
        return [
            position
            for position, answer in enumerate(self.answers)
            if answer.error or answer.label != self.truths[position]
        ]

    @property
    def correct(self) -> int:
        return len(self.truths) - len(self.mistakes)

    @property
    def rate(self) -> float:
        """The share of images that got their label."""
        return self.correct / len(self.truths)

    @property
    def class_rates(self) -> dict[Any, float]:
        wrong = Counter(self.truths[position] for position in self.mistakes)
        return {label: 1 - wrong[label] / count for label, count in Counter(self.truths).items()}


def evaluate(
    classifier: GaloisLatticeClassifier,
    images: Iterable[Source],
    labels: Iterable[Any],
    *,
    progress: Progress = silent,
) -> Evaluation:
    """Classify `images`, and compare the answers with `labels`."""
    sources, truths = as_sources(images), list(labels)
    if not sources or len(sources) != len(truths):
        raise InputError(f"Give images and a label for each, not {len(sources)} and {len(truths)}.")
    start = perf_counter()
    answers = classifier.recognise(sources, progress=progress)
    return Evaluation(truths, answers, perf_counter() - start)
