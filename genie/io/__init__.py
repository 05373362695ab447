"""Data sets and schemas in, results out."""

from genie.io.data import Data, read_predictions, read_rows
from genie.io.names import respell
from genie.io.schemas import read_schema
from genie.io.summaries import SummaryRow, read_summaries

__all__ = [
    "Data",
    "SummaryRow",
    "read_predictions",
    "read_rows",
    "read_schema",
    "read_summaries",
    "respell",
]
