"""`fca spot`: find every occurrence of a small motif in a collection of pages."""

import click

from cli.spot.evaluate import evaluate
from cli.spot.generate import generate
from cli.spot.index import index
from cli.spot.search import search


@click.group()
def spot() -> None:
    """Find every occurrence of a motif in a collection of pages.

    \b
    Example:
      fca spot index scans -o scans.index
      fca spot search scans.index initial.png -o hits.html
    """


for command in (index, search, evaluate, generate):
    spot.add_command(command)
