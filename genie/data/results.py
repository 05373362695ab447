"""The result row: what a job or the API writes for a document, and how it is read back."""

import dataclasses
import datetime
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from genie.data.evidence import (
    Item,
    aligned,
    as_list,
    each,
    evidence_keys,
    located,
    probability,
    read_entries,
    rounded,
    value_of,
)
from genie.data.inputs import Input
from genie.data.names import find_name
from genie.data.readers.cells import side_evidence
from genie.data.readers.json import read_jsonl
from genie.data.readers.labels import MIXED, read_label
from genie.data.readers.lines import RawRow
from genie.data.readers.parts import Parts
from genie.documents import Document
from genie.errors import DataError, SchemaError
from genie.result import Result
from genie.rows import Row, label_text
from genie.schema import Field, as_fields


@dataclass(frozen=True)
class ResultRow(Result):
    """A `Result`, with its document and what was asked. One that failed has no fields.

    text: None for a file, which `path` and `sha256` name instead.
    schema: a `Field` for each of `fields`, in their order.
    locale: the one that was given for reading it.
    origin: where the row came from, for people. It is not stored.

    Read back, `evidence` has an entry for each value, even if the file was edited. A confidence
    that the file does not give is NaN.
    """

    id: str | int | None = None
    text: str | None = None
    path: str | None = None
    sha256: str | None = None
    error: str | None = None
    schema: tuple[Field, ...] = ()
    locale: str | None = None
    origin: str = field(default="", compare=False)

    @classmethod
    def of(
        cls,
        document: Input,
        result: Result | None,
        schema: Iterable[Field] = (),
        folder: Path = Path(),
        locale: str | None = None,
    ) -> Self:
        """folder: where the row is stored, from which a relative path starts."""
        result = result or Result({}, {}, share_read=0.0)
        return cls(
            **{key.name: getattr(result, key.name) for key in dataclasses.fields(Result)},
            id=document.id,
            text=None if document.path or document.error else document.text,
            path=_seen_from(folder, document.path) if document.path else None,
            sha256=document.sha256,
            error=document.error,
            schema=_schema(result.fields, schema),
            locale=locale,
            origin=document.title,
        )

    def heading(self) -> dict[str, Any]:
        """The keys that say which document this is."""
        file = {"path": self.path, "sha256": self.sha256} if self.path else {}
        return {"id": self.id} | file | ({} if self.text is None else {"text": self.text})

    def to_dict(self) -> dict[str, Any]:
        """The row as JSON holds it."""
        if self.error and not self.fields:
            return self.heading() | {"fields": {}, "share_read": 0.0, "error": self.error}
        keys = self.heading() | {
            "fields": self.fields,
            "evidence": {
                name: [each(entry, evidence_keys) for entry in entries]
                for name, entries in self.evidence.items()
            },
            "absent": {name: rounded(confidence) for name, confidence in self.absent.items()},
            # Rounded down, so that 1.0 always means the whole text.
            "share_read": math.floor(round(self.share_read * 10_000, 6)) / 10_000,
        }
        if self.needs_review is not None:
            keys["needs_review"] = self.needs_review
        schema = {one.name: stated for one in self.schema if (stated := _stated(one))}
        optional: dict[str, Any] = {"unread": list(self.unread), "checks": self.checks}
        day = self.reference_date
        optional |= {"schema": schema, "locale": self.locale, "reference_date": day and str(day)}
        return keys | {key: value for key, value in optional.items() if value}

    @classmethod
    def from_dict(cls, keys: Mapping[str, Any], origin: str = "") -> Self:
        """Only "fields" must be well formed. Of the rest, what makes no sense is left out."""

        def typed(key: str, kind: Any, otherwise: Any = None) -> Any:
            return keys.get(key) if isinstance(keys.get(key), kind) else otherwise

        written = typed("fields", Mapping, {} if keys.get("error") else None)
        if written is None:
            raise DataError('"fields" must map each name to its value, as in {"total": "9.00"}.')
        stored, absent = (
            {find_name(str(name), written) or name: v for name, v in typed(k, Mapping, {}).items()}
            for k in ("evidence", "absent")
        )
        fields, evidence = {}, {}
        for name, value in written.items():
            evidence[name] = aligned(_items(value), read_entries(stored.get(name)))
            values = list(map(value_of, evidence[name]))
            is_list = isinstance(value, list) or len(values) > 1
            fields[name] = values if is_list else next(iter(values), None)
        asked: tuple[Field, ...] = ()
        with suppress(SchemaError):
            asked = as_fields(typed("schema", Mapping, {}))
        day = None
        with suppress(ValueError):
            day = datetime.date.fromisoformat(typed("reference_date", str, ""))
        share, doubted = probability(keys.get("share_read")), typed("needs_review", list)
        return cls(
            fields,
            evidence,
            1.0 if math.isnan(share) else share,
            {n: probability(p) for n, p in absent.items() if evidence.get(n) == []},
            doubted and list(map(str, doubted)),
            tuple(map(str, typed("unread", list, ()))),
            {k: v for k, v in typed("checks", Mapping, {}).items() if isinstance(v, bool | None)},
            day,
            id=typed("id", str | int),
            text=typed("text", str),
            path=typed("path", str),
            sha256=typed("sha256", str),
            error=str(keys["error"]) if keys.get("error") else None,
            schema=_schema(fields, asked),
            locale=typed("locale", str),
            origin=origin or typed("origin", str, ""),
        )

    @classmethod
    def from_row(cls, row: Row) -> Self:
        """A row of `read_predictions`, from any format, with the confidences that it gives."""
        fields: dict[str, Any] = {}
        stored = (row.extra.get(key) for key in ("evidence", "absent"))
        evidence, absent = (dict(own) if isinstance(own, Mapping) else {} for own in stored)
        for name, labels in {**row.fields, **row.records}.items():
            items = _items(list(labels))
            fields[name] = items if name in row.lists else next(iter(items), None)
            if sides := side_evidence(name, fields[name], row.extra):
                evidence[name], absent[name] = sides
        keys = {"fields": fields, "evidence": evidence, "absent": absent, "error": row.error}
        return cls.from_dict({**row.extra, **keys, "id": row.id, "text": row.text}, row.origin)

    def document(self, folder: Path) -> Document:
        """Its text, or the file that it names, unchanged. folder: where the row is stored."""
        return Parts(RawRow(self.origin, self.heading()), None).read(folder)

    def located(self, document: Document) -> Self:
        """The same values, each quote with a place that holds in `document`, or with none."""
        evidence = {
            name: [each(entry, lambda one: located(one, document)) for entry in entries]
            for name, entries in self.evidence.items()
        }
        return replace(self, evidence=evidence)

    def confidence(self, name: str) -> float:
        """That of the field's least sure value, or that it is absent. NaN if any is not known."""
        known = [cell.confidence for *_, cell in self.cells(name)]
        if any(map(math.isnan, known)):
            return math.nan
        return min(known, default=self.absent.get(name, math.nan))


def read_results(path: Path, text_column: str | None = None) -> Iterator[ResultRow]:
    """The rows of a JSON Lines file. A bad one has an `error`. No file that they name is read."""
    for raw in read_jsonl(path):
        try:
            parts = Parts(raw, text_column)
            heading = {"id": parts.id, "text": parts.text, "path": parts.path}
            yield ResultRow.from_dict({**raw.values, **heading}, raw.origin)
        except (DataError, SchemaError) as error:
            yield ResultRow({}, {}, error=f"{raw.origin}: {error}", origin=raw.origin)


def _seen_from(folder: Path, path: Path) -> str:
    if path.is_absolute():
        return path.as_posix()
    try:
        return Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:  # on Windows, no relative path leads to another drive
        return path.absolute().as_posix()


def _items(value: Any) -> list[Item]:
    """A field's stored values as text. Each record gets the keys of all."""

    def text(cell: object) -> str | None:
        label = read_label(cell)
        return None if label is None else cell if isinstance(cell, str) else label_text(label)

    items = [item for item in as_list(value) if item != ""]
    records = [item for item in items if isinstance(item, Mapping)]
    if not records:
        return list(map(text, items))
    if len(records) < len(items):
        raise DataError(MIXED)
    keys = dict.fromkeys(key for record in records for key in record)
    return [{key: text(record.get(key)) for key in keys} for record in records]


def _schema(fields: Mapping[str, Any], asked: Iterable[Field]) -> tuple[Field, ...]:
    """What was asked, in the shape that the values have: a model may have learnt a list."""
    known = {one.name: one for one in asked}
    schema = []
    for name, value in fields.items():
        one = known.get(name) or Field(name)
        records = [item for item in as_list(value) if isinstance(item, dict)]
        columns = {column.name: column for column in one.fields or ()}
        keys = dict.fromkeys(key for record in records for key in record)
        if any(as_list(value)) and keys.keys() != columns.keys():
            own = [columns.get(key) or Field(key) for key in keys]
            one = Field(name, description=one.description, fields=own or None)
        is_list = isinstance(value, list)
        schema.append(one if one.many == is_list else replace(one, many=is_list))
    return tuple(schema)


def _stated(one: Field) -> Any:
    """A field as a schema file gives it: nothing, its type, or the keys that are not defaults."""
    keys = {
        key.name: list(value) if isinstance(value, tuple) else value
        for key in dataclasses.fields(Field)[1:]
        if (value := getattr(one, key.name)) != key.default
    }
    if one.fields:
        keys["fields"] = {column.name: _stated(column) for column in one.fields}
    return keys.get("type") if keys.keys() <= {"type"} else keys
