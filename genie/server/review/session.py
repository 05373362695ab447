"""The documents under review, each with what was proposed for it and what has been decided."""

import base64
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from starlette.exceptions import HTTPException

from genie.data import Input, ResultRow
from genie.documents import Document, draw_page
from genie.errors import DataError
from genie.normalize import Conventions
from genie.schema import Field, FieldSpec, name_key
from genie.server.bodies import Options
from genie.server.review.cards import Cards, View, columns_of, fields_of
from genie.server.review.items import ReviewItem, Store, key_of, text_key
from genie.server.review.labels import Labelled, Labels, Mark
from genie.server.review.values import Cell, Forms, Reader

OPEN_DOCUMENTS = 8


class ReviewSession:
    """items: those of a file of results. written: when it was, since the newer proposal is shown.
    checks: the server's own. Those that the items were extracted with are added.
    """

    def __init__(
        self,
        labels: Labels,
        forms: Forms,
        items: Iterable[ReviewItem] = (),
        written: float = 0.0,
        conventions: Conventions = Conventions(),  # noqa: B008
        checks: Sequence[str] = (),
    ) -> None:
        self.labels, self.forms, self.store = labels, forms, Store(labels.path)
        self._conventions, self.checks = conventions, list(checks)
        self._items: dict[str, ReviewItem] = {}
        self._adding = threading.Lock()
        self._read = lru_cache(OPEN_DOCUMENTS)(self._reader)
        for item in (*self.store.items(until=written), *items, *self.store.items(since=written)):
            self._items[item.key] = self._with(item)

    def overview(self) -> View:
        """Every document, those with the least confident open field first."""
        rows = self.labels.rows()
        keys = dict.fromkeys([*self._items, *rows])
        documents = [_summary(self._item(key), rows.get(key)) for key in keys]
        documents.sort(
            key=lambda one: (bool(one["error"]), one["rank"] is None, one["rank"] or 0.0)
        )
        fields = [field.name for field in self.forms.fields]
        return {"labels": str(self.labels.path), "fields": fields, "documents": documents}

    def show(self, key: str) -> View:
        item = self._item(key)
        try:
            document = self._read(key).document
        except DataError as error:
            failed = replace(item, row=ResultRow({}, {}, id=item.row.id, error=str(error)))
            return {"summary": _summary(failed, None), "text": "", "pages": 0, "cards": []}
        return {
            "summary": _summary(item, self.labels.row(key, document.text)),
            "text": document.text,
            "pages": len(document.pages) if any(word.box for word in document.words) else 0,
            "unread": document.unread or item.row.unread,
            "cards": self._cards(key).view(self.checks),
        }

    def page(self, key: str, number: int) -> View:
        """A page's picture, and the offsets and the box of each of its words."""
        item, document = self._item(key), self._read(key).document
        if not item.row.path or not 0 < number <= len(document.pages):
            raise HTTPException(404, "the document has no such page. Reload the page.")
        picture = base64.b64encode(draw_page(item.file(), number)).decode()
        words = document.words_in(*document.pages[number - 1])
        return {
            "image": f"data:image/jpeg;base64,{picture}",
            "words": [(word.start, word.end, *word.box[1:]) for word in words if word.box],
        }

    def again(self, key: str, options: Options) -> tuple[list[Input], Options]:
        """A document to extract from once more, and the options under which it was read."""
        reader = self._read(key)
        day = reader.conventions.today
        own = {"locale": reader.conventions.locale, "reference_date": day and day.isoformat()}
        document = Input.of("the page", reader.document, self._item(key).row.id)
        return [document], options.model_copy(update=own)

    def add(self, row: ResultRow, file: bytes | None = None, key: str | None = None) -> str:
        """Keep new proposals. file: the one that was dropped. key: the document's, if known."""
        if not row.text or not row.text.strip():
            raise DataError("the document is empty. Paste a text, or drop a file.")
        text = row.text
        with self._adding:
            row = row if file is None else self.store.keep_file(row, file)
            key = key or self._key_for(key_of(row), text)
            item = self._with(ReviewItem(key, row, self.store.folder))
            self.store.keep(item)
            self._items[key] = item
            self._read.cache_clear()
        return key

    def read(self, key: str, name: str, column: int) -> tuple[Reader, FieldSpec]:
        """What reads a value for a field, or for one of its columns."""
        cards = self._cards(key)
        columns = columns_of(cards.spec(name))
        return cards.reader, columns[column % len(columns)]

    def decide(
        self, key: str, name: str, cells: Sequence[Cell] | None, was: list[str | None] | None
    ) -> View:
        """Save a field's values. No cells: it is absent. None: it is open again.

        was: the confirmed values that the person saw, which must still be those in the file.
        """
        item, reader = self._item(key), self._read(key)
        blank = Labelled(id=item.row.id, text=reader.document.text, fields={}, review=Mark(key=key))
        with self.labels.editing(blank) as row:
            cards = Cards(item, row, reader, self.forms)
            field, saved = cards.spec(name).field, cards.decided(name)
            if was != (None if saved is None else [cell.value for cell in saved]):
                raise HTTPException(
                    409,
                    f'"{name}" was changed in another tab or in the file.',
                )
            cards.record(row, name, self.labels.spelling(name, row), cells)
        if name not in item.row.fields:  # its card must stay, though only the labels knew of it
            empty = replace(item.row, fields={name: None}, evidence={name: []}, schema=(field,))
            self._items[key] = item.updated(replace(item, row=empty))
        return self.show(key)

    def all_cards(self) -> Iterator[Cards]:
        """Every document's, from the texts at hand. No file is read, which could take hours."""
        rows = self.labels.rows()
        for key in dict.fromkeys([*self._items, *rows]):
            item, labelled = self._item(key), rows.get(key)
            document = Document.plain(labelled.text if labelled else item.row.text or "")
            yield Cards(item, labelled, Reader(document, self._conventions), self.forms)

    def open_fields(self) -> dict[str, list[Field]]:
        """For each document that has any, the fields that are not decided."""
        rows = self.labels.rows()
        found = {key: _open(item, rows.get(key)) for key, item in list(self._items.items())}
        return {key: fields for key, fields in found.items() if fields}

    def labelled_fields(self) -> list[Field]:
        """Those that some document has a value of, each with the type that its labels have."""
        fields: dict[str, Field] = {}
        for key, row in self.labels.rows().items():
            valued = {name_key(name) for name, value in row.fields.items() if value}
            for field in fields_of(self._item(key), row):
                if name_key(field.name) in valued - fields.keys():
                    fields[name_key(field.name)] = self.forms.spec(field).field
        return list(fields.values())

    def _key_for(self, own: str, text: str) -> str:
        """A document that is here already, as another file or as a text, keeps its key."""
        labelled = self.labels.row(own, text)
        known = (key for key in (own, text_key(text)) if key in self._items)
        return next(known, labelled.review.key if labelled else own)

    def _with(self, item: ReviewItem) -> ReviewItem:
        self.forms.note(item.row)
        self.checks += [check for check in item.row.checks if check not in self.checks]
        return self._items[item.key].updated(item) if item.key in self._items else item

    def _item(self, key: str) -> ReviewItem:
        if key in self._items:
            return self._items[key]
        if (row := self.labels.rows().get(key)) is None:
            raise HTTPException(404, "the server does not have this document. Reload the page.")
        return ReviewItem(key, ResultRow({}, {}, id=row.id, text=row.text))

    def _reader(self, key: str) -> Reader:
        """Once a document has a label, its text outlives its file."""
        item, labelled = self._item(key), self.labels.rows().get(key)
        try:
            if item.row.error:
                raise DataError(item.row.error)
            document = item.row.document(item.folder)
        except DataError:
            if labelled is None:
                raise
            document = Document.plain(labelled.text)
        given, row = self._conventions, item.row
        day = given.reference_date or row.reference_date
        return Reader(document, Conventions(given.locale or row.locale, day))

    def _cards(self, key: str) -> Cards:
        reader = self._read(key)
        labelled = self.labels.row(key, reader.document.text)
        return Cards(self._item(key), labelled, reader, self.forms)


def _open(item: ReviewItem, labelled: Labelled | None) -> list[Field]:
    decided = set(map(name_key, labelled.fields if labelled else ()))
    return [field for field in item.row.schema if name_key(field.name) not in decided]


def _summary(item: ReviewItem, labelled: Labelled | None) -> View:
    """rank: that of the least confident field that is still open."""
    row, ranks = item.row, [item.rank(field.name) for field in _open(item, labelled)]
    is_named = row.id not in (None, item.key[:12])
    words = " ".join((row.text or "")[:200].split())
    first_words = words[:60] + "…" * (len(words) > 60)
    return {
        "key": item.key,
        "title": str(row.id) if is_named else first_words or row.origin,
        "is_named": is_named,
        "rank": min(ranks, default=None),
        "open": len(ranks),
        "decided": len(labelled.fields) if labelled else 0,
        "error": row.error,
    }
