"""What extraction returns: values, and the evidence for each."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Value = str | list[str] | None
Method = Literal["copied", "normalised", "rewritten", "chosen", "generated", "ambiguous"]


class Weight(NamedTuple):
    """The share of a model's attention that fell on `text[start:end]`."""

    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class Evidence:
    """One value, and the words that it came from.

    `document[start:end] == text`; all three are None where there is no quote.
    value: None only for an ambiguous number.
    unit: the currency or unit beside a number, as written.
    readings: what an ambiguous value could be.
    attention: where the model looked, word by word; filled on request.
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


@dataclass(frozen=True)
class Result:
    """One document's values and evidence, by field name, in the order asked."""

    fields: dict[str, Value]
    evidence: dict[str, list[Evidence]]
