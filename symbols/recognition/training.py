"""From examples to a vocabulary, and to the words of every drawing."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fca.families import as_set, from_lists
from fca.incidence import Incidence
from fca.progress import Progress
from symbols.parallel import map_batches, map_threads
from symbols.recognition.examples import Examples
from symbols.recognition.settings import Settings
from symbols.recognition.vocabulary import Vocabulary, describe


class Bags(NamedTuple):
    """Drawings as sets of words. Filters, rows and rules are all made from these."""

    words: Incidence
    drawings: NDArray[np.intp]
    """The image and the copy's number of each."""
    classes: NDArray[np.intp]

    def take(self, positions: NDArray[Any]) -> Self:
        """These drawings, with their classes numbered from 0 again."""
        classes = np.unique(self.classes[positions], return_inverse=True)[1]
        return type(self)(self.words.take(positions), self.drawings[positions], classes)


def learn_vocabulary(
    examples: Examples, settings: Settings, n_jobs: int | None, progress: Progress
) -> Vocabulary:
    drawings = np.random.default_rng(settings.random_state).permutation(
        examples.drawings(settings.augment)
    )
    # Enough for k-means to have its fill, taken from the classes in turn so that none is missed.
    wanted = max(settings.words // 4, min(8 * len(examples.classes), 4000), 200)
    classes = examples.class_numbers[drawings[:, 0]]
    order = np.argsort(classes, kind="stable")
    turns = np.arange(len(order)) - np.searchsorted(classes[order], classes[order])
    sample = order[np.sort(np.argsort(turns, kind="stable")[:wanted])]
    features = map_threads(
        lambda drawing: describe(examples.draw(drawing[0], drawing[1], settings), settings),
        drawings[sample].tolist(),
        n_jobs,
        progress,
        "Describing",
    )
    progress("Learning words", 0, None)
    return Vocabulary.learn(features, classes[sample], settings)


def find_words(
    examples: Examples, vocabulary: Vocabulary, n_jobs: int | None, progress: Progress
) -> Bags:
    def words_of(batch: Sequence[list[int]]) -> list[NDArray[np.int32]]:
        canvases = [examples.draw(image, copy, vocabulary.settings) for image, copy in batch]
        return [as_set(each.words) for each in vocabulary.encode(canvases)]

    drawings = examples.drawings(vocabulary.settings.augment)
    words = map_batches(words_of, drawings.tolist(), n_jobs, progress, "Finding words")
    classes = examples.class_numbers[drawings[:, 0]]
    return Bags(from_lists(words, len(vocabulary)), drawings, classes)
