"""The one row shape that serves for training, gold and output."""

import datetime
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genie.documents import Document

# A label stored as a number, a date or a time stays one, and is aligned and scored by value.
Label = str | Decimal | datetime.date | datetime.time
# The cells of one record. None is an empty cell, and a missing name is one that is not labelled.
RecordLabel = Mapping[str, Label | None]


@dataclass(frozen=True)
class Row:
    """A text and its labels.

    fields: each labelled field's values. No values means "not in this text"; a missing name
        means "not labelled".
    lists: the fields whose labels were given as lists.
    origin: where the row came from, for messages: "invoices.csv, row 14".
    extra: the row's other keys, such as a supplier to group by.
    error: why extraction failed on this row, in a file of predictions.
    records: as `fields`, for the fields whose values are records. No name is in both.
    source: the file's `Document`, where the text was read from one.
    implied: the fields that count as absent only because a long table has no row for them.
    untyped: its labels were cells of a CSV or TSV file, which a spreadsheet may have rewritten.
    """

    text: str
    fields: Mapping[str, tuple[Label, ...]]
    id: str | None = None
    lists: frozenset[str] = frozenset()
    origin: str = ""
    extra: Mapping[str, object] = field(default_factory=dict)
    error: str | None = None
    records: Mapping[str, tuple[RecordLabel, ...]] = field(default_factory=dict)
    source: "Document | None" = field(default=None, compare=False, repr=False)
    implied: frozenset[str] = frozenset()
    untyped: bool = False


def label_text(label: Label) -> str:
    """A label in the form that Genie would write it."""
    if isinstance(label, Decimal):
        return format(label, "f")
    if isinstance(label, datetime.time):
        return label.isoformat("seconds" if label.second else "minutes")
    if isinstance(label, datetime.date):
        return label.isoformat()
    return label


def fingerprint(text: str) -> str:
    """A short hash by which a model recognises a text that it was trained on."""
    words = " ".join(text.split())
    return hashlib.sha256(words.encode(errors="surrogatepass")).hexdigest()[:16]
