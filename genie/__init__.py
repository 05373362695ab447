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
from genie.result import Box, Evidence, Result, Sentence, Summary
from genie.schema import Field

if TYPE_CHECKING:
    from genie.documents import Document, read_document
    from genie.extractor import Extractor, extract
    from genie.pipeline.instances import to_instance
    from genie.tasks.evaluate import evaluate
    from genie.tasks.nli.verifier import Verifier
    from genie.tasks.summarisation.summarizer import Summarizer
    from genie.tasks.train import train

__all__ = [
    "AmbiguousValueError",
    "Box",
    "DataError",
    "Document",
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
    "read_document",
    "to_instance",
    "train",
]

# Imported on first use, so that `import genie` loads no torch.
_HOMES = {
    "Document": "genie.documents",
    "read_document": "genie.documents",
    "Extractor": "genie.extractor",
    "extract": "genie.extractor",
    "Summarizer": "genie.tasks.summarisation.summarizer",
    "Verifier": "genie.tasks.nli.verifier",
    "evaluate": "genie.tasks.evaluate",
    "to_instance": "genie.pipeline.instances",
    "train": "genie.tasks.train",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'genie' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
