"""`fca info`: the size of a context, without building anything."""

from pathlib import Path
from typing import Any

import click

from cli.shared.options import json_option
from cli.shared.output import print_facts
from cli.shared.reading import reading_options
from cli.shared.sources import read_source


@click.command()
@click.argument("file", type=Path)
@reading_options
@json_option
def info(file: Path, reading: dict[str, Any], as_json: bool) -> None:
    """Describe a context or a stored lattice. This never builds a lattice.

    \b
    Example:
      fca info datasets/contexts/animals.cxt
    """
    context, stored = read_source(file, reading)
    objects, attributes = context.shape
    density = context.crosses / max(objects * attributes, 1)
    facts = {
        "objects": objects,
        "attributes": attributes,
        "crosses": context.crosses,
        "density": density if as_json else f"{100 * density:.3g}%",
    }
    if stored is not None:
        facts |= {
            "concepts": len(stored),
            "edges": stored.edge_count,
            "min_support": stored.min_support,
        }
    print_facts(facts, as_json)
