"""One document as the page shows it: a card for each field, and what a decision does to its row."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

from starlette.exceptions import HTTPException

from genie.checks import Check
from genie.data import as_list
from genie.data.names import find_name
from genie.errors import DataError
from genie.pipeline.predictions import Predictions
from genie.schema import Field, FieldSpec
from genie.server.review.items import ReviewItem
from genie.server.review.labels import Labelled, Place
from genie.server.review.values import Cell, Forms, Reader
from genie.server.service import checks_within

View = dict[str, Any]


class Cards:
    """labelled: the document's row of decisions, if it has one."""

    def __init__(
        self, item: ReviewItem, labelled: Labelled | None, reader: Reader, forms: Forms
    ) -> None:
        self.item, self.labelled, self.reader = item, labelled, reader
        self.specs = {field.name: forms.spec(field) for field in fields_of(item, labelled)}

    def view(self, checks: Sequence[str]) -> list[View]:
        """The least confident first."""
        row, specs = self.item.row, self.specs
        parsed, found = self.checked(checks)
        failed = {
            one.text: {term.field for term in one.terms.values()}
            for one in parsed
            if found.checks[one.text] is False
        }
        doubted = [one for one in found.items if one.doubted]

        def card(name: str) -> View:
            sure = row.confidence(name) if name in row.fields else math.nan
            cells = self.decided(name)
            return {
                "field": asdict(specs[name].field),
                "options": [one.options for one in columns_of(specs[name])],
                "confidence": None if math.isnan(sure) else sure,
                "proposed": [cell.model_dump() for cell in self._proposed[name]],
                "decided": None if cells is None else [cell.model_dump() for cell in cells],
                "failed": [text for text, names in failed.items() if name in names],
                "doubted": [(one.place, one.column) for one in doubted if one.name == name],
            }

        ranks = {name: self.item.rank(name) if name in row.fields else 0.0 for name in specs}
        return [card(name) for name in sorted(specs, key=ranks.__getitem__)]

    def checked(self, checks: Sequence[str]) -> tuple[list[Check], Predictions]:
        """The checks that apply, held to what is decided, or else to what is proposed."""
        parsed = checks_within(checks, [spec.field for spec in self.specs.values()])
        shown = [
            (spec, self._proposed[name] if (cells := self.decided(name)) is None else cells)
            for name, spec in self.specs.items()
        ]
        return parsed, self.reader.checked(parsed, shown)

    def spec(self, name: str) -> FieldSpec:
        if name not in self.specs:
            raise HTTPException(404, f'the document has no field "{name}". Reload the page.')
        return self.specs[name]

    def decided(self, name: str) -> list[Cell] | None:
        row = self.labelled
        if row is None or (saved := find_name(name, row.fields)) is None:
            return None
        values = _flat(self.specs[name], as_list(row.fields[saved]))
        places = self._places(row, saved)
        if len(places) != len(values):  # the file was edited by hand
            places = [None] * len(values)
        return list(map(self.reader.at, values, places))

    def record(self, row: Labelled, name: str, saved: str, cells: Sequence[Cell] | None) -> None:
        """Put a decision in the row, under the name `saved`. With no cells, take it out."""
        # A file is read anew by each release, and training must see the text that extraction will.
        row.review.quotes = {own: self._places(row, own) for own in row.review.quotes}
        row.text = self.reader.document.text
        if cells is None:
            row.fields.pop(saved, None)
            row.review.quotes.pop(saved, None)
            return
        spec = self.spec(name)
        rows = rows_of(spec, cells)
        if spec.columns:
            rows = [own for own in rows if not all(map(_is_empty, own))]
        if len(rows) > 1 and not spec.field.many:
            raise DataError(f'"{name}" takes one value. Keep one.')
        values: list[Any] = [self._value(spec, own) for own in rows]
        row.fields[saved] = values if spec.field.many else next(iter(values), None)
        row.review.quotes[saved] = [cell.span for own in rows for cell in own]

    @cached_property
    def _proposed(self) -> dict[str, list[Cell]]:
        evidence = self.item.row.located(self.reader.document).evidence
        return {
            name: list(map(Cell.of, _flat(spec, evidence.get(name, []))))
            for name, spec in self.specs.items()
        }

    def _value(self, spec: FieldSpec, cells: Sequence[Cell]) -> object:
        if not spec.columns:
            return self.reader.label(spec, cells[0])
        return {
            column.field.name: None if _is_empty(cell) else self.reader.label(column, cell)
            for column, cell in zip(spec.columns, cells, strict=True)
        }

    def _places(self, row: Labelled, saved: str) -> list[Place]:
        """The places of a field's values, in the text as it is read now."""
        places, document = row.review.quotes.get(saved, []), self.reader.document
        if row.text == document.text:
            return places
        return [at and document.find(row.text[slice(*at)], near=at[0]) for at in places]


def fields_of(item: ReviewItem, labelled: Labelled | None) -> list[Field]:
    """Those that were proposed, and any other that has been decided."""
    fields = list(item.row.schema)
    for name, value in labelled.fields.items() if labelled else ():
        if find_name(name, item.row.fields) is None:
            keys = {key: None for one in as_list(value) if isinstance(one, dict) for key in one}
            columns = list(map(Field, keys)) or None
            fields.append(Field(name, many=isinstance(value, list), fields=columns))
    return fields


def columns_of(spec: FieldSpec) -> Sequence[FieldSpec]:
    return spec.columns or [spec]


def rows_of(spec: FieldSpec, cells: Sequence[Cell]) -> list[Sequence[Cell]]:
    width = len(columns_of(spec))
    if len(cells) % width:
        raise DataError(f'"{spec.field.name}" has other columns now. Reload the page.')
    return [cells[at : at + width] for at in range(0, len(cells), width)]


def _flat(spec: FieldSpec, entries: Sequence[Any]) -> list[Any]:
    """Values as they are, and records cell by cell. What has another shape is left out."""
    entries = [one for one in entries if isinstance(one, dict) == bool(spec.columns)]
    if not spec.columns:
        return entries
    return [one.get(find_name(c.field.name, one)) for one in entries for c in spec.columns]


def _is_empty(cell: Cell) -> bool:
    return not (cell.value or "").strip() and not cell.readings
