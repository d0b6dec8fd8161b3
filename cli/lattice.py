"""`fca lattice`: build a lattice, and draw or store it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.common import json_option, print_facts, progress_bar
from cli.reading import reading_options, require_other_file
from cli.search import (
    chosen_support,
    is_stored_lattice,
    jobs_option,
    max_concepts_option,
    min_support_option,
    read_context,
    top_option,
)

if TYPE_CHECKING:
    from fca import Lattice


@click.command()
@click.argument("file", type=Path)
@click.option(
    "-o",
    "--output",
    type=Path,
    metavar="OUT",
    help="Draw the lattice in the format of this suffix, or store it as .lattice.",
)
@min_support_option
@top_option
@max_concepts_option
@jobs_option
@reading_options
@json_option
def lattice(
    file: Path,
    output: Path | None,
    min_support: str | None,
    top: int | None,
    max_concepts: int | None,
    n_jobs: int,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Build the concept lattice of a context, or open a stored one.

    \b
    Examples:
      fca lattice datasets/contexts/animals.cxt -o animals.svg
      fca lattice datasets/contexts/baskets.dat --min-support 20% --json
    """
    from fca import drawing

    drawn = output if output and not is_stored_lattice(output) else None
    if output:
        require_other_file(file, output)
    if drawn:
        drawing.check_suffix(drawn)
    built = _built(file, reading, min_support, top, max_concepts, n_jobs)
    if output:
        built.export(output)
    facts: dict[str, Any] = dict(zip(("objects", "attributes"), built.context.shape, strict=True))
    facts |= {"concepts": len(built), "edges": built.edge_count}
    if built.min_support or as_json:
        facts["min_support"] = built.min_support
    if output:
        facts["output"] = str(output)
    print_facts(facts, as_json)


def _built(
    file: Path,
    reading: dict[str, Any],
    min_support: str | None,
    top: int | None,
    max_concepts: int | None,
    n_jobs: int,
) -> Lattice:
    from fca import Lattice

    if is_stored_lattice(file) and min_support is None and top is None:
        return Lattice.open(file)
    context = read_context(file, reading)
    with progress_bar() as progress:
        support = chosen_support(context, min_support, top, n_jobs)
        return context.lattice(support, n_jobs, max_concepts=max_concepts, progress=progress)
