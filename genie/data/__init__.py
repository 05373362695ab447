"""Data sets and schemas in, results out."""

from genie.data.datasets import Data, read_predictions, read_rows
from genie.data.evidence import as_list
from genie.data.inputs import Input
from genie.data.names import respell
from genie.data.readers.long_rows import absence_note
from genie.data.results import ResultRow, read_results
from genie.data.schemas import read_checks, read_schema

__all__ = [
    "Data",
    "Input",
    "ResultRow",
    "absence_note",
    "as_list",
    "read_checks",
    "read_predictions",
    "read_results",
    "read_rows",
    "read_schema",
    "respell",
]
