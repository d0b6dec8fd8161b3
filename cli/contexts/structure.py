"""`fca reduce`, `subcontext`, `transpose`, `appose` and `add`: contexts made from contexts."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.shared.listing import chosen, written
from cli.shared.options import jobs_option, json_option
from cli.shared.output import print_facts, print_json, progress_bar, require_writable
from cli.shared.reading import reading_options
from cli.shared.search import max_concepts_option
from cli.shared.sources import is_stored_lattice, read_context, read_source
from fca.formats import SUFFIXES

if TYPE_CHECKING:
    from fca.names import Names

_MOST_LISTED = 20

_output_option = click.option(
    "-o", "--output", type=Path, required=True, metavar="OUT", help="The context to write."
)


@click.command()
@click.argument("file", type=Path)
@click.option("-o", "--output", type=Path, metavar="OUT", help="Write the smaller context.")
@click.option("--clarify", is_flag=True, help="Only merge equal rows and equal columns.")
@click.option("--only", type=click.Choice(["objects", "attributes"]), help="Leave the other side.")
@reading_options
@json_option
def reduce(
    file: Path,
    output: Path | None,
    clarify: bool,
    only: str | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Drop the objects and attributes that the lattice's shape does not need.

    Each one that is dropped is shown with the kept ones that together stand for it.

    \b
    Example:
      fca reduce datasets/contexts/animals.cxt -o reduced.cxt
    """
    from fca.listing.set_table import braced, plain
    from fca.structure import simplify, stand_ins

    require_writable(output, file)
    context = read_context(file, reading)
    sides = {"objects": only != "attributes", "attributes": only != "objects"}
    with progress_bar() as progress:
        smaller = simplify(context, reduce=not clarify, progress=progress, **sides)
    facts = written(smaller, output)
    most = None if as_json else _MOST_LISTED
    dropped = {
        "objects": stand_ins(context.transpose(), smaller.transpose(), most),
        "attributes": stand_ins(context, smaller, most),
    }
    if as_json:
        print_json(facts | {f"dropped_{side}": names for side, names in dropped.items()})
        return
    print_facts(facts, as_json)
    for (side, names), before, after in zip(
        dropped.items(), context.shape, smaller.shape, strict=True
    ):
        if before > after:
            click.echo(f"\nDropped {side}: {before - after:,}")
            for name, others in names.items():
                click.echo(f"  {plain(name)} = {braced(others)}")
            if before - after > _MOST_LISTED:
                click.echo("  ... --json lists them all")


@click.command()
@click.argument("file", type=Path)
@_output_option
@click.option("-g", "--objects", multiple=True, metavar="NAMES", help="Keep only these objects.")
@click.option("-a", "--attributes", multiple=True, metavar="NAMES", help="Keep only these.")
@click.option("--drop-objects", multiple=True, metavar="NAMES", help="Leave out these objects.")
@click.option("--drop-attributes", multiple=True, metavar="NAMES", help="Leave out these.")
@click.option(
    "--having", multiple=True, metavar="NAMES", help="Keep objects with these attributes."
)
@reading_options
@json_option
def subcontext(
    file: Path,
    output: Path,
    objects: tuple[str, ...],
    attributes: tuple[str, ...],
    drop_objects: tuple[str, ...],
    drop_attributes: tuple[str, ...],
    having: tuple[str, ...],
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Keep some of the objects and attributes.

    \b
    Example:
      fca subcontext datasets/contexts/baskets.dat --having 1 --drop-attributes 1 -o part.cxt
    """

    def kept(names: Names, keep: tuple[str, ...], drop: tuple[str, ...]) -> Any:
        left = ~names.bits(chosen(names, drop))
        return left & names.bits(chosen(names, keep)) if keep else left

    require_writable(output, file)
    context = read_context(file, reading)
    rows = kept(context.object_names, objects, drop_objects)
    rows = rows & context.extent_bits(chosen(context.attribute_names, having))
    part = context.subcontext(rows, kept(context.attribute_names, attributes, drop_attributes))
    print_facts(written(part, output), as_json)


@click.command()
@click.argument("file", type=Path)
@_output_option
@reading_options
@json_option
def transpose(file: Path, output: Path, reading: dict[str, Any], as_json: bool) -> None:
    """Swap objects and attributes.

    \b
    Example:
      fca transpose datasets/contexts/animals.cxt -o transposed.cxt
    """
    require_writable(output, file)
    print_facts(written(read_context(file, reading).transpose(), output), as_json)


@click.command()
@click.argument("left", type=Path)
@click.argument("right", type=Path)
@_output_option
@reading_options
@json_option
def appose(left: Path, right: Path, output: Path, reading: dict[str, Any], as_json: bool) -> None:
    """Put side by side two contexts that have the same objects, in any order.

    \b
    Example:
      fca appose habitats.cxt diets.cxt -o both.cxt
    """
    require_writable(output, left, right)
    for_left, for_right = _options_for((left, right), reading)
    both = read_context(left, for_left).appose(read_context(right, for_right))
    print_facts(written(both, output), as_json)


@click.command()
@click.argument("file", type=Path)
@click.argument("new", type=Path)
@click.option(
    "-o", "--output", type=Path, required=True, metavar="OUT", help="A context, or a .lattice file."
)
@max_concepts_option
@jobs_option
@reading_options
@json_option
def add(
    file: Path,
    new: Path,
    output: Path,
    max_concepts: int | None,
    n_jobs: int,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Add the objects of NEW to a context or a stored lattice.

    \b
    Example:
      fca add animals.lattice newcomers.csv -o more.lattice
    """
    from fca.structure import subposition

    require_writable(output, file, new)
    for_file, for_new = _options_for((file, new), reading)
    source = read_source(file, for_file)
    baskets = (for_new.get("format") or SUFFIXES.get(new.suffix.lower())) == "fimi"
    larger = subposition(source.context, read_context(new, for_new), partial=baskets)
    if not is_stored_lattice(output):
        print_facts(written(larger, output), as_json)
        return
    with progress_bar() as progress:
        built = larger.lattice(
            source.support(), n_jobs, max_concepts=max_concepts, progress=progress
        )
    built.save(output)
    facts = {"concepts": len(built), "edges": built.edge_count, "output": str(output)}
    print_facts(written(larger) | facts, as_json)


def _options_for(files: tuple[Path, Path], reading: dict[str, Any]) -> list[dict[str, Any]]:
    """The reading options are meant for tables, and for files whose suffix says nothing."""
    formats = [SUFFIXES.get(file.suffix.lower()) for file in files]
    return [reading if each in ("csv", "tsv", "xlsx", None) else {} for each in formats]
