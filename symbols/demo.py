"""The demonstration: GL, DGL and NDGL on the built-in symbols."""

from pathlib import Path
from typing import NamedTuple, get_args

from fca.files import StrPath
from fca.progress import Progress, silent
from symbols.recognition.classifier import GaloisLatticeClassifier
from symbols.recognition.evaluation import evaluate
from symbols.recognition.lattices import pictured_context
from symbols.recognition.plots import plot_sheet
from symbols.recognition.settings import Variant
from symbols.recognition.study import count_concepts
from symbols.synthesis import MODELS, samples

_TESTS_PER_CLASS = 6
_THETA = 0.35
_WORDS, _DRAWINGS = 3000, 30  # about half of the defaults, to keep the wait short
_DRAWN = ("diode", "led", "and-gate", "nor-gate", "xor-gate", "motor", "voltmeter", "ac-source")
_EXPLAINED = "nor-gate"


class Outcome(NamedTuple):
    variant: str
    accuracy: float
    concepts: int | None
    """None if there are over `MAX_CONCEPTS`."""
    seconds: float
    """The time to classify all the test images."""


class Demo(NamedTuple):
    classes: int
    test_images: int
    outcomes: list[Outcome]
    model: Path
    samples: Path
    explanation: Path
    lattice: Path


def run_demo(folder: StrPath, progress: Progress = silent) -> Demo:
    """Train on one clean image per symbol, classify degraded ones, and fill `folder`."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    names, clean = zip(*samples(), strict=True)
    trained = GaloisLatticeClassifier(
        rotation="any", rule="descent", theta=_THETA, words=_WORDS, augment=_DRAWINGS
    )
    trained.fit(clean, names, progress=progress)
    labels, images = [], []
    for label, image in samples(None, _TESTS_PER_CLASS, "combined", seed=1):
        labels.append(label)
        images.append(image)
        progress("Drawing test images", len(images), _TESTS_PER_CLASS * len(MODELS))
    trained.predict(images[:1])  # so that no variant is timed with the loading of the kernels

    outcomes, evaluations = [], {}
    for variant in get_args(Variant):
        classifier = trained.refiltered(variant)
        result = evaluations[variant] = evaluate(classifier, images, labels, progress=progress)
        progress("Counting concepts", 0, None)
        concepts = count_concepts(classifier.context_)
        outcomes.append(Outcome(variant, result.rate, concepts, result.seconds))

    progress("Drawing", 0, None)
    written = "symbols.model", "samples.png", "explanation.html", "lattice.html"
    model, sheet, explanation, lattice = (Path(folder, name) for name in written)
    trained.save(model)
    answers = [answer.label for answer in evaluations["dgl"].answers]
    tiles = [
        (images[at], labels[at], f"read as {answers[at]}" * (answers[at] != labels[at]))
        for at in range(0, len(images), _TESTS_PER_CLASS)
    ]
    plot_sheet(tiles, "One test image of each class; a wrong answer is in red", sheet)
    trained.explain(images[labels.index(_EXPLAINED)]).export(explanation)
    context, pictures = pictured_context(trained, _DRAWN)
    context.lattice().export(
        lattice, title="Symbols and their visual words", max_names=4, **pictures
    )
    return Demo(len(names), len(images), outcomes, model, sheet, explanation, lattice)
