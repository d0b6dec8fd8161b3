"""`fca concepts`: list or count concepts in bounded memory, or rank them by a measure."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from cli.shared.cluster import scheduler_option, workers
from cli.shared.listing import count_option, emit, table_option, table_suffix
from cli.shared.options import jobs_option, json_option
from cli.shared.output import print_facts, progress_bar
from cli.shared.reading import reading_options
from cli.shared.search import chosen_support, max_concepts_option, min_support_option
from cli.shared.sources import read_source
from fca.progress import silent


@click.command()
@click.argument("file", type=Path)
@table_option
@count_option
@click.option("--extents/--no-extents", default=True, help="List each concept's objects.")
@click.option(
    "-m",
    "--measure",
    "measures",
    multiple=True,
    metavar="NAMES",
    help="Add columns: stability, stability-low, stability-high, separation, lift, or all.",
)
@click.option("--sort", metavar="NAME", help="Sort by support or a measure, the highest first.")
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="N",
    help="With --sort, keep the first N. Otherwise choose the lowest minimum support that gives "
    "at most N concepts.",
)
@min_support_option
@max_concepts_option
@jobs_option
@scheduler_option
@reading_options
@json_option
def concepts(
    file: Path,
    output: Path | None,
    count: bool,
    extents: bool,
    measures: tuple[str, ...],
    sort: str | None,
    top: int | None,
    min_support: str | None,
    max_concepts: int | None,
    n_jobs: int,
    scheduler: str | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """List the concepts of a context from the top down, rank them, or count them.

    \b
    Examples:
      fca concepts datasets/contexts/animals.cxt
      fca concepts datasets/contexts/animals.cxt --sort stability --top 5 -m lift
      fca concepts datasets/contexts/baskets.dat --min-support 3 --count
    """
    from fca.engine.stream import stream
    from fca.listing.concepts import Part, render

    if count and (measures or sort):
        raise click.UsageError("Give --count without --measure or --sort.")
    if scheduler and not count:
        raise click.UsageError("A cluster only counts concepts; give --count with --scheduler.")
    suffix = table_suffix(file, output, as_json, count)
    columns = _columns(measures, sort)
    source = read_source(file, reading)
    context = source.context
    support = chosen_support(context, source.support(min_support), None if sort else top, n_jobs)
    found: Iterable[Part] = (Part(*part, {}) for part in stream(context, support))
    total, written = None, 0
    if columns or sort:
        from fca.measures import ranked

        # The lattice gives stability at once, where bare concepts would need it built as well.
        search = context.lattice if any("stability" in n for n in columns) else context.concepts
        with progress_bar() as progress:
            every = search(support, n_jobs, max_concepts=max_concepts, progress=progress)
            ranking = ranked(every, columns, sort, top, progress)
        found, total = [Part(every, *ranking)], len(ranking.numbers)
    elif count or max_concepts:  # counting is quick, and refuses an explosion before any output
        with workers(scheduler, n_jobs) as (executor, jobs), progress_bar() as progress:
            total = context.count_concepts(
                support, jobs, max_concepts=max_concepts, progress=progress, executor=executor
            )
    if count:
        print_facts({"concepts": total, "min_support": support}, as_json)
        return

    def parts() -> Iterator[Part]:
        nonlocal written
        for part in found:
            yield part
            written += len(part.numbers)
            progress("Writing concepts", written, total)

    with progress_bar() if output else nullcontext(silent) as progress:
        emit(render(context, parts(), suffix, extents, columns), output)
    if output:
        print_facts({"concepts": written, "min_support": support, "output": str(output)}, as_json)


def _columns(measures: tuple[str, ...], sort: str | None) -> list[str]:
    """The measures to show beside the support, which is always there."""
    names = [name.strip() for value in measures for name in value.split(",")]
    if not (names or sort):
        return []
    from fca.measures import MEASURES, check_name

    names = [*([sort] if sort else []), *(MEASURES if "all" in names else names)]
    for name in names:
        check_name(name)
    return [name for name in dict.fromkeys(names) if name != "support"]
