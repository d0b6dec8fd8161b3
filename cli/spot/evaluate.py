"""`fca spot evaluate`: measure search methods on annotated pages."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.shared.options import jobs_option, json_option
from cli.shared.output import print_columns, print_json, progress_bar, require_writable, tell
from cli.spot.search import METHOD_NAMES

if TYPE_CHECKING:
    from symbols.retrieval import Evaluation


@click.command()
@click.argument("folder", type=Path)
@click.option(
    "--methods",
    default="dense",
    metavar="LIST",
    help=f"all, or some of these, separated by commas: {METHOD_NAMES}.  [default: dense]",
)
@click.option("--index", "index_path", type=Path, metavar="INDEX", help="Keep the index here.")
@click.option("-o", "--plot", type=Path, metavar="OUT", help="Draw AP by size: .svg, .png or .pdf.")
@jobs_option
@json_option
def evaluate(
    folder: Path,
    methods: str,
    index_path: Path | None,
    plot: Path | None,
    n_jobs: int,
    as_json: bool,
) -> None:
    """Measure methods on a folder with pages/, boxes.csv and queries.csv.

    \b
    Example:
      fca spot evaluate docexplore --methods all --plot sizes.png
    """
    from symbols import retrieval

    names = methods.lower().replace(",", " ").split()
    if plot:
        from symbols.figures import plot_format
        from symbols.retrieval.plot import plot_by_size

        plot_format(plot)
        require_writable(plot)
    with progress_bar() as progress:
        chosen = retrieval.METHODS if "all" in names else names or ["dense"]
        result = retrieval.evaluate(
            folder, chosen, index=index_path, n_jobs=n_jobs, progress=progress
        )
    for reason in result.skipped:
        tell(f"Skipped: {reason}")
    if as_json:
        report = {}
        for method in result.methods:
            classes = {label: result.summary(method, label)._asdict() for label in result.labels}
            report[method] = result.summary(method)._asdict() | {"classes": classes}
        print_json({"methods": report})
    else:
        _print_evaluation(result)
    if plot:
        plot_by_size(result, plot)


def _print_evaluation(result: Evaluation) -> None:
    from symbols.retrieval.methods import AGGREGATES, BAG, DIMENSIONS, RANKINGS

    def cells(method: str, label: str | None = None) -> list[str]:
        queries, *means = result.summary(method, label)
        return [str(queries), *("–" if mean is None else f"{mean:.3f}" for mean in means)]

    def page_map(method: str) -> str:
        return cells(method)[2] if method in result.methods else "–"

    measures = ["queries", "spotting mAP", "page mAP", "seconds"]
    for method in result.methods:
        classes = ([label, *cells(method, label)] for label in result.labels)
        print_columns([[f"{method}, by class", *measures], *classes], numbers=True)
        click.echo()
    print_columns(
        [["method", *measures], *([name, *cells(name)] for name in result.methods)], numbers=True
    )
    if any(name.startswith(AGGREGATES) for name in result.methods):
        columns = [(name, by) for by in RANKINGS for name in AGGREGATES]
        rows = [
            [str(size), *(page_map(f"{name}-{size}-{by}") for name, by in columns)]
            for size in DIMENSIONS
        ]
        click.echo("\nPage mAP")
        heads = ["Dimension", "VLAD LDA", "Fisher LDA", "VLAD Dot", "Fisher Dot"]
        print_columns([heads, *rows, ["BoW model", page_map(BAG), "", "", ""]], numbers=True)
