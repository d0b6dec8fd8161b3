"""The options of every command that reads a context or a table."""

import functools
from pathlib import Path
from typing import Any

import click

from cli.shared.options import Command
from cli.shared.output import require_writable
from fca.formats import FORMATS

_TABLE_OPTIONS = {
    "scales": click.option(
        "--scales",
        type=Path,
        metavar="FILE",
        help="Scale a table as this file from `fca scale` says.",
    ),
    "names": click.option(
        "--names", metavar="COLUMN", help="The column that names a table's objects."
    ),
    "no_names": click.option("--no-names", is_flag=True, help="No column names the objects."),
    "sheet": click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    "header": click.option(
        "--header/--no-header", default=None, help="Whether a table's first row names its columns."
    ),
    "decimal": click.option(
        "--decimal", type=click.Choice([".", ","]), help="The decimal mark of a table's numbers."
    ),
}


def table_options(command: Command) -> Command:
    """Add the options for tables. The command gets them as one dict, `reading`."""

    @functools.wraps(command)
    def gathered(*arguments: Any, **options: Any) -> None:
        reading = {name: options.pop(name) for name in _TABLE_OPTIONS}
        if reading.pop("no_names"):
            if reading["names"] is not None:
                raise click.UsageError("Give --names or --no-names, not both.")
            reading["names"] = False
        if reading["scales"]:
            require_writable(options.get("output"), reading["scales"])
        if "input_format" in options:
            reading["format"] = options.pop("input_format")
        command(*arguments, reading=reading, **options)

    for option in reversed(_TABLE_OPTIONS.values()):
        option(gathered)
    return gathered


def cell_options(command: Command) -> Command:
    """Add only the options of `read_table`, for a table that is not scaled."""
    for name in ("decimal", "header", "sheet"):
        _TABLE_OPTIONS[name](command)
    return command


def reading_options(command: Command) -> Command:
    """Like `table_options`, with `--format`: read with `Context.read(path, **reading)`."""
    return click.option(
        "--format",
        "input_format",
        type=click.Choice(FORMATS),
        metavar="FORMAT",
        help=f"The input's format, if its suffix does not say: {', '.join(FORMATS)}.",
    )(table_options(command))
