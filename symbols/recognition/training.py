"""From labelled images to a vocabulary, and the frequency of each word in each row."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.progress import Progress
from symbols.descriptors.grid import describe
from symbols.glyphs import warped
from symbols.images import Source
from symbols.parallel import map_threads
from symbols.recognition.filtering import Rows, word_frequencies
from symbols.recognition.reading import read_glyphs
from symbols.recognition.vocabulary import Vocabulary


class Frequencies(NamedTuple):
    """All that training learns. GL, DGL and NDGL differ only in how they filter it."""

    vocabulary: Vocabulary
    shares: NDArray[np.float64]
    """For each row and word, the share of the row's drawings that contain the word."""
    row_classes: NDArray[np.int64]


class Trainer:
    """The training images as glyphs. Each has *drawings*: itself, then its warped copies.

    Copies are made again whenever they are needed, so memory holds one canvas per image.
    """

    def __init__(
        self,
        images: Sequence[Source],
        classes: NDArray[Any],
        *,
        upright: bool,
        augment: int,
        seed: int,
        n_jobs: int | None,
        progress: Progress,
    ) -> None:
        self.classes = classes
        self.upright = upright
        self.seed = seed
        self.n_jobs = n_jobs
        self.progress = progress
        self.canvases = self._read(images)
        self.drawings = np.maximum(1, -(-augment // np.bincount(classes)))[classes]

    def learn_vocabulary(self, words: int) -> Vocabulary:
        random = np.random.default_rng([self.seed])
        drawings = [
            (image, copy) for image, count in enumerate(self.drawings) for copy in range(count)
        ]
        # Enough for every class to be seen several times, and for k-means to have its fill.
        wanted = max(words // 4, min(8 * (self.classes.max() + 1), 4000), 200)
        sample = [drawings[place] for place in random.permutation(len(drawings))[:wanted]]
        features = map_threads(
            lambda drawing: describe(self._drawing(*drawing), self.upright),
            sample,
            self.n_jobs,
            self.progress,
            "Describing",
        )
        self.progress("Learning words", 0, None)
        return Vocabulary.learn(features, words, self.upright, random)

    def count_words(self, vocabulary: Vocabulary, rows: Rows) -> Frequencies:
        def words_of(image: int) -> NDArray[np.int32]:
            drawings = (self._drawing(image, copy) for copy in range(self.drawings[image]))
            return np.concatenate([np.unique(vocabulary.encode(one).words) for one in drawings])

        images = range(len(self.canvases))
        words = map_threads(words_of, images, self.n_jobs, self.progress, "Counting words")
        shares = []
        for number in range(self.classes.max() + 1):
            members = np.flatnonzero(self.classes == number)
            counts = [np.bincount(words[image], minlength=len(vocabulary)) for image in members]
            shares.append(word_frequencies(np.array(counts), self.drawings[members], rows))
        row_classes = np.repeat(np.arange(len(shares)), [len(part) for part in shares])
        return Frequencies(vocabulary, np.vstack(shares), row_classes)

    def _read(self, images: Sequence[Source]) -> list[NDArray[Any]]:
        readings = map_threads(
            lambda position: read_glyphs(images[position], position, self.upright),
            range(len(images)),
            self.n_jobs,
            self.progress,
            "Reading",
        )
        # Where either tone could be the ink, it is the one that most images suggest.
        usual = sum(next(iter(reading)) for reading in readings) > len(readings) / 2
        return [(reading.get(usual) or reading[not usual]).canvas for reading in readings]

    def _drawing(self, image: int, copy: int) -> NDArray[Any]:
        if not copy:
            return self.canvases[image]
        random = np.random.default_rng([self.seed, image, copy])
        return warped(self.canvases[image], self.upright, random)
