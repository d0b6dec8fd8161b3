"""`fca symbols study`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from cli.shared.options import json_option
from cli.shared.output import print_columns, print_json, progress_bar, tell
from cli.symbols.options import setting_options


def _list_of(kind: Callable[[str], float]) -> Callable[[str], list[float]]:
    def parse(text: str) -> list[float]:
        try:
            return sorted({kind(part) for part in text.split(",")})
        except ValueError:
            raise ValueError(f"{text!r} is not a list of numbers with commas.") from None

    return parse


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="study",
    show_default=True,
    metavar="FOLDER",
    help="Where the table and the figures go.",
)
@click.option(
    "--test", type=Path, metavar="DIR", help="Test on these images, and not on a third of DIR."
)
@click.option(
    "--words",
    "sizes",
    type=_list_of(int),
    metavar="N,...",
    help="Sizes of the codebook.  [default: 50,100,300,400,500,800]",
)
@click.option(
    "--theta", "thetas", type=_list_of(float), metavar="T,...", help="[default: 0.1,0.2,...,1]"
)
@setting_options("variant", "theta", "words", rule="descent", rows="class")
@json_option
def study(
    folder: Path, output: Path, test: Path | None, seed: int, as_json: bool, **options: Any
) -> None:
    """Compare GL, DGL and NDGL by size of codebook and by theta, as Boumaiza and Tabbone did.

    DIR has one folder of images per class. Writes their Table 1 and Figures 1 and 2.

    \b
    Examples:
      fca symbols study datasets/symbols/train --test datasets/symbols/test -o study
      fca symbols study scans --rows image --rule exact --descriptor sift --augment 0
    """
    from symbols import labelled_images
    from symbols.recognition import study as studies

    given = {name: value for name, value in options.items() if value is not None}
    images, labels = labelled_images(folder)
    tests = labelled_images(test) if test else None
    with progress_bar() as progress:
        result = studies.study(images, labels, tests, progress=progress, random_state=seed, **given)
    if options["augment"] < 2 and result.training_images == len(set(labels)):
        tell(
            "With one drawing per class, DGL equals GL and NDGL has no words at any theta; "
            "give more images or raise --augment."
        )
    files, table = [str(path) for path in result.write(output)], result.table()
    if as_json:
        lists = {"table": table, "trials": result.trials}
        records = {name: [trial._asdict() for trial in each] for name, each in lists.items()}
        print_json(result._asdict() | records | {"files": files})
        return
    asked, learned = table[1].words, table[1].learned_words
    size = f"{learned:,} words" + f" (of {asked:,} asked for)" * (learned != asked)
    click.echo(
        f"Trained on {result.training_images:,} images and tested on {result.test_images:,} "
        f"{result.tested_on}.\nDGL did best with {size} and theta {table[1].theta:g}:\n"
    )
    rows = [("Lattice", "Concepts", "Time, s", "Recognised")]
    for _, variant, _, rate, concepts, seconds, _ in table:
        count = f"over {studies.MAX_CONCEPTS:,}" if concepts is None else f"{concepts:,}"
        share = "gave up" if rate is None else f"{rate:.1%}"
        rows.append((variant.upper(), count, f"{seconds:.3f}", share))
    print_columns(rows)
    click.echo("\n" + "\n".join(files))
