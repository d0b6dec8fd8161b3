"""`fca query`, `arrows` and `aoc`: questions that a context answers without its lattice."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.shared.listing import chosen, count_option, emit, table_option, table_suffix
from cli.shared.options import json_option
from cli.shared.output import print_facts, print_json, progress_bar
from cli.shared.reading import reading_options
from cli.shared.sources import read_context

if TYPE_CHECKING:
    from fca import Concept

_MOST_LISTED = 20


@click.command()
@click.argument("file", type=Path)
@click.option("-g", "--objects", multiple=True, metavar="NAMES", help="What do these share?")
@click.option("-a", "--attributes", multiple=True, metavar="NAMES", help="What has all of these?")
@click.option("--all", "whole", is_flag=True, help="Do not shorten long lists.")
@reading_options
@json_option
def query(
    file: Path,
    objects: tuple[str, ...],
    attributes: tuple[str, ...],
    whole: bool,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Show the concept of some objects or attributes, and the nearest broader and narrower ones.

    Separate names with commas, or repeat the option. With no name, this shows the top concept.

    \b
    Examples:
      fca query datasets/contexts/baskets.dat --attributes 1,2
      fca query datasets/contexts/baskets.dat --objects 3,4 --json
    """
    from fca import HasseTraverser
    from fca.listing.set_table import plain

    if objects and attributes:
        raise click.UsageError("Give --objects or --attributes, not both.")
    context = read_context(file, reading)
    if objects:
        concept = context.concept_of_objects(chosen(context.object_names, objects))
    else:
        concept = context.concept_of_attributes(chosen(context.attribute_names, attributes))
    walk = HasseTraverser(context)
    covers = {
        "broader": sorted(walk.upper_covers(concept), key=lambda each: each.support),
        "narrower": sorted(walk.lower_covers(concept), key=lambda each: -each.support),
    }
    if as_json:
        print_json(_facts(concept) | {side: list(map(_facts, covers[side])) for side in covers})
        return

    most = None if whole else _MOST_LISTED

    def listed(names: tuple[str, ...]) -> str:
        shown = names[:most]
        rest = f", ... {len(names) - len(shown):,} more" if len(shown) < len(names) else ""
        return "{" + ", ".join(map(plain, shown)) + rest + "}"

    facts = {"objects": listed(concept.extent), "attributes": listed(concept.intent)}
    print_facts(facts | {"support": concept.support}, as_json)
    for side, verb in ("broader", "without"), ("narrower", "with"):
        click.echo(f"\nNearest {side} concepts: {len(covers[side]):,}")
        for cover in covers[side][:most]:
            changed = context.attribute_names.of(cover.intent_bits ^ concept.intent_bits)
            click.echo(f"  {verb} {listed(changed)}: {listed(cover.extent)}")
        if most and len(covers[side]) > most:
            click.echo("  ... --all lists them all")


def _facts(concept: Concept) -> dict[str, Any]:
    return {"extent": concept.extent, "intent": concept.intent, "support": concept.support}


@click.command()
@click.argument("file", type=Path)
@table_option
@reading_options
@json_option
def arrows(file: Path, output: Path | None, reading: dict[str, Any], as_json: bool) -> None:
    """List for each object the attributes to which it has a down, an up or a double arrow.

    \b
    Example:
      fca arrows datasets/contexts/animals.cxt
    """
    from fca.listing.structure import arrow_table

    suffix, context = table_suffix(file, output, as_json), read_context(file, reading)
    with progress_bar() as progress:
        found = context.arrows(progress=progress)
    emit(arrow_table(context, found, suffix), output)
    if output:
        counts = {name: int(getattr(found, name).sum()) for name in ("down", "up", "double")}
        print_facts(counts | {"output": str(output)}, as_json)


@click.command()
@click.argument("file", type=Path)
@table_option
@count_option
@reading_options
@json_option
def aoc(
    file: Path, output: Path | None, count: bool, reading: dict[str, Any], as_json: bool
) -> None:
    """List the AOC-poset: the concepts that introduce an object or an attribute.

    \b
    Example:
      fca aoc datasets/contexts/animals.cxt
    """
    from fca.listing.structure import aoc_table

    suffix, context = table_suffix(file, output, as_json, count), read_context(file, reading)
    with progress_bar() as progress:
        poset = context.aoc_poset(progress=progress)
    if not count:
        emit(aoc_table(poset, suffix), output)
    if output or count:
        facts: dict[str, Any] = {"concepts": len(poset), "edges": len(poset.edges)}
        print_facts(facts | ({"output": str(output)} if output else {}), as_json)
