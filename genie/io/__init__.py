"""Data sets and schemas in, results out."""

from genie.io.data import Data, read_predictions, read_rows
from genie.io.names import respell
from genie.io.schemas import read_schema

__all__ = ["Data", "read_predictions", "read_rows", "read_schema", "respell"]
