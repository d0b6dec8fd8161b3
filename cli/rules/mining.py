"""`fca implications`, `rules` and `generators`: what a context implies."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.shared.listing import chosen, count_option, emit, table_option, table_suffix
from cli.shared.options import jobs_option, json_option
from cli.shared.output import print_facts, progress_bar, tell
from cli.shared.reading import reading_options
from cli.shared.search import limit_option, max_concepts_option, min_support_option
from cli.shared.sources import read_source
from fca.rules.limits import MAX_IMPLICATIONS, MAX_RULES

if TYPE_CHECKING:
    from fca.rules.rule_list import RuleList

_top_option = click.option("--top", type=click.IntRange(1), metavar="N", help="Keep the first N.")
_max_rules_option = partial(limit_option, "--max-rules", counted="this many")


@click.command()
@click.argument("file", type=Path)
@table_option
@click.option(
    "--basis",
    type=click.Choice(["canonical", "proper"]),
    default="canonical",
    show_default=True,
    help="The fewest implications, or the proper premises, which close any set in one pass.",
)
@min_support_option
@_top_option
@count_option
@_max_rules_option(MAX_IMPLICATIONS)
@max_concepts_option
@reading_options
@json_option
def implications(
    file: Path,
    output: Path | None,
    basis: str,
    min_support: str | None,
    top: int | None,
    count: bool,
    max_rules: int | None,
    max_concepts: int | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """List the rules that have no exception, those with the most objects first.

    \b
    Examples:
      fca implications datasets/contexts/animals.cxt
      fca implications datasets/contexts/baskets.dat --min-support 2 -o implications.csv
    """
    from fca.rules import proper_premises

    table_suffix(file, output, as_json, count)
    source = read_source(file, reading)
    context, support = source.context, source.support(min_support)
    with progress_bar() as progress:
        limits: dict[str, Any] = {"max_concepts": max_concepts, "progress": progress}
        if basis == "canonical":
            found = context.implications(support, max_rules=max_rules, **limits)
        else:
            lattice = context.lattice(support, **limits)
            found = proper_premises(lattice, max_rules=max_rules, progress=progress)
    _show_rules(found[:top], output, as_json, count)


@click.command()
@click.argument("file", type=Path)
@table_option
@min_support_option
@click.option(
    "--min-confidence", default="0", metavar="SHARE", help="The least confidence: 0.8 or 80%."
)
@click.option(
    "--min-lift", type=click.FloatRange(0), default=0, metavar="X", help="The least lift."
)
@click.option("--exact", is_flag=True, help="Include the implications, whose confidence is 1.")
@click.option(
    "--sort",
    type=click.Choice(["confidence", "support", "lift"]),
    default="confidence",
    show_default=True,
    help="List the highest first.",
)
@_top_option
@count_option
@_max_rules_option(MAX_RULES)
@max_concepts_option
@jobs_option
@reading_options
@json_option
def rules(
    file: Path,
    output: Path | None,
    min_support: str | None,
    min_confidence: str,
    sort: str,
    top: int | None,
    count: bool,
    reading: dict[str, Any],
    as_json: bool,
    **options: Any,
) -> None:
    """List association rules (the Luxenburger basis) with support, confidence and lift.

    \b
    Example:
      fca rules datasets/contexts/baskets.dat --min-support 2 --min-confidence 60% --exact
    """
    table_suffix(file, output, as_json, count)
    source = read_source(file, reading)
    with progress_bar() as progress:
        found = source.context.association_rules(
            source.support(min_support), min_confidence, progress=progress, **options
        )
    if not (found or options["exact"]):
        tell("No rule with exceptions reaches the thresholds; --exact adds those that have none.")
    _show_rules(found[:top] if count else found.sorted_by(sort, top), output, as_json, count)


def _show_rules(
    found: RuleList[Any], output: Path | None, as_json: bool, count: bool = False
) -> None:
    from fca.rules import listing

    if output:
        found.write(output)
        print_facts({found.title: len(found), "output": str(output)}, as_json)
    elif count:
        print_facts({found.title: len(found)}, as_json)
    else:
        emit(listing.table(found, ".json") if as_json else listing.lines(found))


@click.command()
@click.argument("file", type=Path)
@table_option
@click.option(
    "-a",
    "--attributes",
    multiple=True,
    metavar="NAMES",
    help="Only for the concept of these attributes, which needs no lattice.",
)
@min_support_option
@_max_rules_option(MAX_RULES)
@max_concepts_option
@jobs_option
@reading_options
@json_option
def generators(
    file: Path,
    output: Path | None,
    attributes: tuple[str, ...],
    min_support: str | None,
    max_rules: int | None,
    max_concepts: int | None,
    n_jobs: int,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """List minimal generators: the least sets of attributes that pick out each concept.

    \b
    Examples:
      fca generators datasets/contexts/animals.cxt --min-support 3
      fca generators datasets/contexts/baskets.dat -a 1,2
    """
    from fca.rules import listing
    from fca.rules.generators import all_generators, generator_sets

    if attributes and min_support:
        raise click.UsageError("Give --attributes or --min-support, not both.")
    suffix, source = table_suffix(file, output, as_json), read_source(file, reading)
    context = source.context
    with progress_bar() as progress:
        if attributes:
            concept = context.concept_of_attributes(chosen(context.attribute_names, attributes))
            sets = generator_sets(concept, max_rules, progress)
            texts = listing.concept_generator_table(concept, sets, suffix)
        else:
            lattice = context.lattice(
                source.support(min_support), n_jobs, max_concepts=max_concepts, progress=progress
            )
            found = all_generators(lattice, max_rules=max_rules, progress=progress)
            sets, texts = found.sets, listing.generator_table(found, suffix)
    emit(texts, output)
    if output:
        print_facts({"generators": len(sets), "output": str(output)}, as_json)
