"""Turning merits into probabilities, by temperature scaling on held-out drawings."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from symbols.recognition.judge import Scores, Verdict

_REJECTED_SHARE = 0.05
_SHARPNESSES = np.geomspace(0.5, 300, 80)


class Calibration(NamedTuple):
    """The defaults serve where nothing could be held out."""

    sharpness: float = 10.0
    min_familiarity: float = 0.0
    """Below this, a symbol is called unknown."""
    held_out: int = 0
    errors: int = 0
    """How many of the `held_out` drawings were misread."""

    @classmethod
    def fit(cls, verdicts: Sequence[Verdict], truths: NDArray[Any]) -> Self:
        if not verdicts:
            return cls()
        merits = np.array([verdict.merits for verdict in verdicts])
        count, classes = merits.shape
        # As in Platt's method, n right answers show an error rate of 1 / (n + 2), and not of 0.
        # That error is charged to the best wrong class.
        own = np.eye(classes, dtype=bool)[truths]
        rival = np.eye(classes)[np.where(own, -np.inf, merits).argmax(axis=1)]
        targets = (own * (count + 1) + rival) / (count + 2)
        losses = [
            -(targets * np.log(_softmax(merits * sharpness) + 1e-6)).sum() / count
            for sharpness in _SHARPNESSES
        ]
        return cls(
            float(_SHARPNESSES[np.argmin(losses)]),
            float(np.quantile([verdict.familiarity for verdict in verdicts], _REJECTED_SHARE)),
            count,
            int(np.count_nonzero(merits.argmax(axis=1) != truths)),
        )

    def probabilities(self, merits: Scores) -> Scores:
        return _softmax(merits * self.sharpness)


def _softmax(values: Scores) -> Scores:
    powers = np.exp(values - values.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
