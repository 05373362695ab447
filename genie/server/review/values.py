"""What a person selects or types becomes a value as a model's quote does, or is refused."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import pydantic
import regex

from genie.checks import Check
from genie.confidence.calibration import Features
from genie.data import ResultRow
from genie.data.names import listed
from genie.documents import Document
from genie.errors import DataError
from genie.models.protocol import Answer
from genie.normalize import KINDS, Conventions, Normaliser, kinds_of
from genie.normalize.labels import label_kinds
from genie.pipeline.check import check
from genie.pipeline.normalise import Values
from genie.pipeline.predictions import Prediction, Predictions
from genie.pipeline.request import Request, Task
from genie.result import Box, Evidence, Method, Status
from genie.schema import Field, FieldSpec, label, name_key
from genie.text.words import Span

# Not between two letters of a script that has spaces, and not within a figure such as 1,250.00.
_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}]"
_BORDER = rf"(?!(?<={_LETTER}){_LETTER}|(?<=\d)[.,']?\d|(?<=\d[.,'])\d)"
_SEARCHED_CHARACTERS = 50_000


class Cell(pydantic.BaseModel):
    """One value on a card. A card of records has a cell for each column of each row, in order.

    value: None in an empty cell, and for an ambiguous number, which has `readings`.
    """

    value: str | None = None
    text: str | None = None
    start: int | None = None
    end: int | None = None
    method: Method = "copied"
    unit: str | None = None
    readings: tuple[str, ...] = ()
    page: int | None = None
    boxes: tuple[Box, ...] = ()

    @classmethod
    def of(cls, evidence: Evidence | None) -> "Cell":
        return cls.model_validate(evidence or {}, from_attributes=True)

    def evidence(self, status: Status | None = None) -> Evidence | None:
        if not self.value and not self.readings:
            return None
        is_normal = not self.readings and kinds_of(self.value or "")
        method = "normalised" if is_normal else self.method
        place = self.text, self.start, self.end
        return Evidence(self.value, *place, 1.0, method, self.unit, page=self.page, status=status)

    @property
    def span(self) -> Span | None:
        return None if self.start is None or self.end is None else (self.start, self.end)


class Forms:
    """The form of each field's values. learnt: the model's. described: the server's schema."""

    def __init__(self, described: Sequence[Field] = (), learnt: Sequence[FieldSpec] = ()) -> None:
        self.learnt = learnt
        self._described = {name_key(field.name): field for field in described}
        self._seen: dict[str, Field] = {}
        self._votes: dict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)

    @property
    def fields(self) -> list[Field]:
        learnt = {name_key(spec.field.name): spec.field for spec in self.learnt}
        return list((self._seen | learnt | self._described).values())

    def note(self, row: ResultRow) -> None:
        """A field that was given no type has the one that its proposals mostly have."""
        for field in row.schema:
            self._seen[name_key(field.name)] = field
            for _, column, cell in row.cells(field.name):
                votes, value = self._votes[name_key(field.name), column], cell.value or ""
                if cell.method in ("normalised", "ambiguous"):
                    votes.update(kinds_of(next(iter(cell.readings), value))[-1:])
                elif any(map(str.isdigit, value)) or not _named_kind(column or field.name):
                    votes["auto" if cell.method != "copied" else "text"] += 1

    def spec(self, asked: Field) -> FieldSpec:
        """The field as it was asked; where that says nothing, as the schema or the model has it."""
        key, field = name_key(asked.name), asked
        if asked.type == "auto" and not asked.choices and not asked.fields:
            field = self._described.get(key, asked)
        spec = next((one for one in self.learnt if name_key(one.field.name) == key), None)
        if not spec or not _agree(field, spec.field):
            spec = FieldSpec(field)
        columns = tuple(self._typed(one, key, one.field.name) for one in spec.columns)
        own = replace(
            spec.field,
            name=asked.name,
            many=asked.many or spec.field.many,
            fields=[one.field for one in columns] or None,
        )
        return self._typed(replace(spec, field=own, columns=columns), key, None)

    def _typed(self, spec: FieldSpec, key: str, column: str | None) -> FieldSpec:
        if spec.field.type != "auto" or spec.options or spec.columns:
            return spec
        votes = self._votes.get((key, column))
        kind = votes.most_common(1)[0][0] if votes else _named_kind(spec.field.name) or "auto"
        # The normal forms of numbers and amounts look alike, but "20%" is no amount.
        if kind == "amount" and "amount" not in label_kinds(spec.field.name):
            kind = "number"
        return replace(spec, field=replace(spec.field, type=kind))


def _named_kind(name: str) -> str | None:
    """The last word decides: a "payment date" is a date, and a "payment method" no amount."""
    kinds = label_kinds(label(name).split()[-1] if name.split() else name)
    return kinds[0] if kinds in (("date",), ("amount",)) and label_kinds(name) else None


def _agree(asked: Field, learnt: Field) -> bool:
    """A row's schema repeats what the model learnt, which does not give the field a new type."""
    columns = {column.name: column for column in learnt.fields or ()}
    return (
        asked.type in ("auto", learnt.type)
        and asked.choices in (None, learnt.choices)
        and all(c.name in columns and _agree(c, columns[c.name]) for c in asked.fields or ())
        and len(asked.fields or columns) == len(columns)
    )


class Reader:
    """Reads values in one document. Each `spec` is that of a plain field, or of one column."""

    def __init__(self, document: Document, conventions: Conventions) -> None:
        self.document, self._request = document, Request(document, Task({}, conventions))
        self.conventions = self._request.conventions
        self._normaliser = Normaliser(document.text, self.conventions)
        self._values = Values(document, self._normaliser)

    def at(self, value: str | None, span: Span | None) -> Cell:
        if span is None:
            return Cell(value=value)
        page, boxes = self.document.page_at(span[0]), self.document.boxes(*span)
        quote = self.document.text[slice(*span)]
        return Cell(value=value, text=quote, start=span[0], end=span[1], page=page, boxes=boxes)

    def selected(self, spec: FieldSpec, spans: Sequence[Span]) -> list[Cell]:
        """spans: several where the words that stand together on a page are apart in its text."""
        text = self.document.text
        if not spans or not all(0 <= start < end <= len(text) for start, end in spans):
            raise DataError("the selection is not within the document. Select it again.")
        words = " ".join(text[start:end] for start, end in spans)
        if len(spans) == 1 and not spec.options:
            found = self._read(spec, spans[0])
        else:
            found = [self._placed(cell, spans[0]) for cell in self._alone(spec, words)]
        if not found:
            raise _refused(spec, words)
        return found

    def found(self, spec: FieldSpec, words: str, after: int) -> list[Cell]:
        """The value at the next place where these words stand."""
        places = self._places(words)
        if not places:
            raise DataError("the document does not have these words. Type whole words or figures.")
        return self.selected(spec, [next((one for one in places if one[0] >= after), places[0])])

    def typed(self, spec: FieldSpec, words: str) -> Cell:
        """Text stays as it is typed. Another type is read as the document's own words would be."""
        places, kind = self._places(words), spec.field.type
        if kind == "text" and not spec.options:
            return self.at(words, next(iter(places), None))
        for start, end in () if spec.options else places[:1]:
            for cell in self._read(spec, (start, end)):
                if cell.span and start <= cell.span[0] and cell.span[1] <= end:
                    is_text = kind == "auto" and cell.method == "copied"
                    return self.at(words, cell.span) if is_text else cell
        alone = [Cell(value=words)] if kind in kinds_of(words) else self._alone(spec, words)
        if len(alone) != 1 or (kind in KINDS and alone[0].text and alone[0].method == "copied"):
            raise _refused(spec, words)
        return self._placed(alone[0], self._mentioned(kind, alone[0].value))

    def label(self, spec: FieldSpec, cell: Cell) -> str:
        """The cell's value, if it has the form that the field's labels must have."""
        name, kind, value = spec.field.name, spec.field.type, (cell.value or "").strip()
        if cell.readings:
            raise DataError(f'"{name}" could be {" or ".join(cell.readings)}. Pick a reading.')
        if not value:
            raise DataError(f'"{name}": a value is empty. Fill it in, or mark the field absent.')
        if spec.options:
            return self._option(spec, value)
        if kind not in KINDS or kind in kinds_of(value):
            return value
        # A year alone, or words of the document that have no normal form, such as a range.
        again = self._read(spec, cell.span) if cell.span else []
        again += [one for one in self._alone(spec, value) if one.method == "normalised"]
        if not any(one.value == value and not one.readings for one in again):
            raise _refused(spec, value)
        return value

    def _option(self, spec: FieldSpec, words: str) -> str:
        if (option := spec.option(words)) is None:
            raise _refused(spec, words)
        return option

    def checked(
        self, checks: Sequence[Check], cards: Iterable[tuple[FieldSpec, Sequence[Cell]]]
    ) -> Predictions:
        """The checks' verdicts on these values, and which of them are in doubt."""
        items = []
        for spec, cells in cards:
            name = spec.field.name
            columns: Sequence[str | None] = [one.field.name for one in spec.columns] or (None,)
            for index, cell in enumerate(cells):
                place, at = divmod(index, len(columns))
                if evidence := cell.evidence():
                    features = Features(name, False, 1.0)
                    items.append(Prediction(name, evidence, features, place, columns[at]))
        request = self._request._replace(task=replace(self._request.task, checks=checks))
        return check(Predictions(request, items, 1.0), self._normaliser)

    def _read(self, spec: FieldSpec, span: Span) -> list[Cell]:
        return [Cell.of(one) for one, _ in self._values.make(spec, [Answer(span, None, 1.0)])]

    def _alone(self, spec: FieldSpec, words: str) -> list[Cell]:
        """Words that are not the document's."""
        if spec.options:
            return [Cell(value=self._option(spec, words))]
        return Reader(Document(words), self.conventions)._read(spec, (0, len(words)))

    def _placed(self, cell: Cell, span: Span | None) -> Cell:
        return self.at(cell.value, span).model_copy(update={"readings": cell.readings})

    def _mentioned(self, kind: str, value: str | None) -> Span | None:
        """Where the document gives a value in other words."""
        if kind not in KINDS or len(self.document.text) > _SEARCHED_CHARACTERS:
            return None
        found = (one for one in self._normaliser.mentions(kind) if value in one.readings)
        return next(((one.start, one.end) for one in found), None)

    def _places(self, words: str) -> list[Span]:
        """Where these words stand whole, whatever their case and spacing."""
        pattern = r"\s+".join(map(regex.escape, words.split()))
        found = regex.finditer(_BORDER + pattern + _BORDER, self.document.text, regex.IGNORECASE)
        return [match.span() for match in found] if pattern else []


def _refused(spec: FieldSpec, words: str) -> DataError:
    name, kind = spec.field.name, spec.kind
    if spec.options:
        return DataError(f'"{name}" is one of {listed(spec.options)}. Choose among them.')
    return DataError(
        f'"{name}" takes one {kind}, and "{words[:80]}" cannot be read as one. Type or select the '
        f"{kind}, or leave it absent. To take any words, extract it again with the type text."
    )
