"""The forest on tables as people keep them: named columns, identifiers, text and gaps."""

import logging
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from fca import storage
from fca.errors import InputError
from fca.files import StrPath
from fca.scaling.scaling import open_table
from symbols.ocrf.calibration import warn_if_too_few
from symbols.ocrf.columns import Feature, choose_features, encode, find_columns
from symbols.ocrf.copies import originals
from symbols.ocrf.domain import Numbers
from symbols.ocrf.forest import OneClassRandomForest
from symbols.ocrf.verdicts import Verdicts

MIN_ROWS = 5

_KIND, _VERSION = "one-class table model", 1
_MOST_REASONS = 3
_WEAKEST_REASON = 0.25  # of the strongest

_log = logging.getLogger("symbols")


@dataclass(frozen=True)
class TableDetector:
    """A fitted forest, and how it reads columns. A table is a path, a DataFrame or a dict."""

    forest: OneClassRandomForest
    features: list[Feature]
    fill_missing: bool = False

    @classmethod
    def fit(
        cls,
        table: Any,
        forest: OneClassRandomForest | None = None,
        *,
        ids: Collection[str] = (),
        learn: Collection[str] = (),
        fill_missing: bool = False,
    ) -> Self:
        """Fit a copy of `forest` to the normal rows of `table`, but for the columns `ids`.

        The columns in `learn` are learned even if they look like identifiers.
        """
        table = open_table(table)
        if len(table) < MIN_ROWS:
            raise InputError(
                f"{table.source.name} has too few rows to learn from; give at least {MIN_ROWS}."
            )
        features = choose_features(table, ids, learn)
        numbers = encode(table, features, fill_missing)
        fitted = OneClassRandomForest(random_state=0) if forest is None else clone(forest)
        fitted.fit(numbers)
        if not isinstance(fitted.contamination, str):
            warn_if_too_few(int(originals(numbers).sum()), fitted.contamination, "rows")
        if fitted.algorithm == "published" and fitted.offset_ <= -1:
            _log.warning(
                "Even a unanimous vote of the published trees would exceed the rate, so this "
                "model can flag nothing; use the default forest."
            )
        return cls(fitted, features, fill_missing)

    def score(self, table: Any, *, fill_missing: bool = False) -> Verdicts:
        """Judge each row. Columns are found by name, in any order."""
        table = open_table(table)
        numbers = encode(table, self.features, fill_missing or self.fill_missing)
        scores = self.forest.decision_function(numbers)
        reasons: list[list[str]] = [[] for _ in scores]
        if len(flagged := np.flatnonzero(scores < 0)):
            for row, names in zip(flagged, self._reasons(numbers[flagged]), strict=True):
                reasons[row] = names
        used = set(find_columns(table, (feature.name for feature in self.features)))
        carried = {c.name: table[c.name].cells() for c in table.columns if c not in used}
        return Verdicts(scores, reasons, carried)

    def save(self, path: StrPath) -> None:
        """Write the model that `fca ocrf score` takes."""
        forest, arrays = self.forest.to_stored()
        features = list(map(asdict, self.features))
        fields = {"forest": forest, "features": features, "fill_missing": self.fill_missing}
        storage.save(path, _KIND, _VERSION, fields, arrays)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a saved model; no code in the file is run."""
        with storage.opened(path, _KIND, _VERSION) as (_, fields, arrays):
            forest = OneClassRandomForest.from_stored(fields["forest"], arrays)
            features = [Feature(**feature) for feature in fields["features"]]
            if sum(feature.width for feature in features) != forest.n_features_in_:
                raise ValueError("the columns do not fit the forest")
            return cls(forest, features, fields["fill_missing"])

    def _reasons(self, numbers: Numbers) -> Iterator[list[str]]:
        starts = np.cumsum([0, *(feature.width for feature in self.features[:-1])])
        for shares in np.add.reduceat(self.forest.explain(numbers), starts, axis=1):
            strongest = np.argsort(-shares)[:_MOST_REASONS]
            least = _WEAKEST_REASON * shares[strongest[0]]
            yield [self.features[place].name for place in strongest if shares[place] > least]
