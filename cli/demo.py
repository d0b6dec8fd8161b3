"""`fca demo`."""

import click

from cli.shared.options import json_option
from cli.shared.output import print_json, progress_bar


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False),
    metavar="DIR",
    default="fca-demo",
    show_default=True,
    help="The folder for the model, sample images, an explanation and the lattice.",
)
@json_option
def demo(output: str, as_json: bool) -> None:
    """Recognise the built-in symbols with GL, DGL and NDGL.

    \b
    Example:
      fca demo -o fca-demo
    """
    from symbols.demo import run_demo
    from symbols.recognition.study import MAX_CONCEPTS

    with progress_bar() as progress:
        result = run_demo(output, progress)
    if as_json:
        print_json(
            {
                "classes": result.classes,
                "test_images": result.test_images,
                "max_concepts": MAX_CONCEPTS,
                "results": [outcome._asdict() for outcome in result.outcomes],
                "lattice": str(result.lattice),
                "samples": str(result.samples),
                "explanation": str(result.explanation),
                "model": str(result.model),
            }
        )
        return
    click.echo(
        f"Learned {result.classes} symbols from one clean image each, then classified "
        f"{result.test_images} new images,\nall rotated, scaled, distorted and noisy.\n"
    )
    click.echo(f"{'Lattice':<9}{'Words kept':<12}{'Recognised':>10}{'Concepts':>17}{'Time':>9}")
    kept = {"gl": "all", "dgl": "frequent", "ndgl": "rare"}
    for variant, accuracy, concepts, seconds in result.outcomes:
        count = f"over {MAX_CONCEPTS:,}" if concepts is None else f"{concepts:,}"
        click.echo(
            f"{variant.upper():<9}{kept[variant]:<12}{accuracy:>10.1%}{count:>17}{seconds:>7.2f} s"
        )
    click.echo(
        f"\n{result.model}     the DGL model, for `fca symbols classify`\n"
        f"{result.samples}       test images, and DGL's mistakes on them\n"
        f"{result.explanation}  why one of them got its label\n"
        f"{result.lattice}      the DGL of eight symbols, in pictures: open it in a browser"
    )
