"""What every command shares: printing results, showing progress and guarding outputs."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from fca.progress import Progress, silent

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_json(result: Mapping[str, Any]) -> None:
    click.echo(json.dumps(result))


def print_facts(facts: Mapping[str, Any], as_json: bool) -> None:
    """Print flat results as JSON, or as aligned lines of name and value."""
    if as_json:
        print_json(facts)
        return
    width = max(map(len, facts))
    for name, value in facts.items():
        text = f"{value:,}" if isinstance(value, int) else value
        click.echo(f"{name.replace('_', ' '):<{width}}  {text}")


def print_columns(rows: Sequence[Sequence[object]], *, numbers: bool = False) -> None:
    """Print aligned columns; those after the first flush right, if they hold `numbers`."""
    # A name must not break its line, or steer the terminal.
    cells = [[_CONTROL.sub("?", click.format_filename(str(cell))) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *rest in cells:
        aligned = map(str.rjust if numbers else str.ljust, rest, widths[1:])
        click.echo("  ".join([first.ljust(widths[0]), *aligned]).rstrip())


def exit_if_unread(errors: Iterable[str | None]) -> None:
    """End a batch with status 1, after naming each input that could not be used."""
    if messages := [error for error in errors if error]:
        for message in messages:
            tell(f"Error: {message}")
        raise click.exceptions.Exit(1)


def require_writable(output: Path | None, *inputs: Path) -> None:
    """Refuse before a long job, and not after it; nor may a result replace what it came from."""
    if output is None:
        return
    if not output.parent.is_dir():
        raise click.ClickException(f"{output}: the folder {output.parent} does not exist.")
    if output.is_dir():
        raise click.ClickException(f"{output} is a folder; name a file.")
    # A file is replaced by a new one in its folder, whereas a device is written to.
    places = [output] if output.exists() else []
    if output.is_file() or not places:
        places.append(Path(os.path.realpath(output)).parent)
    if not all(os.access(place, os.W_OK) for place in places):
        raise click.ClickException(f"{output} may not be written; choose another place.")
    if output.exists() and any(each.exists() and output.samefile(each) for each in inputs):
        raise click.ClickException(f"{output} is the input too; write to another file.")


def tell(message: str) -> None:
    """Say something that is not a result."""
    print(message, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A callback that draws a bar on a terminal, and does nothing elsewhere."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress as bars
    from rich.console import Console

    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.completed:,}"),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[str, bars.TaskID] = {}

    def show(stage: str, done: int, total: int | None) -> None:
        if stage not in tasks:
            for finished in tasks.values():
                display.remove_task(finished)
            tasks.clear()
            tasks[stage] = display.add_task(stage, total=total)
        display.update(tasks[stage], completed=done, total=total)

    with display:
        yield show
