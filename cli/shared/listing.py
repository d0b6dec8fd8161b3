"""What the commands that name attributes, list rows or write contexts share."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.shared.output import require_writable

if TYPE_CHECKING:
    from fca import Context
    from fca.names import Names

table_option = click.option(
    "-o", "--output", type=Path, metavar="OUT", help="Write a .tsv, .csv or .json file."
)
count_option = click.option("--count", is_flag=True, help="Only count them.")


def table_suffix(source: Path, output: Path | None, as_json: bool, count: bool = False) -> str:
    """The style of the table to come. Checked first, so that no work is wasted."""
    from fca.listing.set_table import suffix_of

    if not output:
        return ".json" if as_json else ".tsv"
    if count:
        raise click.UsageError("Give --count or --output, not both.")
    require_writable(output, source)
    return suffix_of(output)


def emit(texts: Iterable[str], output: Path | None = None) -> None:
    """Write to the file, or else to standard output."""
    from fca.listing.set_table import write

    if output:
        write(output, texts)
    else:
        sys.stdout.buffer.writelines(text.encode() for text in texts)
        sys.stdout.buffer.flush()


def written(
    context: Context, output: Path | None = None, format: str | None = None, lossy: bool = False
) -> dict[str, Any]:
    """Write the context if asked to, and describe it."""
    objects, attributes = context.shape
    facts = {"objects": objects, "attributes": attributes, "crosses": context.crosses}
    if output is None:
        return facts
    context.write(output, format, lossy=lossy)
    return {**facts, "output": str(output)}


def chosen(names: Names, values: Iterable[str], *, known: bool = True) -> list[str]:
    """The names that were typed: each value is a name, or several with commas between.

    They must be among `names`, unless `known` is false.
    """
    import csv

    existing, found = set(names.all), []
    for value in values:
        parts = [value]
        if value not in existing:
            parts = next(csv.reader([" ".join(value.splitlines())], skipinitialspace=True), [])
            parts = [part if part in existing else part.strip() for part in parts if part.strip()]
        found += parts
    if known:
        names.bits(found)
    return list(dict.fromkeys(found))
