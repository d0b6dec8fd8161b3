"""Where to cut numbers and dates into bins."""

import math
import re
from contextlib import suppress

import numpy as np

from fca.cells import MISSING
from fca.table import Column, Numbers

ISO_DATE = re.compile(r"[0-9]{4}-(0[1-9]|1[0-2])(-[0-3][0-9]([ T][0-9:.]+)?)?")
"""Such texts sort by time, in any century."""


def finite(numbers: Numbers) -> Numbers:
    return numbers[np.isfinite(numbers)]


def even_cuts(numbers: Numbers, bins: int) -> list[float]:
    """Round numbers that cut `numbers` into at most `bins` bins, about equally full."""
    ordered = np.sort(finite(numbers))
    if not len(ordered) or ordered[0] == ordered[-1]:
        return ordered[:1].tolist()
    cuts = set()
    slack = len(ordered) // (10 * bins)  # the rows that may change bins, for a rounder cut
    second = np.searchsorted(ordered, ordered[0], "right")  # no cut may leave the first bin empty
    for part in range(1, bins):
        middle = max(part * len(ordered) // bins, second)
        start = np.searchsorted(ordered, ordered[max(middle - slack, second)])
        cuts.add(_roundest(ordered[start - 1], ordered[min(middle + slack, len(ordered) - 1)]))
    return sorted(cuts)


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and at most `high`."""
    middle = float(low / 2 + high / 2)
    coarsest = -math.floor(math.log10(max(abs(low), abs(high)))) - 1
    for digits in range(coarsest, coarsest + 17):
        for number in (middle, float(high)):
            with suppress(OverflowError):
                if low < round(number, digits) <= high:
                    return round(number, digits) + 0.0
    return float(high)


def dates(column: Column) -> list[str]:
    """The column's days in ascending order, repeats included; none unless all are ISO dates."""
    cells = [cell for cell in column.cells() if cell.lower() not in MISSING]
    return sorted(map(day, cells)) if all(map(ISO_DATE.fullmatch, cells)) else []


def day(date: str) -> str:
    return date[: len("yyyy-mm-dd")]


def date_cuts(days: list[str], bins: int) -> list[str]:
    """Days that cut the ascending `days` into at most `bins` bins, about equally full."""
    cuts = {days[part * len(days) // bins] for part in range(1, bins)} - {days[0]}
    return sorted(cuts) or days[-1:]
