"""`fca concepts`: list or count concepts in bounded memory."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from cli.common import json_option, print_facts, progress_bar
from cli.reading import reading_options, require_other_file
from cli.search import (
    chosen_support,
    jobs_option,
    max_concepts_option,
    min_support_option,
    read_context,
    top_option,
)
from fca.errors import InputError
from fca.files import replacing
from fca.progress import silent


@click.command()
@click.argument("file", type=Path)
@click.option("-o", "--output", type=Path, metavar="OUT", help="Write a .tsv, .csv or .json file.")
@click.option("--count", is_flag=True, help="Only count them.")
@click.option("--extents/--no-extents", default=True, help="List each concept's objects.")
@min_support_option
@top_option
@max_concepts_option
@jobs_option
@reading_options
@json_option
def concepts(
    file: Path,
    output: Path | None,
    count: bool,
    extents: bool,
    min_support: str | None,
    top: int | None,
    max_concepts: int | None,
    n_jobs: int,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """List the concepts of a context from the top down, or count them.

    \b
    Examples:
      fca concepts datasets/contexts/animals.cxt
      fca concepts datasets/contexts/baskets.dat --min-support 3 --count
    """
    from fca.concept_table import STYLES, render
    from fca.engine.stream import stream

    suffix = output.suffix.lower() if output else ".json" if as_json else ".tsv"
    if output:
        if count:
            raise click.UsageError("Give --count or --output, not both.")
        if suffix not in STYLES:
            raise InputError(f"{output}: name a format by its suffix: {', '.join(STYLES)}.")
        require_other_file(file, output)
    context = read_context(file, reading)
    support = chosen_support(context, min_support, top, n_jobs)
    total, written = None, 0
    if count or max_concepts:  # counting is quick, and refuses an explosion before any output
        with progress_bar() as progress:
            total = context.count_concepts(
                support, n_jobs, max_concepts=max_concepts, progress=progress
            )
    if count:
        print_facts({"concepts": total, "min_support": support}, as_json)
        return

    def parts() -> Iterator[Any]:
        nonlocal written
        for part in stream(context, support):
            yield part
            written += len(part[1])
            progress("Writing concepts", written, total)

    with (
        progress_bar() if output else nullcontext(silent) as progress,
        replacing(output) if output else nullcontext(sys.stdout.buffer) as target,
    ):
        for text in render(context, parts(), suffix, extents):
            target.write(text.encode())
        target.flush()
    if output:
        print_facts({"concepts": written, "min_support": support, "output": str(output)}, as_json)
