"""The options of every command that searches for concepts."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from cli.shared.options import Command
from cli.shared.output import progress_bar
from fca.engine.options import MAX_CONCEPTS, support_count

if TYPE_CHECKING:
    from fca import Context

min_support_option = click.option(
    "--min-support",
    metavar="N",
    help="Keep what has at least this many objects: a count, a share such as 0.05, or 5%.",
)
top_option = click.option(
    "--top",
    type=click.IntRange(1),
    metavar="N",
    help="Choose the lowest minimum support that gives at most N concepts.",
)


def limit_option(name: str, default: int, counted: str) -> Callable[[Command], Command]:
    return click.option(
        name,
        type=click.IntRange(0),
        default=default,
        show_default=True,
        metavar="N",
        callback=lambda _context, _option, limit: limit or None,
        help=f"Give up beyond {counted}; 0 for no limit.",
    )


max_concepts_option = limit_option("--max-concepts", MAX_CONCEPTS, "this many concepts")


def chosen_support(context: Context, min_support: str | None, top: int | None, n_jobs: int) -> int:
    """The count that satisfies both `--min-support` and `--top`."""
    asked = support_count("0" if min_support is None else min_support, context.shape[0])
    if not top:
        return asked
    with progress_bar() as progress:
        return max(asked, context.support_for_top(top, n_jobs, progress=progress))
