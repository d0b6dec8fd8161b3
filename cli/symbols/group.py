"""`fca symbols`: the group of the recogniser's commands."""

import click

from cli.symbols.classify import classify, evaluate
from cli.symbols.generate import generate
from cli.symbols.show import explain, lattice
from cli.symbols.study import study
from cli.symbols.train import add, train


@click.group()
def symbols() -> None:
    """Recognise graphic symbols through a concept lattice.

    \b
    Example:
      fca symbols train datasets/symbols/train -o symbols.model
      fca symbols classify symbols.model datasets/symbols/test
    """


for command in (train, add, classify, evaluate, explain, lattice, study, generate):
    symbols.add_command(command)
