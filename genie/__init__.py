"""Genie pulls normalised fields out of documents."""

from importlib import import_module
from typing import TYPE_CHECKING

from genie.errors import (
    AmbiguousValueError,
    DataError,
    GenieError,
    ModelError,
    OptionError,
    SchemaError,
    TrainingError,
    UnsureValueError,
)
from genie.result import Evidence, Result, Sentence, Summary
from genie.schema import Field

if TYPE_CHECKING:
    from genie.extractor import Extractor, extract
    from genie.instances import to_instance
    from genie.metrics import evaluate
    from genie.summarizer import Summarizer
    from genie.trainer import train
    from genie.verifier import Verifier

__all__ = [
    "AmbiguousValueError",
    "DataError",
    "Evidence",
    "Extractor",
    "Field",
    "GenieError",
    "ModelError",
    "OptionError",
    "Result",
    "SchemaError",
    "Sentence",
    "Summarizer",
    "Summary",
    "TrainingError",
    "UnsureValueError",
    "Verifier",
    "evaluate",
    "extract",
    "to_instance",
    "train",
]

# Imported on first use, so that `import genie` loads no torch.
_HOMES = {
    "Extractor": "genie.extractor",
    "extract": "genie.extractor",
    "Summarizer": "genie.summarizer",
    "Verifier": "genie.verifier",
    "evaluate": "genie.metrics",
    "to_instance": "genie.instances",
    "train": "genie.trainer",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'genie' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
