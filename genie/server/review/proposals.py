"""What a model proposed for each field of a document, read from the rows that it wrote."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pydantic

from genie.data.datasets import JSON_LINES
from genie.data.output import quotes_in
from genie.data.readers.jsonl import read_jsonl
from genie.data.readers.lines import Record
from genie.data.records import Parts
from genie.errors import DataError
from genie.normalize import kinds_of
from genie.result import Value
from genie.schema import Field
from genie.server.bodies import Id, checked


class Entry(pydantic.BaseModel, title="Evidence", allow_inf_nan=False):
    """One value, and the words that it came from. Offsets count Unicode code points."""

    value: str | None
    text: str | None = None
    start: int | None = None
    end: int | None = None
    confidence: float = 0.0
    method: str = "copied"
    unit: str | None = None
    readings: list[str] = []
    page: int | None = None
    status: str | None = None


class Extracted(pydantic.BaseModel, title="Row", allow_inf_nan=False):
    """One document's values, as `genie extract` writes them."""

    id: Id = None
    text: str | None = None
    fields: dict[str, Value]
    evidence: dict[str, list[Entry]] = {}
    absent: dict[str, float] = {}
    share_read: float = 1.0
    needs_review: list[str] | None = None
    error: str | None = None


@dataclass(frozen=True)
class Proposal:
    """confidence: of its least sure value, or that there is none; None if nothing says."""

    field: Field
    entries: Sequence[Entry] = ()
    confidence: float | None = None

    @property
    def rank(self) -> float:
        """An ambiguous value needs a person, however sure the model is of the quote."""
        is_open = any(entry.method == "ambiguous" for entry in self.entries)
        return 0.0 if is_open else self.confidence or 0.0

    def shown(self, text: str) -> list[dict[str, Any]]:
        """The entries, less any offsets that do not hold in `text`."""
        entries = [entry.model_dump() for entry in self.entries]
        return [e if quotes_in([e], text) else e | {"start": None, "end": None} for e in entries]


@dataclass
class ReviewItem:
    """A document to review. key: the hash of its file or its text. read: gives the text."""

    key: str
    id: str | int | None
    read: Callable[[], str]
    proposals: dict[str, Proposal] = field(default_factory=dict)
    error: str | None = None


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def proposals_in(row: Extracted) -> dict[str, Proposal]:
    proposals = {}
    for name, value in row.fields.items():
        values = [value] if isinstance(value, str) and value else list(value or ())
        entries, absent = row.evidence.get(name, []), row.absent.get(name)
        confidence = min((entry.confidence for entry in entries), default=absent)
        if values != [entry.value for entry in entries if entry.value is not None]:
            # Someone has edited the row, so its evidence is about another value.
            entries, confidence = [Entry(value=one) for one in values], None
        proposals[name] = Proposal(Field(name, many=isinstance(value, list)), entries, confidence)
    return proposals


def read_results(path: Path, text_column: str | None = None) -> list[ReviewItem]:
    """A item for each row. The files that rows name are read only when they are shown."""
    if path.suffix.lower() not in JSON_LINES:
        raise DataError(
            f"{path}: --review reads JSON Lines. Write them with `genie extract --out FILE.jsonl`."
        )
    items = [_item(record, text_column, path.parent) for record in read_jsonl(path)]
    if not any(item.proposals for item in items):
        reason = next((f" ({item.error})" for item in items if item.error), "")
        raise DataError(f"{path}: nothing to review{reason}. Give a file from `genie extract`.")
    return items


def _item(record: Record, text_column: str | None, folder: Path) -> ReviewItem:
    try:
        parts = Parts(record, text_column)
        row = checked(Extracted, record.values)
        if row.error:
            return ReviewItem(text_key(record.origin), row.id, str, error=row.error)
        key = text_key(str(parts.sha256) if parts.names_file else parts.document(folder))
        proposals = proposals_in(row)
    except ValueError as error:
        return ReviewItem(text_key(record.origin), None, str, error=f"{record.origin}: {error}")
    return ReviewItem(key, row.id, cache(lambda: parts.document(folder)), proposals)


def forms_shown(items: Iterable[ReviewItem]) -> dict[str, str]:
    """The type that each field's values mostly have, since rows do not record what was asked."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for proposal in (proposal for item in items for proposal in item.proposals.values()):
        for entry in proposal.entries:
            if entry.method == "normalised" and entry.value:
                votes[proposal.field.name].update(kinds_of(entry.value)[-1:])
            elif entry.method == "copied":
                votes[proposal.field.name]["text"] += 1
    return {name: kinds.most_common(1)[0][0] for name, kinds in votes.items() if kinds}
