"""`fca convert`."""

from pathlib import Path
from typing import Any

import click

from cli.shared.listing import written
from cli.shared.options import json_option
from cli.shared.output import print_facts, require_writable
from cli.shared.reading import reading_options
from cli.shared.sources import read_context
from fca.formats import FORMATS


@click.command()
@click.argument("source", metavar="IN", type=Path)
@click.argument("output", metavar="OUT", type=Path)
@click.option(
    "--to",
    type=click.Choice(FORMATS),
    metavar="FORMAT",
    help="The output's format, if its suffix does not say, such as pairs or fcapy.",
)
@click.option(
    "--lossy",
    is_flag=True,
    help="Write FIMI, pairs or baskets even if names, order or empty lines go.",
)
@reading_options
@json_option
def convert(
    source: Path, output: Path, to: str | None, lossy: bool, reading: dict[str, Any], as_json: bool
) -> None:
    """Write a context in another format.

    The suffix names the format: .cxt, .cex, .slf, .dat, .csv, .tsv, .xlsx or .json. Names and
    their order are kept; what the format cannot store is refused.

    \b
    Example:
      fca convert datasets/contexts/animals.cxt animals.xlsx
    """
    require_writable(output, source)
    print_facts(written(read_context(source, reading), output, to, lossy), as_json)
