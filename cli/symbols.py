"""`fca symbols`: train, use and evaluate a symbol recogniser."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from cli.common import json_option, print_facts, print_json, progress_bar, tell
from cli.generate import generate

_MISTAKES_SHOWN = 10


@click.group()
def symbols() -> None:
    """Recognise graphic symbols through a concept lattice.

    \b
    Example:
      fca symbols train datasets/symbols/train -o symbols.model
      fca symbols classify symbols.model datasets/symbols/test
    """
    # Pillow warns of large scans and odd metadata, without naming the file, and reads them well.
    warnings.filterwarnings("ignore", module="PIL")


symbols.add_command(generate)


@symbols.command()
@click.argument("folder", metavar="DIR", type=click.Path())
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False), help="The model to write."
)
@click.option(
    "--variant",
    type=click.Choice(["gl", "dgl", "ndgl"], case_sensitive=False),
    help="Keep all of a class's words (gl), the frequent ones (dgl) or the rare ones (ndgl)."
    "  [default: dgl]",
)
@click.option(
    "--theta",
    type=float,
    metavar="T",
    help="The share of a class's drawings from which a word is frequent.  [default: 0.25]",
)
@click.option("--words", type=int, metavar="N", help="Size of the vocabulary.  [default: 4000]")
@click.option(
    "--rotation",
    type=click.Choice(["upright", "any"], case_sensitive=False),
    help="Whether symbols stand upright, or may lie at any angle.  [default: upright]",
)
@click.option(
    "--rows",
    type=click.Choice(["style", "class"], case_sensitive=False),
    help="One row of the context per style of drawing, or per class.  [default: style]",
)
@click.option(
    "--augment",
    type=int,
    metavar="N",
    help="Add warped copies until each class has N drawings.  [default: 30]",
)
@click.option("--beam", type=int, metavar="N", help="Concepts followed at once.  [default: 16]")
@click.option(
    "--seed",
    "random_state",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    help="Seeds the copies and the vocabulary.  [default: 0]",
)
@json_option
def train(folder: str, output: str, as_json: bool, **settings: Any) -> None:
    """Learn the symbols in DIR, which has one folder of images per class.

    \b
    Examples:
      fca symbols train datasets/symbols/train -o symbols.model
      fca symbols train legend -o legend.model --rotation any
    """
    from symbols import GaloisLatticeClassifier, labelled_images

    images, labels = labelled_images(folder)
    if not Path(output).parent.is_dir():
        raise click.ClickException(f"{output} cannot be written; make its folder first.")
    given = {name: value for name, value in settings.items() if value is not None}
    with progress_bar() as progress:
        classifier = GaloisLatticeClassifier(**given).fit(images, labels, progress=progress)
    classifier.save(output)
    rows, words = classifier.context_.shape
    print_facts(
        {
            "model": output,
            "classes": len(classifier.classes_),
            "images": len(images),
            "variant": classifier.variant,
            "theta": classifier.theta,
            "rotation": classifier.rotation,
            "words": words,
            "rows": rows,
        },
        as_json,
    )


@symbols.command()
@click.argument("model", type=click.Path())
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
@json_option
def classify(model: str, paths: tuple[str, ...], as_json: bool) -> None:
    """Label images, or all the images in and below folders.

    Prints the image, its label and a score from 0 to 1. An image that cannot be read is
    reported, the others are still labelled, and the exit status is 1.

    \b
    Example:
      fca symbols classify symbols.model scan.png more-scans/
    """
    from symbols import GaloisLatticeClassifier, find_images

    images = [image for path in paths for image in find_images(path)]
    classifier = GaloisLatticeClassifier.load(model)
    with progress_bar() as progress:
        answers = classifier.recognise(images, progress=progress)
    results, errors = [], []
    for image, (label, score, error) in zip(map(str, images), answers, strict=True):
        if score is None:
            errors.append({"image": image, "error": error})
        else:
            results.append({"image": image, "label": label, "score": round(score, 4)})
    if as_json:
        print_json({"results": results, "errors": errors})
    else:
        _print_columns([(row["image"], row["label"], f"{row['score']:.2f}") for row in results])
    _exit_if_unread(answer.error for answer in answers)


@symbols.command()
@click.argument("model", type=click.Path())
@click.argument("folder", metavar="DIR", type=click.Path())
@json_option
def evaluate(model: str, folder: str, as_json: bool) -> None:
    """Measure the recognition rate on DIR, which has one folder of images per class.

    An image that cannot be read is reported and counts as wrong, and the exit status is 1.

    \b
    Example:
      fca symbols evaluate symbols.model datasets/symbols/test
    """
    from symbols import GaloisLatticeClassifier, labelled_images
    from symbols import evaluate as measure

    images, names = labelled_images(folder)
    classifier = GaloisLatticeClassifier.load(model)
    labels = _trained_labels(names, classifier.classes_.tolist(), folder)
    with progress_bar() as progress:
        result = measure(classifier, images, labels, progress=progress)
    mistakes = [
        {"image": str(images[at]), "expected": labels[at], **result.answers[at]._asdict()}
        for at in result.mistakes
    ]
    counts = {"classes": len(set(labels)), "images": len(images), "correct": result.correct}
    if as_json:
        rates = {"accuracy": result.rate, "per_class": result.class_rates}
        print_json({**counts, **rates, "seconds": result.seconds, "mistakes": mistakes})
    else:
        print_facts({**counts, "recognition_rate": f"{result.rate:.2%}"}, as_json)
        if misread := [mistake for mistake in mistakes if not mistake["error"]]:
            click.echo()
            _print_columns([(m["image"], "read as", m["label"]) for m in misread[:_MISTAKES_SHOWN]])
        if len(misread) > _MISTAKES_SHOWN:
            click.echo(f"and {len(misread) - _MISTAKES_SHOWN:,} more, which --json lists")
    _exit_if_unread(answer.error for answer in result.answers)


def _trained_labels(names: list[str], classes: list[Any], folder: str) -> list[Any]:
    """The model's label for each folder name, whatever its letter case or type."""
    known = {str(label).casefold(): label for label in classes}
    known |= {str(label): label for label in classes}
    labels = [known.get(name, known.get(name.casefold(), name)) for name in names]
    if unknown := sorted(set(labels) - set(classes)):
        if len(unknown) == len(set(labels)):
            raise click.ClickException(
                f"No folder in {folder} is named after a class of the model, such as "
                f"{classes[0]!r}."
            )
        tell(f"The model has no class {', '.join(map(repr, unknown))}; these count as wrong.")
    return labels


def _print_columns(rows: Sequence[Sequence[object]]) -> None:
    cells = [[click.format_filename(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def _exit_if_unread(errors: Iterable[str | None]) -> None:
    if messages := [error for error in errors if error]:
        for message in messages:
            tell(f"Error: {message}")
        raise click.exceptions.Exit(1)
