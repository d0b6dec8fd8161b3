"""`fca texture`: classifying textures, and finding unusual ones."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from cli.shared.options import Command, contamination_option, jobs_option, json_option, seed_option
from cli.shared.output import (
    exit_if_unread,
    print_columns,
    print_facts,
    print_json,
    progress_bar,
    require_writable,
    tell,
)

if TYPE_CHECKING:
    from symbols.texture import TextureClassifier, TextureDetector

_SHOWN_CONFUSIONS = 5
_FOR_CLASSES = ("learner", "windows", "training_windows", "any_scale")

_MODEL_OPTIONS = [
    click.option(
        "--descriptors",
        metavar="LIST",
        callback=lambda _, __, text: text and text.lower().replace(",", " ").split(),
        help="Some of lbp,cooccurrence,sift,dense-sift,completed-lbp,covariance.",
    ),
    click.option("--learner", type=click.Choice(["svm", "extra-trees"]), help="[default: svm]"),
    click.option(
        "--window", type=click.IntRange(1), metavar="PX", help="Describe windows of this side."
    ),
    click.option(
        "--windows", type=click.IntRange(1), metavar="N", help="Windows per vote. [default: 100]"
    ),
    click.option(
        "--training-windows",
        type=click.IntRange(1),
        metavar="N",
        help="Windows to train on. [default: 10000]",
    ),
    click.option(
        "--any-scale", is_flag=True, default=None, help="Learn each image at other sizes too."
    ),
    click.option(
        "--group",
        metavar="REGEX",
        help="Keep images together whose paths match this alike, such as 'patient([0-9]+)'.",
    ),
    seed_option,
    jobs_option,
]


def _model_options(command: Command) -> Command:
    for option in reversed(_MODEL_OPTIONS):
        option(command)
    return command


@click.group()
def texture() -> None:
    """Classify images by their texture, or find where they differ from normal ones.

    \b
    Example:
      fca texture train datasets/textures/classes -o cloth.model
      fca texture classify cloth.model datasets/textures/new
    """


@texture.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--output", type=Path, metavar="MODEL", required=True, help="The model file.")
@click.option("--normal", is_flag=True, help="All images are normal, whatever their folders.")
@contamination_option
@_model_options
@json_option
def train(
    folder: Path, output: Path, normal: bool, group: str | None, as_json: bool, **options: Any
) -> None:
    """Learn the classes in DIR, one folder each, or the normal images that lie in DIR itself.

    \b
    Example:
      fca texture train datasets/textures/classes -o cloth.model
      fca texture train datasets/textures/classes/weave -o weave.model
    """
    from symbols.folders import labelled_images
    from symbols.texture import TextureClassifier, TextureDetector
    from symbols.texture.heat_map import find_originals

    images = find_originals(folder)
    require_writable(output, *images)
    model: TextureClassifier | TextureDetector
    with progress_bar() as progress:
        if normal or len({image.relative_to(folder).parts[:-1][:1] for image in images}) == 1:
            _refuse(_FOR_CLASSES, "a folder for each of several classes")
            model = TextureDetector(**_parameters(options))
            model.fit(images, groups=_groups(images, folder, group), progress=progress)
            facts: dict[str, Any] = {"classes": 1, "contamination": model.contamination}
        else:
            _refuse(("contamination", "group"), "normal images alone")
            del options["contamination"]
            model = TextureClassifier(**_parameters(options))
            model.fit(*labelled_images(folder), progress=progress)
            facts = {"classes": len(model.classes_), "learner": model.learner}
    model.save(output)
    descriptors = model.descriptors if as_json else ", ".join(model.descriptors)
    described = {"descriptors": descriptors} | ({"window": model.window} if model.window else {})
    print_facts({"model": str(output), "images": len(images)} | facts | described, as_json)


@texture.command()
@click.argument("model", type=Path)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option(
    "-o",
    "--heat-maps",
    type=Path,
    metavar="DIR",
    help="With a model of normal images: draw each image's unusual windows into this folder.",
)
@jobs_option
@json_option
def classify(
    model: Path, paths: tuple[Path, ...], heat_maps: Path | None, n_jobs: int, as_json: bool
) -> None:
    """Label images, or all the images in and below folders.

    A model of normal images answers "normal" or, with a negative score, "unusual". An image that
    cannot be used is reported, the others are still labelled, and the exit status is 1.

    \b
    Example:
      fca texture classify weave.model datasets/textures/new --heat-maps maps
    """
    from fca.errors import FcaError
    from symbols.parallel import map_threads
    from symbols.texture.heat_map import find_originals

    images = list(dict.fromkeys(image for path in paths for image in find_originals(path)))
    judge = _judge(model, images, heat_maps)

    def result(image: Path) -> dict[str, Any]:
        try:
            return {"image": str(image)} | judge(image)
        except FcaError as error:
            return {"image": str(image), "error": str(error)}

    with progress_bar() as progress:
        rows = map_threads(result, images, n_jobs, progress, "Classifying images")
    results, errors = ([row for row in rows if key in row] for key in ("label", "error"))
    if as_json:
        print_json({"results": results, "errors": errors})
    else:
        print_columns(
            [(r["image"], r["label"], f"{r['score']:5.2f}", r.get("heat_map", "")) for r in results]
        )
    exit_if_unread(row["error"] for row in errors)


@texture.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--folds", type=click.IntRange(2), default=10, metavar="N", help="[default: 10]")
@_model_options
@json_option
def evaluate(folder: Path, folds: int, group: str | None, as_json: bool, **options: Any) -> None:
    """Cross-validate on DIR, which has one folder per class. No image or group is ever split.

    \b
    Example:
      fca texture evaluate datasets/textures/classes --group 'roll([0-9]+)'
    """
    from statistics import stdev

    from symbols.folders import labelled_images
    from symbols.texture import TextureClassifier, cross_validate

    images, labels = labelled_images(folder)
    model, groups = TextureClassifier(**_parameters(options)), _groups(images, folder, group)
    with progress_bar() as progress:
        found = cross_validate(model, images, labels, groups=groups, folds=folds, progress=progress)
    by_fold = found.fold_accuracies
    if as_json:
        entries = zip(images, labels, found.answers.tolist(), found.folds.tolist(), strict=True)
        results = [{"image": str(i), "truth": t, "label": a, "fold": f} for i, t, a, f in entries]
        counts = {"images": len(images), "folds": len(by_fold), "accuracy": found.accuracy}
        parts = {"fold_accuracies": by_fold, "class_accuracies": found.class_accuracies}
        print_json(counts | parts | {"results": results})
        return
    accuracy = f"{found.accuracy:.1%} (standard deviation over folds {stdev(by_fold):.1%})"
    print_facts({"images": len(images), "folds": len(by_fold), "accuracy": accuracy}, False)
    click.echo()
    print_columns([(label, f"{share:6.1%}") for label, share in found.class_accuracies.items()])
    for (truth, answer), count in found.confusions[:_SHOWN_CONFUSIONS]:
        click.echo(f"{truth} taken for {answer}: {count}")


def _judge(model: Path, images: list[Path], maps: Path | None) -> Callable[[Path], dict[str, Any]]:
    from symbols.texture import TextureClassifier, TextureDetector
    from symbols.texture.detector import is_detector
    from symbols.texture.heat_map import heat_map_paths, write_heat_map

    if not is_detector(model):
        _refuse(("heat_maps",), "a model of normal images")
        classifier = TextureClassifier.load(model)
        return lambda image: classifier.classify([image])[0]._asdict()
    detector = TextureDetector.load(model)
    targets = heat_map_paths(images, maps) if maps else {}
    if not maps:
        tell("Add --heat-maps DIR to see where an image is unusual.")

    def judge(image: Path) -> dict[str, Any]:
        [found] = detector.inspect([image])
        result = {"label": "unusual" if found.score < 0 else "normal", "score": found.score}
        if target := targets.get(image):
            target.parent.mkdir(parents=True, exist_ok=True)
            write_heat_map(image, found, target)
            result["heat_map"] = str(target)
        return result

    return judge


def _refuse(names: tuple[str, ...], purpose: str) -> None:
    """An option that would have no effect is a misunderstanding."""
    for name in names:
        if click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name.replace('_', '-')} is for {purpose}; leave it out.")


def _parameters(options: dict[str, Any]) -> dict[str, Any]:
    if not options["window"]:
        _refuse(("windows", "training_windows"), "use with --window")
    given = {name: value for name, value in options.items() if value is not None}
    return {"random_state": given.pop("seed")} | given


def _groups(images: list[Path], folder: Path, pattern: str | None) -> list[str] | None:
    from symbols.texture.groups import groups_by_name

    return groups_by_name(images, folder, pattern) if pattern else None
