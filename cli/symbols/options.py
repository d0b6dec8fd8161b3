"""What the recogniser's commands share: the options of training, checks and printing."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from cli.shared.options import Command, jobs_option, seed_option

FILE = click.Path(dir_okay=False, path_type=Path)


def _choice(*names: str) -> dict[str, Any]:
    return {"type": click.Choice(names, case_sensitive=False)}


def _theta(text: str) -> str | float:
    try:
        return "auto" if text.lower() == "auto" else float(text)
    except ValueError:
        raise ValueError(f"{text!r} is neither a share such as 0.25 nor auto.") from None


_COUNT = {"type": int, "metavar": "N"}
_SETTINGS: dict[str, tuple[dict[str, Any], object, str]] = {
    "rotation": (_choice("upright", "any"), "upright", "Whether symbols may lie at any angle."),
    "variant": (
        _choice("gl", "dgl", "ndgl"),
        "dgl",
        "Keep all of a class's words (gl), the frequent ones (dgl) or the rare ones (ndgl).",
    ),
    "theta": (
        {"type": _theta, "metavar": "T"},
        "auto",
        "The share of a class's drawings from which a word is frequent.",
    ),
    "rule": (
        _choice("auto", "descent", "exact", "vote"),
        "auto",
        "Decide by a beam descent, the paper's exact traversal or a learned vote of concepts.",
    ),
    "rows": (
        _choice("auto", "class", "style", "image"),
        "auto",
        "One row of the context per class, per style of drawing, or per image and copy.",
    ),
    "descriptor": (_choice("grid", "sift", "shape-context"), "grid", "What the words describe."),
    "words": (_COUNT, 6400, "Size of the vocabulary."),
    "prune": (_COUNT, 1, "Drop the clusters of under N descriptors."),
    "augment": (_COUNT, 60, "Add changed copies until each class has N drawings."),
    "beam": (_COUNT, 16, "Concepts that the descent follows at once."),
}


def setting_options(*left_out: str, **defaults: object) -> Callable[[Command], Command]:
    """Add the parameters of `GaloisLatticeClassifier` as options; `seed` is its random state."""

    def add(command: Command) -> Command:
        command = seed_option(jobs_option(command))
        for name, (kind, default, text) in reversed(_SETTINGS.items()):
            if name not in left_out:
                looks: dict[str, Any] = {
                    "default": defaults.get(name, default),
                    "show_default": True,
                    "help": text,
                }
                command = click.option(f"--{name}", **kind, **looks)(command)
        return command

    return add


def trained_labels(names: Sequence[str], classes: Sequence[Any]) -> list[Any]:
    """The model's label for each folder name, whatever its letter case or type."""
    known = {str(label).casefold(): label for label in classes}
    known |= {str(label): label for label in classes}
    return [known.get(name, known.get(name.casefold(), name)) for name in names]
