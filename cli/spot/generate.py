"""`fca spot generate`."""

from pathlib import Path

import click

from cli.shared.options import jobs_option, json_option, seed_option
from cli.shared.output import print_facts, progress_bar


@click.command()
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
@jobs_option
@json_option
def generate(output: Path, count: int, seed: int, n_jobs: int, as_json: bool) -> None:
    """Draw aged colour pages with motifs at known places, to try the other commands on.

    \b
    Example:
      fca spot generate -o sample -n 20
    """
    from symbols.synthesis.pages import write_pages

    with progress_bar() as progress:
        write_pages(output, count, seed, progress=progress, n_jobs=n_jobs)
    print_facts({"folder": str(output), "pages": count, "seed": seed}, as_json)
