"""The guard that ends a search before it exhausts the machine's memory."""

from contextlib import suppress
from pathlib import Path

from fca.errors import LimitError

UNGUARDED_BYTES = 1 << 26
_GROWTH = 2  # putting the batches together takes up to as much again
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def check_room(held: int, expected: int) -> None:
    """Refuse a search that holds `held` bytes of batches, and will come to `expected`."""
    if expected > UNGUARDED_BYTES and _GROWTH * expected - held > (free := free_bytes()):
        raise LimitError(
            f"The concepts need more than the {(free + held) / 1e9:.1f} GB of memory that is free; "
            "keep the frequent ones with --min-support."
        )


def free_bytes() -> int:
    import psutil

    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # no container, or one without a limit
        free = min(free, int(_CONTAINER_LIMIT.read_text()) - psutil.Process().memory_info().rss)
    return int(free)
