"""Data sets and schemas in, results out."""

from genie.data.datasets import Data, read_predictions, read_rows
from genie.data.names import respell
from genie.data.schemas import read_schema

__all__ = [
    "Data",
    "read_predictions",
    "read_rows",
    "read_schema",
    "respell",
]
