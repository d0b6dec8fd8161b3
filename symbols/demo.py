"""The demonstration: GL, DGL and NDGL on the built-in symbols."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
from PIL import Image, ImageDraw

from fca.context import Context
from fca.errors import LimitError
from fca.files import StrPath, replacing
from fca.progress import Progress, silent
from symbols.images import Pixels
from symbols.recognition.classifier import GaloisLatticeClassifier
from symbols.recognition.evaluation import Evaluation, evaluate
from symbols.recognition.filtering import Variant
from symbols.synthesis import MODELS, samples

MAX_CONCEPTS = 1_000_000

_TESTS_PER_CLASS = 10
_DRAWN = ("diode", "led", "and-gate", "nor-gate", "xor-gate", "motor", "voltmeter", "ac-source")
_TILE, _CAPTION, _TILES_ACROSS = 160, 18, 10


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
    lattice: Path
    samples: Path
    model: Path


def run_demo(folder: StrPath, progress: Progress = silent) -> Demo:
    """Train on one clean image per symbol, classify degraded ones, and fill `folder`."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    names, clean = zip(*samples(), strict=True)
    trained = GaloisLatticeClassifier(rotation="any").fit(clean, names, progress=progress)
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
        outcomes.append(Outcome(variant, result.rate, _count(classifier.context_), result.seconds))

    files = folder / "lattice.svg", folder / "samples.png", folder / "symbols.model"
    shared_words(trained.context_, _DRAWN).lattice().export(files[0])
    with replacing(files[1]) as stream:
        _sheet(images, evaluations["dgl"]).save(stream, "PNG")
    trained.save(files[2])
    return Demo(len(names), len(images), outcomes, *files)


def shared_words(context: Context, objects: Sequence[str]) -> Context:
    """The rows of `objects`, with the words that the same ones have merged and counted.

    >>> shared_words(Context([[1, 1, 0], [1, 1, 1]], "ab"), "ab").attributes
    ('1 word', '2 words')
    """
    crosses = context.to_array()[[context.object_names.position(name) for name in objects]]
    columns, counts = np.unique(crosses[:, crosses.any(axis=0)], axis=1, return_counts=True)
    return Context(
        columns, objects, [f"{count} word{'s' * (count > 1)}" for count in counts.tolist()]
    )


def _count(context: Context) -> int | None:
    try:
        return context.count_concepts(max_concepts=MAX_CONCEPTS)
    except LimitError:
        return None


def _sheet(images: list[Pixels], result: Evaluation) -> Image.Image:
    """The first test image of each class, above the label that it got: in red if wrong."""
    shown = range(0, len(images), _TESTS_PER_CLASS)
    height = -(-len(shown) // _TILES_ACROSS) * (_TILE + _CAPTION)
    sheet = Image.new("RGB", (_TILES_ACROSS * _TILE, height), "white")
    pen, mistakes = ImageDraw.Draw(sheet), result.mistakes
    for place, position in enumerate(shown):
        row, column = divmod(place, _TILES_ACROSS)
        left, top = column * _TILE, row * (_TILE + _CAPTION)
        sheet.paste(Image.fromarray(images[position]).resize((_TILE, _TILE)), (left, top))
        colour = "red" if position in mistakes else "navy"
        label = str(result.answers[position].label)
        pen.text((left + _TILE / 2, top + _TILE), label, colour, anchor="ma", font_size=13)
    return sheet
