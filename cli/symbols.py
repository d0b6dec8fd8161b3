"""`fca symbols`: the group of the recogniser's commands."""

import warnings

import click

from cli.generate import generate
from cli.symbols_classify import classify, evaluate
from cli.symbols_show import explain, lattice
from cli.symbols_study import study
from cli.symbols_train import add, train


@click.group()
def symbols() -> None:
    """Recognise graphic symbols through a concept lattice.

    \b
    Example:
      fca symbols train datasets/symbols/train -o symbols.model
      fca symbols classify symbols.model datasets/symbols/test
    """
    # Pillow warns of large scans and odd metadata, without naming the file, and reads them well.
    warnings.filterwarnings("ignore", module="PIL")


for command in (train, add, classify, evaluate, explain, lattice, study, generate):
    symbols.add_command(command)
