"""`fca spot`: find every occurrence of a small motif in a collection of pages."""

import warnings
from pathlib import Path

import click

from cli.cluster import scheduler_option, workers
from cli.common import print_facts, progress_bar, tell
from cli.options import jobs_option, json_option, seed_option
from cli.spot_evaluate import evaluate
from cli.spot_search import search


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
@click.argument("pages", type=Path)
@click.option("-o", "--output", type=Path, required=True, metavar="INDEX", help="A folder.")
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


@spot.command()
@click.option("-o", "--output", type=Path, required=True, metavar="DIR", help="A new folder.")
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


spot.add_command(search)
spot.add_command(evaluate)
