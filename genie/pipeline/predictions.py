"""What the steps hand on: values with their evidence, before their confidence is known."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from genie.checks import Term
from genie.confidence.calibration import Features
from genie.pipeline.request import Request
from genie.result import Evidence
from genie.text.words import Span


class Prediction(NamedTuple):
    """That a field or a cell has a value or, with no evidence, that the field has none.

    place: which of the field's values or records it is. column: which cell of that record.
    others: the next likeliest candidates. doubted: it needs review, whatever its confidence.
    """

    name: str
    evidence: Evidence | None
    features: Features
    place: int = 0
    column: str | None = None
    others: "Sequence[Prediction]" = ()
    doubted: bool = False

    @property
    def term(self) -> Term:
        return Term(self.name, self.column)

    @property
    def span(self) -> Span | None:
        own = self.evidence
        return (own.start, own.end) if own and own.start is not None and own.end else None


@dataclass(frozen=True)
class Predictions:
    request: Request
    items: list[Prediction]
    share_read: float
    checks: dict[str, bool | None] = field(default_factory=dict)
