"""`fca spot index`."""

from pathlib import Path

import click

from cli.shared.cluster import scheduler_option, workers
from cli.shared.options import jobs_option, json_option
from cli.shared.output import print_facts, progress_bar, tell


@click.command()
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
