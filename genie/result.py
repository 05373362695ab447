"""What extraction returns: values, and the evidence for each."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Record = dict[str, str | None]
Value = str | Record | list[Any] | None
Method = Literal["copied", "normalised", "rewritten", "chosen", "generated", "ambiguous"]
Status = Literal["accepted", "review"]


class Weight(NamedTuple):
    """The share of a model's attention that fell on `text[start:end]`."""

    start: int
    end: int
    weight: float


class Box(NamedTuple):
    """A rectangle on a page, counted from 1, in shares of the upright page from its top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Evidence:
    """One value, and the words that it came from.

    `document[start:end] == text`; all three are None where there is no quote.
    value: None only for an ambiguous number.
    unit: the currency or unit beside a number, as written.
    readings: what an ambiguous value could be.
    attention: where the model looked, word by word; filled on request.
    page: where the quote starts, from 1, in a document that has pages.
    boxes: where the quote is printed, one for each of its lines, in a PDF or a scan.
    status: "review" where it is in doubt; "accepted" where it reaches a threshold that was given.
    """

    value: str | None
    text: str | None
    start: int | None
    end: int | None
    confidence: float
    method: Method = "copied"
    unit: str | None = None
    readings: tuple[str, ...] = ()
    attention: tuple[Weight, ...] = field(default=(), repr=False)
    page: int | None = None
    status: Status | None = None
    boxes: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Result:
    """One document's values and evidence, by field name, in the order asked.

    fields: a string, a record or None, or a list of them. An ambiguous number is None.
    evidence: an `Evidence` for each value; for each record, a dict of its cells' or None.
    share_read: the share of the text that the model read; below 1 where the rest was skipped.
    absent: for each field with no evidence, the confidence that the text does not have it.
    needs_review: the fields in doubt, absent ones too; None if there are none and no threshold.
    unread: what the file holds that was not read.
    checks: whether each holds; None where a value is missing.
    """

    fields: dict[str, Value]
    evidence: dict[str, list[Any]]
    share_read: float = 1.0
    absent: dict[str, float] = field(default_factory=dict)
    needs_review: list[str] | None = None
    unread: tuple[str, ...] = ()
    checks: dict[str, bool | None] = field(default_factory=dict)
    reference_date: datetime.date | None = field(default=None, repr=False, compare=False)

    def cells(self, name: str) -> Iterator[tuple[int, str | None, Evidence]]:
        """All of a field's evidence, with the index of each value or record, and the column."""
        for place, entry in enumerate(self.evidence[name]):
            cells = entry.items() if isinstance(entry, dict) else [(None, entry)]
            yield from ((place, column, cell) for column, cell in cells if cell)


@dataclass(frozen=True)
class Sentence:
    """`document[start:end] == text`. score: from 0 to 1, higher for a likelier sentence."""

    text: str
    start: int
    end: int
    score: float


@dataclass(frozen=True)
class Summary:
    """text: the sentences in document order, one a line."""

    text: str
    sentences: tuple[Sentence, ...]
