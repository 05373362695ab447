"""The documents under review, each with what was proposed for it and what has been decided."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any

import pydantic
from starlette.exceptions import HTTPException

from genie.data.names import find_name, listed
from genie.errors import DataError
from genie.normalize import KINDS, Conventions, Normaliser
from genie.schema import Field, FieldSpec, name_key
from genie.server.review.labels import Decision, Labelled, Labels, Mark
from genie.server.review.proposals import (
    Extracted,
    Proposal,
    ReviewItem,
    forms_shown,
    proposals_in,
    text_key,
)
from genie.text.words import as_written

View = dict[str, Any]
# The page sends a pasted document again if it has been forgotten.
MAX_PASTED = 20


class Confirmed(pydantic.BaseModel):
    """One value that a person confirms, and where it stands."""

    value: str
    start: int | None = None
    end: int | None = None


class ReviewSession:
    """fields: those that the server's schema or model describes. For one thread at a time."""

    def __init__(
        self,
        labels: Labels,
        items: Iterable[ReviewItem] = (),
        fields: Sequence[Field] = (),
        conventions: Conventions = Conventions(),  # noqa: B008
    ) -> None:
        self.labels, self._conventions = labels, conventions
        self._items: dict[str, ReviewItem] = {}
        for item in items:
            self._items.setdefault(item.key, item).proposals.update(item.proposals)
        self._pasted: deque[str] = deque()
        self._fields = {name_key(field.name): field for field in fields}
        self._forms = forms_shown(self._items.values())

    def overview(self) -> View:
        """Every document, those with the least confident open field first."""
        rows = self.labels.rows()
        keys = dict.fromkeys([*self._items, *rows])
        documents = [_summary(self._item(key), rows.get(key)) for key in keys]
        documents.sort(
            key=lambda one: (bool(one["error"]), one["rank"] is None, one["rank"] or 0.0)
        )
        fields = [asdict(field) for field in self._fields.values()]
        return {"labels": str(self.labels.path), "fields": fields, "documents": documents}

    def show(self, key: str) -> View:
        """A document, and a card for each field, the least confident first."""
        item, row = self._item(key), self.labels.rows().get(key)
        try:
            text = self._text(item)
        except DataError as error:
            item, text = replace(item, proposals={}, error=str(error)), ""
        cards = [
            {
                "field": asdict(proposal.field),
                "options": FieldSpec(proposal.field).options,
                "confidence": proposal.confidence,
                "proposed": proposal.shown(text),
                "decided": _decided(row, name),
            }
            for name, proposal in sorted(self._proposals(item).items(), key=lambda p: p[1].rank)
        ]
        return {"summary": _summary(item, row), "text": text, "cards": cards}

    def add(self, row: Extracted, asked: Sequence[Field], key: str | None) -> View:
        """Take a row from `/extract`. key: the document that it is more fields of, if any."""
        text = row.text
        if not text or not text.strip():
            raise DataError("the document is empty. Paste a text, or drop a file.")
        key = key or text_key(text)
        if key not in self._items:
            self._items[key] = ReviewItem(key, row.id, lambda: text)
            self._pasted.append(key)
            if len(self._pasted) > MAX_PASTED:
                del self._items[self._pasted.popleft()]
        proposals, fields = self._items[key].proposals, {field.name: field for field in asked}
        for name, proposal in proposals_in(row).items():
            field = replace(fields.get(name, proposal.field), many=proposal.field.many)
            proposals.pop(find_name(name, proposals) or name, None)
            proposals[name] = replace(proposal, field=field)
        return self.show(key)

    def decide(self, key: str, name: str, confirmed: Sequence[Confirmed] | None) -> View:
        """Save a field's values. No values: it is absent. None: it is open again."""
        item = self._item(key)
        field, text = self._field(item, name), self._text(item)
        # Its card must stay, even if the saved row was all that knew of it.
        self._items.setdefault(key, item).proposals.setdefault(name, Proposal(field))
        blank = Labelled(id=item.id, text=text, fields={}, review=Mark(key=key))
        self.labels.save(blank, name, None if confirmed is None else _decision(field, confirmed))
        return self.show(key)

    def read(self, key: str, name: str, start: int, end: int) -> View:
        """The value that selected words give, in the form that the field's other values have."""
        item = self._item(key)
        field, text = self._field(item, name), self._text(item)
        if not 0 <= start < end <= len(text):
            raise DataError("the selection is not within the document. Select it again.")
        kind = self._forms.get(name, "auto") if field.type == "auto" else field.type
        normaliser, mention = Normaliser(text, self._conventions), None
        if kind in KINDS:
            mention = normaliser.read(start, end, kind)
        elif kind == "auto":
            _, mention = normaliser.auto(name, start, end) or (None, None)
        if mention is None:
            return {"value": as_written(text[start:end]), "start": start, "end": end}
        place = {"start": mention.start, "end": mention.end, "unit": mention.unit}
        if len(mention.readings) > 1:
            return {"value": None, "readings": mention.readings, **place}
        return {"value": mention.readings[0], **place}

    def _item(self, key: str) -> ReviewItem:
        if key in self._items:
            return self._items[key]
        if (row := self.labels.rows().get(key)) is None:
            raise HTTPException(404, "the server does not have this document. Reload the page.")
        return ReviewItem(key, row.id, lambda: row.text)

    def _text(self, item: ReviewItem) -> str:
        row = self.labels.rows().get(item.key)
        return item.read() if row is None else row.text

    def _proposals(self, item: ReviewItem) -> dict[str, Proposal]:
        """The item's proposals, and an empty one for any other field that has been decided."""
        proposals, row = dict(item.proposals), self.labels.rows().get(item.key)
        for name, value in row.fields.items() if row else ():
            if find_name(name, proposals) is None:
                proposals[name] = Proposal(Field(name, many=isinstance(value, list)))
        return {name: replace(p, field=self._described(p.field)) for name, p in proposals.items()}

    def _described(self, field: Field) -> Field:
        known = self._fields.get(name_key(field.name))
        if known is None or field.type != "auto" or field.choices:
            return field
        return replace(known, name=field.name, many=field.many or known.many)

    def _field(self, item: ReviewItem, name: str) -> Field:
        if proposal := self._proposals(item).get(name):
            return proposal.field
        raise HTTPException(404, f'the document has no field "{name}". Reload the page.')


def _decision(field: Field, confirmed: Sequence[Confirmed]) -> Decision:
    values, spec = [one.value.strip() for one in confirmed], FieldSpec(field)
    if not all(values):
        raise DataError(f'"{field.name}": a value is empty. Fill it in, or mark the field absent.')
    if len(values) > 1 and not field.many:
        raise DataError(f'"{field.name}" takes one value. Keep one.')
    if spec.options:
        values = [spec.option(value) or "" for value in values]
        if not all(values):
            raise DataError(f'"{field.name}" is one of {listed(spec.options)}. Choose among them.')
    places = [None if i.start is None or i.end is None else (i.start, i.end) for i in confirmed]
    return Decision(values if field.many else next(iter(values), None), places)


def _decided(row: Labelled | None, name: str) -> list[View] | None:
    if row is None or (saved := find_name(name, row.fields)) is None:
        return None
    value, places = row.fields[saved], row.review.quotes.get(saved, [])
    values = [value] if isinstance(value, str) else value or []
    spans = [place or (None, None) for place in places]
    if len(spans) != len(values):  # the file was edited by hand
        spans = [(None, None)] * len(values)
    return [{"value": v, "start": s, "end": e} for v, (s, e) in zip(values, spans, strict=True)]


def _summary(item: ReviewItem, row: Labelled | None) -> View:
    """rank: that of the least confident field that is still open."""
    decided = set(map(name_key, row.fields if row else ()))
    ranks = [p.rank for name, p in item.proposals.items() if name_key(name) not in decided]
    return {
        "key": item.key,
        "id": item.id if row is None else row.id,
        "rank": min(ranks, default=None),
        "open": len(ranks),
        "decided": len(decided),
        "error": item.error,
    }
