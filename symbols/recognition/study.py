"""The experiments of Boumaiza and Tabbone: GL, DGL and NDGL by size of codebook and by θ."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fca.context import Context
from fca.errors import InputError, LimitError
from fca.files import StrPath, write_text
from fca.progress import Progress, silent
from symbols.csv_text import csv_text
from symbols.images import Source, as_sources
from symbols.parallel import map_threads
from symbols.recognition.classifier import GaloisLatticeClassifier
from symbols.recognition.examples import Examples
from symbols.recognition.judge import Judge
from symbols.recognition.selection import table_of
from symbols.recognition.settings import Settings, Variant
from symbols.recognition.training import Bags, find_words, learn_vocabulary

SIZES = (50, 100, 300, 400, 500, 800)
THETAS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
MAX_CONCEPTS = 1_000_000
_TEST_COPIES = 10


class Trial(NamedTuple):
    words: int
    variant: Variant
    theta: float | None
    """None for GL, which has no filter."""
    rate: float | None
    """None if an exact descent met too many concepts."""
    concepts: int | None
    """None if there are over `MAX_CONCEPTS`."""
    seconds: float
    """The time to decide on all the test images, once their words are found."""
    learned_words: int
    """Fewer than `words` if clusters were pruned, or the training set is small."""


class Study(NamedTuple):
    trials: list[Trial]
    training_images: int
    test_images: int
    tested_on: str

    def table(self) -> list[Trial]:
        """The paper's Table 1: the three lattices at the size and θ where DGL did best."""
        frequent = [trial for trial in self.trials if trial.variant == "dgl"]
        best = max(frequent, key=lambda trial: (trial.rate or 0, trial.words, trial.theta))
        return [
            trial
            for trial in self.trials
            if trial.words == best.words and trial.theta in (None, best.theta)
        ]

    def write(self, folder: StrPath) -> list[Path]:
        """Write Table 1 and all the trials as CSV, and Figures 1 and 2 as PNG."""
        from symbols.recognition.plots import plot_by_size, plot_by_theta

        Path(folder).mkdir(parents=True, exist_ok=True)
        names = "table-1.csv", "trials.csv", "figure-1.png", "figure-2.png"
        paths = [Path(folder, name) for name in names]
        write_text(paths[0], csv_text([Trial._fields, *self.table()]))
        write_text(paths[1], csv_text([Trial._fields, *self.trials]))
        plot_by_size(self, paths[2])
        plot_by_theta(self, paths[3])
        return paths


def study(
    images: Iterable[Source],
    labels: ArrayLike,
    test: tuple[Iterable[Source], ArrayLike] | None = None,
    *,
    sizes: Sequence[int] = SIZES,
    thetas: Sequence[float] = THETAS,
    progress: Progress = silent,
    **parameters: Any,
) -> Study:
    """Try every size and θ. `parameters` are those of `GaloisLatticeClassifier`.

    Without `test` images and labels, a third of each class is held out. If no class has two
    images, changed copies are the test.
    """
    classifier = GaloisLatticeClassifier(rule="descent", rows="class").set_params(**parameters)
    settings, n_jobs = classifier.settings(), classifier.n_jobs
    if "auto" in (settings.rule, settings.rows) or not (len(sizes) and len(thetas)):
        raise InputError("A study needs a size, a theta, and a rule and rows other than auto.")
    sweep = [replace(settings, words=size, theta=theta) for size in sizes for theta in thetas]
    examples = Examples.read(as_sources(images), labels, settings.upright, n_jobs, progress)
    if test is None:
        examples, tests, tested_on = _split(examples, settings)
    else:
        tests = Examples.read(as_sources(test[0]), test[1], settings.upright, n_jobs, progress)
        tested_on = "test images"
    if len(strangers := np.setdiff1d(tests.classes, examples.classes)):
        raise InputError(f"The test class {strangers.tolist()[0]!r} has no training images.")
    truths = np.searchsorted(examples.classes, tests.labels)

    trials = []
    for first in range(0, len(sweep), len(thetas)):
        progress("Trying codebooks", first // len(thetas), len(sizes))
        vocabulary = learn_vocabulary(examples, sweep[first], n_jobs, silent)
        bags = find_words(examples, vocabulary, n_jobs, silent)
        unchanged = replace(vocabulary, settings=replace(sweep[first], augment=0))
        words = find_words(tests, unchanged, n_jobs, silent).words
        queries = [words[image] for image in range(len(words))]
        trials += [
            _trial(bags, queries, truths, each, n_jobs)
            for each in _variants(sweep[first : first + len(thetas)])
        ]
    return Study(trials, len(examples.labels), len(truths), tested_on)


def count_concepts(context: Context) -> int | None:
    try:
        return context.count_concepts(max_concepts=MAX_CONCEPTS)
    except LimitError:
        return None


def _split(examples: Examples, settings: Settings) -> tuple[Examples, Examples, str]:
    order = np.random.default_rng(settings.random_state).permutation(len(examples.labels))
    is_test = np.zeros(len(order), bool)
    for label in examples.classes:
        is_test[order[examples.labels[order] == label][1::3]] = True
    if is_test.any():
        return examples.take(~is_test), examples.take(is_test), "held-out images"
    other = replace(settings, random_state=settings.random_state ^ 1)
    copies = [(image, 1 + copy) for image in order for copy in range(_TEST_COPIES)]
    canvases = [examples.draw(image, copy, other) for image, copy in copies]
    return (
        examples,
        Examples.of(canvases, examples.labels[order].repeat(_TEST_COPIES)),
        "changed copies",
    )


def _variants(sweep: list[Settings]) -> Iterator[Settings]:
    for variant in get_args(Variant):
        for settings in sweep[: 1 if variant == "gl" else None]:
            yield replace(settings, variant=variant)


def _trial(
    bags: Bags, queries: list[Any], truths: NDArray[Any], settings: Settings, n_jobs: int | None
) -> Trial:
    judge = Judge(bags, table_of(bags, settings), settings.rule, settings.beam).trained()
    rate, start = None, perf_counter()
    with suppress(LimitError):
        judge(queries[0])  # so that loading the kernels is not timed
        start = perf_counter()
        merits = np.array([verdict.merits for verdict in map_threads(judge, queries, n_jobs)])
        rate = float((merits.argmax(axis=1) == truths).mean())
    seconds, theta = (
        perf_counter() - start,
        None if settings.variant == "gl" else float(settings.theta),
    )
    concepts = count_concepts(judge.context)
    return Trial(settings.words, settings.variant, theta, rate, concepts, seconds, bags.words.width)
