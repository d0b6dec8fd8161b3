"""`fca demo`."""

import click


@click.command()
def demo() -> None:
    """Recognise the built-in symbols with GL, DGL and NDGL."""
    raise NotImplementedError
