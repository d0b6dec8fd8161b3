"""`fca symbols`: train, use and evaluate a symbol recogniser."""

import click


@click.group()
def symbols() -> None:
    """Recognise graphic symbols through a concept lattice."""
