"""`fca symbols train` and `add`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.shared.options import jobs_option, json_option
from cli.shared.output import print_facts, progress_bar, require_writable, tell
from cli.symbols.options import FILE, setting_options, trained_labels

if TYPE_CHECKING:
    from symbols import GaloisLatticeClassifier


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option("-o", "--output", required=True, type=FILE, help="The model to write.")
@setting_options()
@json_option
def train(folder: Path, output: Path, seed: int, as_json: bool, **settings: Any) -> None:
    """Learn the symbols in DIR, which has one folder of images per class.

    What is left on auto is chosen on held-out training images.

    \b
    Examples:
      fca symbols train datasets/symbols/train -o symbols.model
      fca symbols train legend -o legend.model --rotation any
    """
    from symbols import GaloisLatticeClassifier, labelled_images

    images, labels = labelled_images(folder)
    require_writable(output, *images)
    classifier = GaloisLatticeClassifier(random_state=seed, **settings)
    with progress_bar() as progress:
        classifier.fit(images, labels, progress=progress)
    _save(classifier, output, as_json)


@click.command()
@click.argument("model", type=FILE)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option("--label", metavar="NAME", help="The class of all the images in PATH.")
@click.option("-o", "--output", type=FILE, help="The model to write.  [default: MODEL]")
@jobs_option
@json_option
def add(
    model: Path,
    paths: tuple[Path, ...],
    label: str | None,
    output: Path | None,
    n_jobs: int,
    as_json: bool,
) -> None:
    """Teach MODEL new classes, or more images of its own. The earlier images are not needed.

    PATH has one folder of images per class, unless --label names the class.

    \b
    Examples:
      fca symbols add symbols.model more-classes
      fca symbols add symbols.model valve.png --label valve -o larger.model
    """
    from symbols import GaloisLatticeClassifier, find_images, labelled_images

    if label is not None and not label.strip():
        raise click.ClickException("--label is empty; give the name of a class.")
    images: list[Path] = []
    names: list[str] = []
    for path in paths:
        if label is None and path.is_file():
            raise click.ClickException(f"{path} has no class; name one with --label.")
        found = labelled_images(path) if label is None else (find_images(path), None)
        images += found[0]
        names += found[1] or [str(label)] * len(found[0])
    require_writable(output, *images)
    classifier = GaloisLatticeClassifier.load(model).set_params(n_jobs=n_jobs)
    labels = _labels_to_add(names, classifier.classes_.tolist())
    with progress_bar() as progress:
        classifier.add(images, labels, progress=progress)
    _save(classifier, output or model, as_json)


def _labels_to_add(names: list[str], classes: list[Any]) -> list[Any]:
    """Letter case counts, since an alphabet has both A and a. Labels from Python may be numbers."""
    known = {str(label): label for label in classes}
    fresh = sorted(set(names) - set(known))
    for name, twin in zip(fresh, trained_labels(fresh, classes), strict=True):
        if twin != name:
            tell(f"{name!r} becomes a new class beside the model's {twin!r}.")
    if all(isinstance(label, int) for label in classes) and all(map(str.isdecimal, fresh)):
        known |= {name: int(name) for name in fresh}
    return [known.get(name, name) for name in names]


def _save(classifier: GaloisLatticeClassifier, output: Path, as_json: bool) -> None:
    classifier.save(output)
    rows, words = classifier.context_.shape
    facts = {
        "model": str(output),
        "classes": len(classifier.classes_),
        "images": len(classifier.model_.examples.labels),
        "variant": classifier.variant,
        "theta": classifier.theta_,
        "rule": classifier.rule_,
        "rotation": classifier.rotation,
        "words": words,
        "rows": rows,
    }
    print_facts(facts, as_json)
