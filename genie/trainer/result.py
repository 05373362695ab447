"""What `train` returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from genie.schema import Field

if TYPE_CHECKING:
    from genie.trainer.data_report import Survey


@dataclass(frozen=True)
class TrainResult:
    """What training made. It can stand for its folder: `Extractor.load(train(...))`.

    f1: on the development split, case and spaces ignored; None where there was none. For
        a summariser it is the mean of ROUGE-1 and ROUGE-2, and for an NLI model the accuracy;
        those have no `fields` or `data`.
    """

    path: Path
    fields: tuple[Field, ...]
    f1: float | None
    epochs: float
    data: "Survey | None"

    def __fspath__(self) -> str:
        return str(self.path)
