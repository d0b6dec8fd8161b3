"""How long work reports its progress, since the library never prints."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with the name of a stage, the steps done, and their total where it is known."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Ignore progress."""
