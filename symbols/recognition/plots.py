"""The plots of an evaluation and of a study. Each is written in the format of its suffix."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from string import printable
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from fca.drawing.writers.fonts import families_for
from fca.errors import InputError, LimitError
from fca.files import StrPath
from symbols.figures import write_figure
from symbols.images import Source, load
from symbols.ink.cleaning import resized

if TYPE_CHECKING:
    from symbols.recognition.evaluation import Evaluation
    from symbols.recognition.study import Study

MOST_CLASSES, MOST_TILES = 60, 120
_ACROSS = 10
_LOOKS = {"gl": ("0.35", "s"), "dgl": ("tab:blue", "o"), "ndgl": ("tab:orange", "^")}


def plot_confusion(result: "Evaluation", path: StrPath) -> None:
    """Counts by true and given label. Of many classes, those with the most errors are shown."""
    labels, counts = result.confusion()
    errors = counts.sum(axis=0) + counts.sum(axis=1) - 2 * counts.diagonal()
    shown = np.sort(np.argsort(-errors, kind="stable")[:MOST_CLASSES])
    shares = (counts / counts.sum(axis=1, keepdims=True).clip(min=1))[np.ix_(shown, shown)]
    names, side = [_short(labels[each], 32) for each in shown], 3.5 + 0.22 * len(shown)
    with _figure(path, side, side, "".join(names)) as figure:
        axes = figure.subplots()
        wrong = ~np.eye(len(shown), dtype=bool)
        axes.imshow(np.ma.array(shares, mask=wrong), cmap="Blues", vmin=0, vmax=2)
        axes.imshow(
            np.ma.array(shares, mask=~wrong | (shares == 0)), cmap="Reds", vmin=-0.3, vmax=1.7
        )
        for row, column in np.argwhere(shares):
            count = counts[shown[row], shown[column]]
            axes.text(column, row, count, ha="center", va="center", fontsize=7)
        axes.set_xticks(range(len(names)), names, rotation=90, fontsize=8)
        axes.set_yticks(range(len(names)), names, fontsize=8)
        part = f"; the {len(shown)} most confused classes" * (len(shown) < len(labels))
        axes.set(xlabel="Read as", ylabel="True class", title=f"{result.rate:.1%} recognised{part}")


def plot_sheet(tiles: Sequence[tuple[Source, str, str]], title: str, path: StrPath) -> None:
    """Images, each with a dark and a red line of text below it."""
    across = min(_ACROSS, max(len(tiles), 3))
    down = max(-(-len(tiles) // across), 1)
    text = "".join(dark + red for _, dark, red in tiles)
    with _figure(path, 1.5 * across, 1.8 * down + 0.4, text) as figure:
        figure.suptitle(title)
        axes = figure.subplots()
        for place, (image, *lines) in enumerate(tiles):
            left, top = place % across, place // across * 1.25
            if (pixels := _tile(image)) is not None:
                height, width = np.divide(pixels.shape, max(pixels.shape)) * 0.45
                box = left + 0.5 - width, left + 0.5 + width, top + 0.5 + height, top + 0.5 - height
                axes.imshow(pixels, cmap="gray", vmin=0, vmax=255, extent=box)
            for line, colour, below in zip(lines, ("0.1", "firebrick"), (1.05, 1.16), strict=True):
                axes.text(
                    left + 0.5, top + below, _short(line, 24), c=colour, ha="center", size=7.5
                )
        axes.set(xlim=(0, across), ylim=(down * 1.25, 0))
        axes.set_axis_off()


def plot_errors(result: "Evaluation", path: StrPath) -> None:
    """The misread images, the surest first, each above its true class and the label it got."""
    answers = result.answers
    mistakes = sorted(result.mistakes, key=lambda at: -(answers[at].score or 0))
    tiles = [
        (
            result.images[at],
            str(result.truths[at]),
            "unreadable"
            if answers[at].error
            else f"{_short(answers[at].label, 19)} {answers[at].score:.2f}",
        )
        for at in mistakes[:MOST_TILES]
    ]
    title = f"{len(mistakes):,} of {len(answers):,} misread"
    title += f"; the surest {MOST_TILES}" * (len(mistakes) > MOST_TILES)
    plot_sheet(tiles, title + ": true class, then answer" * bool(tiles), path)


def plot_by_size(study: "Study", path: StrPath) -> None:
    """The paper's Figure 1: the rate of each lattice by codebook size, at DGL's best θ."""
    best = study.table()[1].theta
    with _figure(path, 10, 4) as figure:
        rates, counts = figure.subplots(1, 2)
        for variant, (colour, marker) in _LOOKS.items():
            own = [t for t in study.trials if t.variant == variant and t.theta in (None, best)]
            sizes, looks = [trial.words for trial in own], {"c": colour, "marker": marker}
            rates.plot(sizes, _percents(own), label=variant.upper(), **looks)
            counts.semilogy(sizes, np.array([trial.concepts for trial in own], float), **looks)
        rates.set(xlabel="Words in the codebook", ylabel="Recognised, %", ylim=(-2, 102))
        counts.set(xlabel="Words in the codebook", ylabel="Concepts, where under a million")
        counts.yaxis.set_major_formatter("{x:,.0f}")
        counts.minorticks_off()
        rates.legend(loc="center right")
        figure.suptitle(f"GL, DGL and NDGL by size of codebook, at θ = {best:g}")


def plot_by_theta(study: "Study", path: StrPath) -> None:
    """The paper's Figure 2: the rate of each lattice by θ, with a panel for each codebook size."""
    sizes = list(dict.fromkeys(trial.words for trial in study.trials))
    across = min(3, len(sizes))
    down = -(-len(sizes) // across)
    with _figure(path, 3.4 * across + 0.6, 2.8 * down + 0.4) as figure:
        for place, size in enumerate(sizes, 1):
            axes = figure.add_subplot(down, across, place)
            for variant, (colour, marker) in _LOOKS.items():
                own = [t for t in study.trials if (t.variant, t.words) == (variant, size)]
                if variant == "gl":
                    axes.plot([0, 1], _percents(own * 2), "--", c=colour, label="GL")
                else:
                    thetas = [trial.theta or 0 for trial in own]
                    axes.plot(
                        thetas, _percents(own), c=colour, marker=marker, label=variant.upper()
                    )
            axes.set(title=f"{size} words", xlabel="θ", ylim=(-2, 102))
        figure.axes[0].legend()
        figure.supylabel("Recognised, %")


@contextmanager
def _figure(path: StrPath, width: float, height: float, text: str = "") -> Iterator[Figure]:
    # A dollar sign in a label is no formula.
    looks: Any = {
        "text.parse_math": False,
        "font.family": families_for(text + printable[:95] + "θ…−")[0],
    }
    with mpl.rc_context(looks), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        figure = Figure((width, height), dpi=110, layout="constrained")
        yield figure
        write_figure(figure, path)


def _percents(trials: list[Any]) -> Any:
    return 100 * np.array([trial.rate for trial in trials], float)


def _short(label: object, most: int) -> str:
    """Cut in the middle, since long labels tend to differ at either end."""
    text = str(label).encode(errors="replace").decode()
    return text if len(text) <= most else f"{text[: most // 3]}…{text[most // 3 + 1 - most :]}"


def _tile(image: Source) -> Any:
    try:
        pixels = load(image)
    except (InputError, LimitError):
        return None
    return resized(pixels, min(1, 200 / max(pixels.shape)))
