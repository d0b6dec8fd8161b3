"""The options of every command that draws a lattice."""

from __future__ import annotations

import functools
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.shared.listing import chosen
from cli.shared.options import Command
from cli.shared.output import require_writable

if TYPE_CHECKING:
    from fca import Concept, Context
    from fca.drawing.diagram import Source


_OPTIONS = {
    "layout": click.option(
        "--layout",
        metavar="LAYOUT",
        help="layered, additive, dot (needs Graphviz) or a saved .json.  [default: layered]",
    ),
    "labels": click.option(
        "--labels",
        type=click.Choice(["reduced", "full", "none"]),
        help="Write each name once, at every concept, or nowhere.  [default: reduced]",
    ),
    "max_names": click.option(
        "--max-names", type=click.IntRange(1), metavar="N", help="Shorten longer lists of names."
    ),
    "supports": click.option(
        "--supports/--no-supports", default=None, help="Write each concept's number of objects."
    ),
    "size_by": click.option(
        "--size-by", metavar="MEASURE", help="Such as support, stability, separation or lift."
    ),
    "colour_by": click.option(
        "--colour-by", "--color-by", "colour_by", metavar="MEASURE", help="Like --size-by."
    ),
    "highlight": click.option(
        "--highlight",
        metavar="NAMES",
        multiple=True,
        help="Mark the concept of these attributes or objects, given with commas. Repeatable.",
    ),
    "nested": click.option(
        "--nested", metavar="NAMES", help="Draw a nested diagram with these attributes outside."
    ),
    "title": click.option("--title", metavar="TEXT", help="A heading for the diagram."),
    "aoc": click.option(
        "--aoc", is_flag=True, help="Only the AOC-poset: the concepts that carry a label."
    ),
    "around": click.option(
        "--around",
        metavar="NAMES",
        help="Only the neighbourhood of the concept of these attributes or objects.",
    ),
    "steps": click.option(
        "--steps", type=click.IntRange(1), metavar="N", help="The reach of --around.  [default: 1]"
    ),
}


def drawing_options(command: Command) -> Command:
    """Add the options for diagrams. The command gets those that were given as a dict, `looks`."""

    @functools.wraps(command)
    def gathered(*arguments: Any, **options: Any) -> None:
        looks = {name: options.pop(name) for name in _OPTIONS}
        looks["aoc"] = looks["aoc"] or None
        looks = {name: value for name, value in looks.items() if value not in (None, ())}
        if {"aoc", "around"} <= looks.keys():
            raise click.UsageError("Give --aoc or --around, not both.")
        if "steps" in looks and "around" not in looks:
            raise click.UsageError("--steps needs --around.")
        if "layout" in looks:
            require_writable(options["output"], Path(looks["layout"]))
        command(*arguments, looks=looks, **options)

    for option in reversed(_OPTIONS.values()):
        option(gathered)
    return gathered


def wants_part(looks: dict[str, Any]) -> bool:
    return "aoc" in looks or "around" in looks


def part_of(context: Context, looks: dict[str, Any], min_support: int, top: int | None) -> Source:
    """The AOC-poset or the neighbourhood, neither of which needs the lattice."""
    from fca.drawing import neighbourhood

    if "aoc" in looks:
        poset = context.aoc_poset()
        if not min_support and not top:
            return poset
        kept, others = [], list(poset)
    else:
        centre = _concept(context, looks["around"])
        kept, others = [centre], neighbourhood(context, centre, looks.get("steps", 1))[1:]
    frequent = [each for each in others if each.support >= min_support]
    if not (kept or frequent):
        raise click.ClickException(
            f"No concept of the AOC-poset has {min_support:,} objects; lower --min-support."
        )
    return (kept + sorted(frequent, key=lambda each: -each.support))[:top]


def draw_options(context: Context, looks: dict[str, Any]) -> dict[str, Any]:
    """The arguments for `fca.drawing.draw`, with names turned into concepts."""
    options = {name: looks[name] for name in looks.keys() - {"aoc", "around", "steps"}}
    marked = [*looks.get("highlight", ()), *([looks["around"]] if "around" in looks else [])]
    options["highlight"] = [_concept(context, names) for names in marked]
    if "nested" in looks:
        options["nested"] = chosen(context.attribute_names, [looks["nested"]], known=False)
    return options


def _concept(context: Context, text: str) -> Concept:
    """Names are taken for attributes, unless the first is only an object's or follows "object:"."""
    attributes = chosen(context.attribute_names, [text], known=False)
    objects = chosen(context.object_names, [text.removeprefix("object:")], known=False)
    if not attributes or attributes[0] in context.attributes:
        return context.concept_of_attributes(attributes)
    if text.startswith("object:") or objects[0] in context.objects:
        return context.concept_of_objects(objects)
    close = get_close_matches(objects[0], context.attributes[:10_000] + context.objects[:10_000], 1)
    hint = f"; did you mean {close[0]!r}?" if close else "."
    raise click.ClickException(f"There is no attribute or object named {objects[0]!r}{hint}")
