"""`fca scale`."""

from pathlib import Path
from typing import Any

import click

from cli.shared.listing import emit
from cli.shared.options import json_option
from cli.shared.output import print_json, require_writable, tell
from cli.shared.reading import table_options


@click.command()
@click.argument("file", metavar="TABLE", type=Path)
@click.option(
    "-o",
    "--output",
    type=Path,
    metavar="FILE",
    help="Write the scales (.toml), or the scaled context (.cxt or another context format).",
)
@table_options
@json_option
def scale(file: Path, output: Path | None, reading: dict[str, Any], as_json: bool) -> None:
    """Choose a scale for each column of a table, as a file to edit.

    Without -o, the file is printed. Every command that reads a table applies it with --scales.

    \b
    Example:
      fca scale datasets/tables/trails.csv -o scales.toml
      fca scale datasets/tables/trails.csv --scales scales.toml -o trails.cxt
    """
    from fca.formats import SUFFIXES
    from fca.formats.tables import read_table
    from fca.scaling.file import settings
    from fca.scaling.scaling import Scaling

    if output:
        require_writable(output, file)
        if output.suffix.lower() not in (".toml", *SUFFIXES):
            raise click.ClickException(
                f"{output} has an unknown suffix; use .toml for scales, or .cxt for a context."
            )
    scales, names = reading.pop("scales"), reading.pop("names")
    table = read_table(file, **reading)
    scaling = (
        Scaling.read(scales).fitted(table, names) if scales else Scaling.choose(table, None, names)
    )
    result: dict[str, Any] = {
        "names": scaling.names,
        "columns": {name: settings(scale) for name, scale in scaling.scales.items()},
    }
    if output and output.suffix.lower() == ".toml":
        scaling.write(output)
    elif output:
        context = scaling.apply(table)
        context.write(output)
        result["objects"], result["attributes"] = context.shape
    if as_json:
        print_json(result | ({"output": str(output)} if output else {}))
    elif output:
        click.echo(scaling)
        tell(f"Wrote {output}.")
    else:
        emit([scaling.to_toml()])
