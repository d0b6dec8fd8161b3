"""A trained recogniser: a vocabulary, a context of filtered words, and the descent through it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.context import Context
from fca.descent import Descent, Match
from fca.errors import InputError, LimitError
from fca.incidence import Incidence
from fca.kernels.descent import Met
from fca.progress import Progress
from symbols.glyphs import Glyph
from symbols.images import Source
from symbols.parallel import map_threads
from symbols.recognition.filtering import Variant, filter_words
from symbols.recognition.reading import read_glyphs
from symbols.recognition.training import Frequencies
from symbols.recognition.vocabulary import Occurrences


class Recognition(NamedTuple):
    """The answer for one image. If it could not be read, only `error` is set."""

    label: Any
    score: float | None
    """From 0 to 1: how well the image's words match the winning concept. Not a probability."""
    error: str | None = None


class Trace(NamedTuple):
    """How one image was recognised."""

    label: Any
    match: Match
    """The winning concept, its score, and the path to it from the top of the lattice."""
    words: dict[str, NDArray[np.float64]]
    """For each word of the image, the x and y of the places where it lies, in pixels."""


class _Attempt(NamedTuple):
    glyph: Glyph
    occurrences: Occurrences
    met: Met
    row_scores: NDArray[np.float64]
    """The score of each row's object concept, or -1 where the descent did not reach it."""


class Model:
    def __init__(
        self,
        frequencies: Frequencies,
        labels: NDArray[Any],
        variant: Variant,
        theta: float,
        beam: int,
    ) -> None:
        self.frequencies = frequencies
        self.labels = labels
        self.vocabulary, shares, self.row_classes = frequencies
        crosses = filter_words(shares, variant, theta)
        row_names = _row_names([str(label) for label in labels[self.row_classes]])
        self.context = Context(Incidence.from_array(crosses), row_names, self.vocabulary.names)
        # Inverse document frequency: a word that few rows have says more. One that none has is
        # evidence neither for nor against any of them.
        holders = crosses.sum(axis=0)
        weights = np.log((len(crosses) + 1) / (holders + 0.5)) * (holders > 0)
        self.descent = Descent(self.context, weights=weights, beam=beam)

    def wordless_labels(self) -> list[Any]:
        """The classes that the filter left without a word, and that could never be recognised."""
        words = np.bincount(self.row_classes, self.context.rows.sizes)
        return self.labels[words == 0].tolist()

    def class_scores(self, image: Source, position: int = 0) -> NDArray[np.float64]:
        """Each class's best object concept, or -1 where the descent reached none."""
        scores = np.full(len(self.labels), -1.0)
        np.maximum.at(scores, self.row_classes, self._attempt(image, position).row_scores)
        return scores

    def recognise(
        self, images: Sequence[Source], n_jobs: int | None, progress: Progress
    ) -> list[Recognition]:
        """Answer for every image; one that cannot be read does not stop the others."""
        labels = self.labels.tolist()

        def answer(position: int) -> Recognition:
            try:
                scores = self.class_scores(images[position], position)
            except (InputError, LimitError) as error:
                return Recognition(None, None, str(error))
            return Recognition(labels[scores.argmax()], float(scores.max()))

        return map_threads(answer, range(len(images)), n_jobs, progress, "Classifying")

    def trace(self, image: Source) -> Trace:
        glyph, (words, points), met, row_scores = self._attempt(image, 0)
        row = row_scores.argmax()
        places = glyph.in_image(points)
        return Trace(
            self.labels.tolist()[self.row_classes[row]],
            self.descent.match(met, met.object_concepts[row]),
            {self.context.attributes[word]: places[words == word] for word in np.unique(words)},
        )

    def _attempt(self, image: Source, position: int) -> _Attempt:
        """Descend with each reading of the image, and keep the one that matches best."""
        attempts = []
        for glyph in read_glyphs(image, position, self.vocabulary.upright).values():
            occurrences = self.vocabulary.encode(glyph.canvas)
            met = self.descent.run(occurrences.words)
            row_scores = np.where(met.object_concepts >= 0, met.scores[met.object_concepts], -1)
            attempts.append(_Attempt(glyph, occurrences, met, row_scores))
        return max(attempts, key=lambda attempt: attempt.row_scores.max())


def _row_names(labels: list[str]) -> list[str]:
    """A class's name, numbered where it has several rows."""
    totals = Counter(labels)
    seen: Counter[str] = Counter()
    names = []
    for label in labels:
        seen[label] += 1
        names.append(label if totals[label] == 1 else f"{label} #{seen[label]}")
    return names
