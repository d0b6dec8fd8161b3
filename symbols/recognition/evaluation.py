"""Measuring a recogniser on labelled images."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fca.errors import InputError
from fca.files import StrPath, write_text
from fca.progress import Progress, silent
from symbols.csv_text import csv_text
from symbols.images import Source, as_sources
from symbols.recognition.classifier import GaloisLatticeClassifier
from symbols.recognition.model import Recognition


@dataclass(frozen=True)
class Evaluation:
    """An image that could not be read counts as wrong."""

    images: list[Source]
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

    def confusion(self) -> tuple[list[Any], NDArray[np.int64]]:
        """The labels, and how often each (a row) was read as each (a column)."""
        answers = zip(self.truths, self.answers, strict=True)
        pairs = [(truth, answer.label) for truth, answer in answers if not answer.error]
        labels = list(dict.fromkeys([*self.truths, *(label for _, label in pairs)]))
        places = {label: place for place, label in enumerate(labels)}
        counts = np.zeros((len(labels), len(labels)), np.int64)
        for truth, label in pairs:
            counts[places[truth], places[label]] += 1
        return labels, counts

    def write(self, folder: StrPath) -> list[Path]:
        """Write the rate of each class as CSV, and both plots as PNG."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        paths = [Path(folder, name) for name in ("classes.csv", "confusion.png", "errors.png")]
        sizes = Counter(self.truths)
        rows = [(label, sizes[label], rate) for label, rate in self.class_rates.items()]
        write_text(paths[0], csv_text([("class", "images", "rate"), *rows]))
        self.plot_confusion(paths[1])
        self.plot_errors(paths[2])
        return paths

    def plot_confusion(self, path: StrPath) -> None:
        """Draw `confusion` as .png, .svg or .pdf."""
        from symbols.recognition.plots import plot_confusion

        plot_confusion(self, path)

    def plot_errors(self, path: StrPath) -> None:
        """Draw a sheet of the misread images as .png, .svg or .pdf."""
        from symbols.recognition.plots import plot_errors

        plot_errors(self, path)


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
    return Evaluation(sources, truths, answers, perf_counter() - start)
