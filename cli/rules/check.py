"""`fca check`: whether an implication holds in a context, or follows from others."""

from pathlib import Path
from typing import Any

import click

from cli.shared.listing import chosen
from cli.shared.options import json_option
from cli.shared.output import print_json, tell
from cli.shared.reading import reading_options
from cli.shared.sources import read_context


@click.command()
@click.argument("file", type=Path, required=False)
@click.option("--if", "premise", multiple=True, metavar="NAMES", help="The premise.")
@click.option(
    "--then", "conclusion", multiple=True, required=True, metavar="NAMES", help="The conclusion."
)
@click.option(
    "--follows-from",
    "known",
    type=Path,
    metavar="JSON",
    help="Ask a file from `fca implications` instead of a context.",
)
@reading_options
@json_option
def check(
    file: Path | None,
    premise: tuple[str, ...],
    conclusion: tuple[str, ...],
    known: Path | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Say whether an implication holds or follows, and give a counterexample if not.

    \b
    Examples:
      fca check datasets/contexts/baskets.dat --if 1,2 --then 3
      fca check --follows-from implications.json --if 1,2 --then 3
    """
    from fca.listing.set_table import braced
    from fca.rules import Implication, Implications, follows, read_implications

    if known and not file:
        given = Implications.of(read_implications(known))
        sides = [chosen(given.attribute_names, side, known=False) for side in (premise, conclusion)]
        for name in {*sides[0], *sides[1]}.difference(given.attributes):
            tell(f"No implication in {known} mentions {name!r}.")
        verdict, verb = follows(given, *sides), "follow"
    elif file and not known:
        context = read_context(file, reading)
        sides = [chosen(context.attribute_names, side) for side in (premise, conclusion)]
        verdict, verb = context.holds(*sides), "hold"
    else:
        raise click.UsageError("Give either a context or --follows-from.")
    asked = Implication(tuple(sides[0]), tuple(sides[1]))
    if as_json:
        print_json({f"{verb}s": bool(verdict), **vars(verdict)})
    elif verdict.counterexample is None:
        click.echo(f"{asked} {verb}s.")
    else:
        example = braced(verdict.objects[:1])[1:-1] or "an object that respects every implication"
        click.echo(f"{asked} does not {verb}.")
        click.echo(
            f"Counterexample: {example} {'has' if file else 'may have'} "
            f"{braced(verdict.counterexample)} and {'lacks' if file else 'lack'} "
            f"{braced(verdict.missing)}."
        )
        if len(verdict.objects) > 1:
            click.echo(f"There are {len(verdict.objects):,} counterexamples; --json lists them.")
