"""The options that mean the same in every group of commands."""

from collections.abc import Callable

import click

from fca.shares import parse_share
from fca.threads import thread_count

Command = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print the result as CSV.")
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


def _share(value: str) -> float:
    if (share := parse_share(value)) and share <= 0.5:
        return float(share)
    raise ValueError("give a share above 0 and up to 0.5, such as 0.05 or 5%.")


contamination_option = click.option(
    "--contamination",
    "--false-alarms",
    type=_share,
    metavar="SHARE",
    default=0.1,
    show_default=True,
    help="The share of new normal examples to flag, such as 0.05 or 5%.",
)
