"""What a detector says of a table's rows, and that as text."""

import csv
import io
import json
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fca.formats.delimited import guarded
from symbols.ocrf.domain import Numbers

_FIELDS = ("row", "outlier", "score", "reasons")


@dataclass(frozen=True)
class Verdicts:
    """One entry per row, in the table's order."""

    scores: Numbers
    """Negative for an outlier; the lower, the more unusual."""
    reasons: list[list[str]]
    """For an outlier, the columns that made it unusual, the strongest first."""
    carried: dict[str, list[str]]
    """The cells of every column that is not a feature."""

    @property
    def outliers(self) -> NDArray[np.bool_]:
        return self.scores < 0

    def render(self, suffix: str, outliers_only: bool = False) -> str:
        """The text of a .json, .csv or .tsv file. Rows are counted from 1."""
        scores, rounded = self.scores.tolist(), self.scores.round(4).tolist()
        listed = [
            (row + 1, score < 0, rounded[row], self.reasons[row])
            for row, score in enumerate(scores)
            if score < 0 or not outliers_only
        ]
        if suffix == ".json":
            results = [
                dict(zip(_FIELDS, entry, strict=True))
                | {"columns": {name: cells[entry[0] - 1] for name, cells in self.carried.items()}}
                for entry in listed
            ]
            counts = {"rows": len(scores), "outliers": int(self.outliers.sum())}
            return json.dumps(counts | {"results": results}) + "\n"
        prefix = ""
        while any(prefix + field in self.carried for field in _FIELDS):
            prefix += "ocrf_"
        first, *others = (prefix + field for field in _FIELDS)
        stream = io.StringIO()
        writer = csv.writer(
            stream, "excel" if suffix == ".csv" else "excel-tab", lineterminator="\n"
        )
        writer.writerow([first, *map(guarded, self.carried), *others])
        for row, is_outlier, score, reasons in listed:
            carried = (guarded(cells[row - 1]) for cells in self.carried.values())
            verdict = "yes" if is_outlier else "no"
            writer.writerow([row, *carried, verdict, f"{score:.4f}", guarded("; ".join(reasons))])
        return stream.getvalue()
