"""`fca symbols generate`: write labelled images of the built-in symbols."""

import click

from cli.shared.options import jobs_option, json_option, seed_option
from cli.shared.output import print_facts, print_json, progress_bar


@click.command()
@click.option("-o", "--output", type=click.Path(), metavar="DIR", help="A new or empty folder.")
@click.option(
    "-s",
    "--symbols",
    "choices",
    metavar="NAMES",
    multiple=True,
    help="Symbols, or the families architectural and electrical, separated by commas."
    "  [default: all]",
)
@click.option(
    "-n",
    "--number",
    "count",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="Images per symbol.  [default: 10, or 1 if clean]",
)
@click.option(
    "-d",
    "--degradation",
    metavar="NAME",
    default="upright",
    show_default=True,
    help="clean, noise, rotation, scale, distortion, combined (those four), upright (combined"
    " without rotation) or clutter (rotation, an erased disc and stray lines).",
)
@click.option("--size", default=256, show_default=True, help="Side of an image, in pixels.")
@seed_option
@jobs_option
@click.option("--list", "only_list", is_flag=True, help="Name the symbols, and write nothing.")
@json_option
def generate(
    output: str | None,
    choices: tuple[str, ...],
    count: int | None,
    degradation: str,
    size: int,
    seed: int,
    n_jobs: int,
    only_list: bool,
    as_json: bool,
) -> None:
    """Draw the built-in symbols, one folder per class.

    \b
    Examples:
      fca symbols generate -o train --degradation clean
      fca symbols generate -o test --number 5 --seed 1
      fca symbols generate -o turned -s door,window,diode -d combined
    """
    from symbols.synthesis import Degradation, select, write_samples

    typed = [name for choice in choices for name in choice.rstrip(", ").split(",")]
    names = select(typed or None)
    if only_list:
        if as_json:
            print_json({"symbols": names})
        else:
            click.echo("\n".join(names))
        return
    if not output:
        raise click.UsageError("Name the folder to write with -o DIR.")

    settings = Degradation.named(degradation)
    count = count or (1 if settings == Degradation() else 10)
    with progress_bar() as progress:
        write_samples(output, names, count, settings, seed, size, progress, n_jobs)
    print_facts(
        {
            "folder": output,
            "classes": len(names),
            "images": len(names) * count,
            "degradation": degradation.lower(),
            "size": size,
            "seed": seed,
        },
        as_json,
    )
