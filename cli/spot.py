"""`fca spot`: find every occurrence of a small motif in a collection of pages."""

from __future__ import annotations

import csv
import re
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.cluster import scheduler_option, workers
from cli.common import print_facts, print_json, progress_bar, tell
from cli.options import jobs_option, json_option, seed_option

if TYPE_CHECKING:
    from symbols.retrieval import Evaluation, Hit

_PATH = click.Path(path_type=Path)
_METHODS = "dense, bow, or vlad|fisher-32|64|128|1024-dot|lda, such as fisher-128-dot"


@click.group()
def spot() -> None:
    """Find every occurrence of a motif in a collection of pages.

    \b
    Example:
      fca spot index scans -o scans.index
      fca spot search scans.index initial.png -o hits.html
    """
    warnings.filterwarnings("ignore", module=r"PIL\.")  # we report unreadable pages ourselves


@spot.command()
@click.argument("pages", type=_PATH)
@click.option("-o", "--output", type=_PATH, required=True, metavar="INDEX", help="A folder.")
@click.option(
    "--max-side",
    type=int,
    metavar="PIXELS",
    help="Shrink larger pages to this. A new value indexes all pages again.  [default: 2000]",
)
@click.option("--keypoints", is_flag=True, help="Also prepare the methods other than dense.")
@jobs_option
@scheduler_option
@json_option
def index(
    pages: Path,
    output: Path,
    max_side: int | None,
    keypoints: bool,
    n_jobs: int,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Index the images, TIFFs and PDFs in and below a folder.

    Run it again to take in new, changed and removed pages, or to go on after an interruption.

    \b
    Example:
      fca spot index scans -o scans.index
    """
    from symbols.retrieval import PageIndex

    with workers(scheduler, n_jobs) as (executor, jobs), progress_bar() as progress:
        built = PageIndex.build(
            pages,
            output,
            max_side=max_side,
            keypoints=keypoints,
            n_jobs=jobs,
            executor=executor,
            progress=progress,
        )
    changes = built.changes
    for reason in changes.skipped:
        tell(f"Skipped: {reason}")
    facts = {"index": str(output), "pages": len(built), **changes._asdict(), "bytes": built.size}
    print_facts(facts if as_json else facts | {"skipped": len(changes.skipped)}, as_json)


def _box(context: click.Context, option: click.Parameter, text: str | None) -> list[int] | None:
    if text is not None and not re.fullmatch(r"\s*(\d+[,;\s]+){3}\d+\s*", text):
        raise click.BadParameter("give four whole numbers, such as 120,80,40,44.")
    return None if text is None else [int(number) for number in re.findall(r"\d+", text)]


@spot.command()
@click.argument("index_path", metavar="INDEX", type=_PATH)
@click.argument("queries", metavar="QUERY...", type=_PATH, nargs=-1, required=True)
@click.option("--box", callback=_box, metavar="X,Y,W,H", help="Crop the query from a page.")
@click.option("--page-number", default=1, metavar="N", help="That page, within a PDF or TIFF.")
@click.option("--top", default=50, show_default=True, metavar="N", help="The most hits to give.")
@click.option("--threshold", type=float, metavar="SCORE", help="Leave out hits that score less.")
@click.option(
    "--scales",
    type=(float, float),
    metavar="MIN MAX",
    help="The sizes to look for, as multiples of the query's.  [default: 0.6 1.7]",
)
@click.option("--method", default="dense", show_default=True, metavar="NAME", help=_METHODS + ".")
@click.option("-o", "--output", type=_PATH, metavar="FILE.html", help="Write a gallery of hits.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the result as CSV.")
@jobs_option
@scheduler_option
@json_option
def search(
    index_path: Path,
    queries: tuple[Path, ...],
    box: list[int] | None,
    page_number: int,
    top: int,
    threshold: float | None,
    scales: tuple[float, float] | None,
    method: str,
    output: Path | None,
    as_csv: bool,
    n_jobs: int,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Find a motif, given one or more crops of it, or a page and a box.

    Scores reach 1, and over 0.4 is a likely match. With --box, QUERY may be a page as the
    results name it.

    \b
    Examples:
      fca spot search scans.index initial.png -o hits.html
      fca spot search scans.index psalter.pdf --page-number 12 --box 310,85,64,70 --csv
    """
    from symbols.retrieval import PageIndex, crop, read_page

    if as_csv and as_json:
        raise click.UsageError("Choose either --csv or --json.")
    if box and len(queries) > 1:
        raise click.UsageError("With --box, name one page.")
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError("The gallery's name must end in .html; for a table, use --csv.")
    pages = PageIndex.open(index_path)
    if box and not queries[0].exists() and (pages.source / queries[0]).exists():
        queries = (pages.source / queries[0],)
    crops = [read_page(query, page_number) for query in queries]
    if box:
        crops = [crop(crops[0], *box)]
    with workers(scheduler, n_jobs) as (executor, jobs):
        hits = pages.search(
            crops,
            top,
            threshold=threshold,
            scales=scales,
            method=method,
            n_jobs=jobs,
            executor=executor,
        )
    if output:
        from symbols.retrieval import write_gallery

        for reason in write_gallery(output, pages, crops, hits):
            tell(f"Not shown: {reason}")
    if as_json:
        print_json({"hits": [hit._asdict() for hit in hits]})
    else:
        _print_hits(hits, as_csv)


@spot.command()
@click.argument("folder", type=_PATH)
@click.option(
    "--method",
    "methods",
    multiple=True,
    default=["dense"],
    metavar="NAMES",
    help=f"all, or any of these, separated by commas: {_METHODS}.  [default: dense]",
)
@click.option("--index", "index_path", type=_PATH, metavar="INDEX", help="Keep the index here.")
@click.option("--plot", type=_PATH, metavar="FILE", help="Plot AP by query size: PNG, SVG or PDF.")
@jobs_option
@json_option
def evaluate(
    folder: Path,
    methods: tuple[str, ...],
    index_path: Path | None,
    plot: Path | None,
    n_jobs: int,
    as_json: bool,
) -> None:
    """Measure methods on a folder with pages/, boxes.csv and queries.csv.

    \b
    Example:
      fca spot evaluate docexplore --method all --plot sizes.png
    """
    from symbols import retrieval

    names = [name for typed in methods for name in typed.lower().replace(",", " ").split()]
    if plot:
        from symbols.retrieval.plot import plot_by_size, plot_format

        plot_format(plot)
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


@spot.command()
@click.option("-o", "--output", type=_PATH, required=True, metavar="DIR", help="A new folder.")
@click.option(
    "-n",
    "--number",
    "count",
    type=click.IntRange(1, 100_000),
    default=20,
    metavar="N",
    help="Pages.",
)
@seed_option
@json_option
def generate(output: Path, count: int, seed: int, as_json: bool) -> None:
    """Draw aged colour pages with motifs at known places, to try the other commands on.

    \b
    Example:
      fca spot generate -o sample -n 20
    """
    from symbols.synthesis.pages import write_pages

    with progress_bar() as progress:
        write_pages(output, count, seed, progress=progress)
    print_facts({"folder": str(output), "pages": count, "seed": seed}, as_json)


def _print_hits(hits: list[Hit], as_csv: bool) -> None:
    from symbols.retrieval import Hit

    rows = [[click.format_filename(hit.page), *map(str, hit[1:])] for hit in hits]
    if as_csv:
        from fca.formats.delimited import guarded

        safe = ([guarded(page), *rest] for page, *rest in rows)
        csv.writer(sys.stdout, lineterminator="\n").writerows([Hit._fields, *safe])
    elif hits:
        body = [[*row[:-1], f"{hit.score:.2f}"] for row, hit in zip(rows, hits, strict=True)]
        _print_table([[name.replace("_", " ") for name in Hit._fields], *body])
    else:
        tell("No hits.")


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
        _print_table([[f"{method}, by class", *measures], *classes])
        click.echo()
    _print_table([["method", *measures], *([name, *cells(name)] for name in result.methods)])
    if any(name.startswith(AGGREGATES) for name in result.methods):
        columns = [(name, by) for by in RANKINGS for name in AGGREGATES]
        rows = [
            [str(size), *(page_map(f"{name}-{size}-{by}") for name, by in columns)]
            for size in DIMENSIONS
        ]
        click.echo("\nPage mAP")
        heads = ["Dimension", "VLAD LDA", "Fisher LDA", "VLAD Dot", "Fisher Dot"]
        _print_table([heads, *rows, ["BoW model", page_map(BAG), "", "", ""]])


def _print_table(rows: list[list[str]]) -> None:
    # A name must not break its line, or steer the terminal.
    rows = [[re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        click.echo("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())
