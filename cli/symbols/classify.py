"""`fca symbols classify` and `evaluate`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.shared.options import csv_option, jobs_option, json_option
from cli.shared.output import (
    exit_if_unread,
    print_columns,
    print_facts,
    print_json,
    progress_bar,
    require_writable,
    tell,
)
from cli.symbols.options import FILE, trained_labels

if TYPE_CHECKING:
    from symbols import Recognition

_MISTAKES_SHOWN = 10


@click.command()
@click.argument("model", type=FILE)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option(
    "--top", type=click.IntRange(1), default=1, metavar="K", help="Give the K likeliest labels."
)
@click.option("--unknown", is_flag=True, help='Label symbols of no trained class "unknown".')
@click.option(
    "--min-familiarity",
    type=click.FloatRange(0, 1),
    metavar="F",
    help="Like --unknown, with this threshold in place of the model's own.",
)
@click.option("-o", "--output", type=FILE, help="Write the results to a .csv or .json file.")
@csv_option
@jobs_option
@json_option
def classify(
    model: Path,
    paths: tuple[Path, ...],
    top: int,
    unknown: bool,
    min_familiarity: float | None,
    output: Path | None,
    as_csv: bool,
    n_jobs: int,
    as_json: bool,
) -> None:
    """Label images, or all the images in and below folders.

    Prints the image, its label and the label's probability. An image that cannot be read is
    reported, the others are still labelled, and the exit status is 1.

    \b
    Examples:
      fca symbols classify symbols.model scan.png more-scans/
      fca symbols classify symbols.model scans --top 3 --unknown -o labels.csv
    """
    from fca.files import write_text
    from symbols import find_images
    from symbols.csv_text import csv_text
    from symbols.recognition import saving

    if as_csv and as_json:
        raise click.UsageError("Give --csv or --json, not both.")
    if output and output.suffix.lower() not in (".csv", ".json"):
        raise click.ClickException(f"{output} does not end in .csv or .json.")
    require_writable(output, model)
    images = [image for path in paths for image in find_images(path)]
    # Not through the estimator: scikit-learn takes as long to import as 600 images to classify.
    trained = saving.load(model)
    with progress_bar() as progress:
        answers = trained.recognise(images, top, min_familiarity, n_jobs, progress)
    rejects = unknown or min_familiarity is not None
    records = [_record(*each, rejects) for each in zip(images, answers, strict=True)]
    results = [record for record in records if "error" not in record]
    report = {"results": results, "errors": [record for record in records if "error" in record]}
    table = _table(records, min(top, len(trained.labels)), rejects)
    if output:
        is_csv = output.suffix.lower() == ".csv"
        write_text(output, csv_text(table) if is_csv else json.dumps(report))
    if as_json:
        print_json(report)
    elif as_csv:
        click.echo(csv_text(table, for_file=False), nl=False)
    elif output:
        print_facts({"images": len(results), "output": str(output)}, as_json)
    else:
        print_columns([_line(result) for result in results])
    exit_if_unread(answer.error for answer in answers)


def _record(image: Path, answer: Recognition, rejects: bool) -> dict[str, Any]:
    if answer.score is None or answer.familiarity is None:
        return {"image": str(image), "error": answer.error}
    record = {
        "image": str(image),
        "label": "unknown" if rejects and answer.unknown else answer.label,
        "score": round(answer.score, 4),
        "familiarity": round(answer.familiarity, 4),
        "top": [{"label": label, "score": round(score, 4)} for label, score in answer.candidates],
    }
    return record | {"unknown": answer.unknown} if rejects else record


def _line(result: dict[str, Any]) -> list[str]:
    pairs = [[each["label"], f"{each['score']:.2f}"] for each in result["top"]]
    if result.get("unknown"):
        pairs[0][0] = f"unknown (nearest: {pairs[0][0]})"
    return [result["image"], *(cell for pair in pairs for cell in pair)]


def _table(records: list[dict[str, Any]], top: int, rejects: bool) -> list[list[Any]]:
    further = [f"{key}_{rank}" for rank in range(2, top + 1) for key in ("label", "score")]
    header = ["image", "label", "score", *further, "familiarity", *["nearest"] * rejects, "error"]
    rows: list[list[Any]] = [header]
    for record in records:
        cells = dict(record)
        for rank, candidate in enumerate(record.get("top", ()), 1):
            cells |= {f"{key}_{rank}": value for key, value in candidate.items()}
        cells["nearest"] = cells.get("label_1")
        rows.append([cells.get(name) for name in header])
    return rows


@click.command()
@click.argument("model", type=FILE)
@click.argument("folder", metavar="DIR", type=Path)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write classes.csv, a confusion plot and a sheet of the errors here.",
)
@jobs_option
@json_option
def evaluate(model: Path, folder: Path, output: Path | None, n_jobs: int, as_json: bool) -> None:
    """Measure the recognition rate on DIR, which has one folder of images per class.

    An image that cannot be read is reported and counts as wrong, and the exit status is 1.

    \b
    Example:
      fca symbols evaluate symbols.model datasets/symbols/test -o report
    """
    from symbols import GaloisLatticeClassifier, labelled_images
    from symbols import evaluate as measure

    images, names = labelled_images(folder)
    if output and output.resolve().is_relative_to(folder.resolve()):
        raise click.ClickException(f"{output} would become a class of {folder}; put it elsewhere.")
    classifier = GaloisLatticeClassifier.load(model).set_params(n_jobs=n_jobs)
    labels = _known_labels(names, classifier.classes_.tolist(), folder)
    with progress_bar() as progress:
        result = measure(classifier, images, labels, progress=progress)
    files = [str(path) for path in result.write(output)] if output else []
    mistakes = [
        {"expected": labels[at]} | _record(images[at], result.answers[at], False)
        for at in result.mistakes
    ]
    counts = {"classes": len(set(labels)), "images": len(images), "correct": result.correct}
    if as_json:
        rates = {"accuracy": result.rate, "per_class": result.class_rates}
        print_json(
            counts | rates | {"seconds": result.seconds, "mistakes": mistakes, "files": files}
        )
    else:
        print_columns([(label, f"{rate:7.1%}") for label, rate in result.class_rates.items()])
        if misread := [mistake for mistake in mistakes if "label" in mistake]:
            click.echo()
            print_columns([(m["image"], "read as", m["label"]) for m in misread[:_MISTAKES_SHOWN]])
        if len(misread) > _MISTAKES_SHOWN:
            click.echo(f"and {len(misread) - _MISTAKES_SHOWN:,} more, which --json lists")
        click.echo()
        written = {"written": ", ".join(files)} if files else {}
        print_facts(counts | {"recognition_rate": f"{result.rate:.2%}"} | written, as_json)
    exit_if_unread(answer.error for answer in result.answers)


def _known_labels(names: list[str], classes: list[Any], folder: Path) -> list[Any]:
    labels = trained_labels(names, classes)
    if unknown := sorted(set(labels) - set(classes)):
        if len(unknown) == len(set(labels)):
            raise click.ClickException(
                f"No folder in {folder} is named after a class of the model, such as "
                f"{classes[0]!r}."
            )
        tell(f"The model has no class {', '.join(map(repr, unknown))}; these count as wrong.")
    return labels
