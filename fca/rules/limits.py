"""How many rules a search may find before it gives up."""

from fca.errors import LimitError

MAX_IMPLICATIONS = 1_000_000
"""For the canonical basis, whose search slows down with each implication that it finds."""
MAX_RULES = 10_000_000


def check_count(count: int, limit: int | None, what: str) -> None:
    if limit is not None and count > limit:
        raise LimitError(
            f"There are more than {limit:,} {what}; keep the frequent ones with --min-support, "
            "or raise --max-rules."
        )
