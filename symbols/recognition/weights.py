"""How much each word says: the fewer hold it, the more."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fca.kernels.descent import Weights
from symbols.recognition.training import Bags


def inverse_frequency(holders: NDArray[Any], count: int) -> Weights:
    weights: Weights = np.log((count + 1) / (holders + 0.5))
    return weights


def specificity(bags: Bags) -> Weights:
    """The squared inverse frequency of each word among the classes, before any filter.

    A filtered row hides that other classes have its words now and then. So the classes are counted
    by the perplexity of the word's frequencies: 1 if one class has it, n if n have it equally.
    """
    count, width = int(bags.classes.max()) + 1, bags.words.width
    totals, spreads = np.zeros(width), np.zeros(width)
    for number in range(count):
        own = bags.words.take(np.flatnonzero(bags.classes == number))
        words, drawings = np.unique(own.items, return_counts=True)
        frequencies = drawings / len(own)
        totals[words] += frequencies
        spreads[words] -= frequencies * np.log(frequencies)
    totals[totals == 0] = 1
    return inverse_frequency(totals * np.exp(spreads / totals), count) ** 2
