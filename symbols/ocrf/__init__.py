"""The One-Class Random Forest: flagging outliers, given examples of the normal case only."""

from symbols.ocrf.forest import OneClassRandomForest
from symbols.ocrf.table_detector import TableDetector

__all__ = ["OneClassRandomForest", "TableDetector"]
