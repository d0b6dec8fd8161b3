"""Setting a threshold from scores that were made without seeing their rows."""

import logging
import math

import numpy as np
from numpy.typing import ArrayLike

_log = logging.getLogger("symbols")


def threshold(held_out_scores: ArrayLike, share: float) -> float:
    """The score below which a new normal example falls with probability `share`.

    A new score is as likely to fall in each of the n + 1 gaps between n old ones, which is what
    Weibull's quantile assumes.

    >>> threshold(range(1, 20), 0.1)
    2.0
    """
    return float(np.quantile(np.asarray(held_out_scores, float), share, method="weibull"))


def warn_if_too_few(count: int, share: float, examples: str) -> None:
    if count < (needed := math.ceil(1 / share - 1 - 1e-9)):
        _log.warning(
            f"With {count} {examples}, expect about {1 / (count + 1):.1%} false alarms; "
            f"a rate of {100 * share:g}% takes at least {needed:,}."
        )
