"""`fca spot search`: find a motif, and print or write the hits."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.shared.cluster import scheduler_option, workers
from cli.shared.options import csv_option, jobs_option, json_option
from cli.shared.output import print_columns, print_json, require_writable, tell

if TYPE_CHECKING:
    from symbols.retrieval import Hit

METHOD_NAMES = "dense, bow, or vlad|fisher-32|64|128|1024-dot|lda, such as fisher-128-dot"
_SUFFIXES = ".html", ".htm", ".csv", ".json"


def _box(context: click.Context, option: click.Parameter, text: str | None) -> list[int] | None:
    if text is not None and not re.fullmatch(r"\s*(\d+[,;\s]+){3}\d+\s*", text):
        raise click.BadParameter("give four whole numbers, such as 120,80,40,44.")
    return None if text is None else [int(number) for number in re.findall(r"\d+", text)]


@click.command()
@click.argument("index_path", metavar="INDEX", type=Path)
@click.argument("queries", metavar="QUERY...", type=Path, nargs=-1, required=True)
@click.option("--box", callback=_box, metavar="X,Y,W,H", help="Crop the query from a page.")
@click.option("--page-number", default=1, metavar="N", help="That page, within a PDF or TIFF.")
@click.option(
    "--top",
    type=click.IntRange(1, 5000),
    default=50,
    metavar="N",
    help="The most hits to give.  [default: 50]",
)
@click.option("--threshold", type=float, metavar="SCORE", help="Leave out hits that score less.")
@click.option(
    "--sizes",
    type=(float, float),
    metavar="MIN MAX",
    help="The sizes to look for, as multiples of the query's.  [default: 0.6 1.7]",
)
@click.option(
    "--method", default="dense", show_default=True, metavar="NAME", help=METHOD_NAMES + "."
)
@click.option(
    "-o", "--output", type=Path, metavar="FILE", help="Write a gallery (.html), .csv or .json."
)
@csv_option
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
    sizes: tuple[float, float] | None,
    method: str,
    output: Path | None,
    as_csv: bool,
    n_jobs: int,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Find a motif, given one or more crops of it, or a page and a box.

    Scores reach 1, and over 0.5 is a likely match. With --box, QUERY may be a page as the
    results name it.

    \b
    Examples:
      fca spot search scans.index initial.png -o hits.html
      fca spot search scans.index psalter.pdf --page-number 12 --box 310,85,64,70 --csv
    """
    from fca.files import write_text
    from symbols.retrieval import PageIndex, crop, read_page

    if as_csv and as_json:
        raise click.UsageError("Give --csv or --json, not both.")
    if box and len(queries) > 1:
        raise click.UsageError("With --box, name one page.")
    suffix = output.suffix.lower() if output else ""
    if output and suffix not in _SUFFIXES:
        raise click.UsageError(f"{output} does not end in .html, .csv or .json.")
    require_writable(output, *queries)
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
            sizes=sizes,
            method=method,
            n_jobs=jobs,
            executor=executor,
        )
    report = {"hits": [asdict(hit) for hit in hits]}
    if output and suffix in (".csv", ".json"):
        write_text(output, _csv(hits, for_file=True) if suffix == ".csv" else json.dumps(report))
    elif output:
        from symbols.retrieval import write_gallery

        for reason in write_gallery(output, pages, crops, hits):
            tell(f"Not shown: {reason}")
    if as_json:
        print_json(report)
    elif as_csv:
        click.echo(_csv(hits, for_file=False), nl=False)
    elif hits:
        _print_hits(hits)
    else:
        tell("No hits.")


def _rows(hits: list[Hit]) -> list[list[Any]]:
    from symbols.retrieval import Hit

    body = ([click.format_filename(hit.page), *astuple(hit)[1:]] for hit in hits)
    return [[field.name for field in fields(Hit)], *body]


def _csv(hits: list[Hit], for_file: bool) -> str:
    from symbols.csv_text import csv_text

    return csv_text(_rows(hits), for_file=for_file)


def _print_hits(hits: list[Hit]) -> None:
    names, *rows = _rows(hits)
    body = [[*map(str, box), f"{score:.2f}"] for *box, score in rows]
    print_columns([[name.replace("_", " ") for name in names], *body], numbers=True)
