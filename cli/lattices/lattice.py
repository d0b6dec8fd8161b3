"""`fca lattice`: build a lattice, and draw or store it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fca
from cli.shared.drawing import draw_options, drawing_options, part_of, wants_part
from cli.shared.options import jobs_option, json_option
from cli.shared.output import print_facts, progress_bar, require_writable
from cli.shared.reading import reading_options
from cli.shared.search import chosen_support, max_concepts_option, min_support_option, top_option
from cli.shared.sources import Source, is_stored_lattice, read_source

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
@drawing_options
@reading_options
@json_option
def lattice(
    file: Path,
    output: Path | None,
    min_support: str | None,
    top: int | None,
    max_concepts: int | None,
    n_jobs: int,
    looks: dict[str, Any],
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Build the concept lattice of a context, or open a stored one.

    \b
    Examples:
      fca lattice datasets/contexts/animals.cxt -o animals.svg
      fca lattice datasets/contexts/animals.cxt -o animals.html --layout additive
      fca lattice datasets/contexts/baskets.dat --min-support 20% --json
    """
    from fca.drawing.formats import check_suffix, limited
    from fca.engine.options import support_count

    drawn = output if output and not is_stored_lattice(output) else None
    require_writable(output, file)
    if drawn:
        check_suffix(drawn)
    elif looks and (output or not wants_part(looks)):
        option = "--" + next(iter(looks)).replace("_", "-")
        raise click.UsageError(f"{option} is for a diagram; name one, as in -o lattice.svg.")
    source = read_source(file, reading)
    context = source.context
    if wants_part(looks):
        support = support_count(source.support(min_support), context.shape[0])
        part = fca.drawing.draw(
            part_of(context, looks, support, top), **draw_options(context, looks)
        )
        if drawn:
            part.export(drawn)
        concepts, edges = len(part.diagram), len(part.diagram.edges)
    else:
        with limited(drawn, max_concepts) as limit:
            built = _built(source, min_support, top, limit, n_jobs)
        support = built.min_support
        if output:
            built.export(output, **draw_options(context, looks) if drawn else {})
        concepts, edges = len(built), built.edge_count
    facts: dict[str, Any] = dict(zip(("objects", "attributes"), context.shape, strict=True))
    facts |= {"concepts": concepts, "edges": edges}
    if support or as_json:
        facts["min_support"] = support
    if output:
        facts["output"] = str(output)
    print_facts(facts, as_json)


def _built(
    source: Source,
    min_support: str | None,
    top: int | None,
    max_concepts: int | None,
    n_jobs: int,
) -> Lattice:
    context, stored = source
    if stored is not None and min_support is None and top is None:
        return stored
    support = chosen_support(context, source.support(min_support), top, n_jobs)
    with progress_bar() as progress:
        return context.lattice(support, n_jobs, max_concepts=max_concepts, progress=progress)
