"""One line of a picture's text, as an OCR engine reads it."""

from collections.abc import Sequence
from typing import NamedTuple

HEIGHT = 48  # pixels, of every line that is cut out to be read


class Span(NamedTuple):
    """A word, with its ends as shares of the line's length."""

    text: str
    start: float
    end: float
    confidence: float


class Line(NamedTuple):
    """ink: its printed length, in heights. missed: how much of that gave no letter."""

    spans: Sequence[Span] = ()
    ink: float = 0.0
    missed: float = 0.0

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)

    @property
    def confidence(self) -> float:
        sure = sum(span.confidence * len(span.text) for span in self.spans)
        return sure / max(1, sum(len(span.text) for span in self.spans))
