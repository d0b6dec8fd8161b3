"""What the user may ask of a search, checked."""

import math
import sys
from dataclasses import dataclass
from numbers import Integral

from fca.errors import InputError
from fca.progress import Progress, silent
from fca.shares import parse_share
from fca.threads import thread_count

MAX_CONCEPTS = 10_000_000

Support = int | float | str
"""A count of objects (`3`), or a share of them (`0.05`, `"5%"`)."""


@dataclass(frozen=True)
class Effort:
    n_jobs: int | None = -1
    max_concepts: int | None = MAX_CONCEPTS
    progress: Progress = silent

    @property
    def threads(self) -> int:
        return thread_count(self.n_jobs)

    @property
    def limit(self) -> int:
        """`None` and 0 both lift the limit."""
        return self.max_concepts or sys.maxsize


def support_count(support: Support, objects: int) -> int:
    """The fewest objects that reach `support`.

    >>> [support_count(support, 100) for support in (7, 0.07, "7%", "6.5 %", "7", 1.0)]
    [7, 7, 7, 7, 7, 100]
    """
    text = str(support).strip()
    if text.isdecimal():
        return int(text)
    if isinstance(support, Integral) or (share := parse_share(text)) is None:
        raise InputError(
            f"The minimum support {support!r} is neither a count such as 3 "
            "nor a share such as 0.05 or 5%."
        )
    return math.ceil(share * objects)
