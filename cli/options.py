"""The options that mean the same in every group of commands."""

from collections.abc import Callable

import click

from fca.threads import thread_count

Command = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
jobs_option = click.option(
    "-j",
    "--jobs",
    "n_jobs",
    type=int,
    default=-1,
    callback=lambda _context, _option, jobs: thread_count(jobs) and jobs,
    metavar="N",
    help="Threads.  [default: all]",
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    metavar="N",
    help="The same seed gives the same result.  [default: 0]",
)
