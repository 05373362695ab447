"""The OpenAPI description of `POST /extract`, whose body is JSON or a form."""

from collections.abc import Sequence
from typing import Any

import pydantic
from fastapi import FastAPI
from pydantic import Field as Key
from pydantic.json_schema import models_json_schema

from genie.result import Method, Status
from genie.schema import Field, FieldSpec, label
from genie.server.access import Token
from genie.server.admission import Limits
from genie.server.bodies import Batch, Id, One, Options
from genie.server.service import Service

_REFERENCE = "#/components/schemas/{model}"
_ANY_MODEL: dict[str, dict[str, Any]] = {
    "One text": {"text": "Pay 1.234,50 EUR by 3 March 2026.", "fields": ["due date", "amount"]},
    "A batch": {
        "texts": ["Pay 9.50 USD to Alder BV.", {"id": "r2", "text": "Nothing is due."}],
        "fields": ["payee", {"name": "total", "type": "amount"}],
    },
    "Records and checks": {
        "text": "Item\tAmount\nOak shelf\t36.00\nBrass hook\t4.50\nTotal\t40.50",
        "fields": [{"name": "items", "many": True, "fields": ["description", "amount"]}, "total"],
        "checks": ["sum(items.amount) = total"],
    },
}
_SAMPLES = {"date": "3 March 2026", "time": "14:30", "number": "2", "duration": "30 days"}


class Box(pydantic.BaseModel, extra="forbid"):
    """Where a line of a quote is printed, in shares of the upright page from its top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Evidence(pydantic.BaseModel, extra="forbid"):
    """One value, and the words that it came from. Offsets count Unicode code points."""

    value: str | None
    text: str | None
    start: int | None
    end: int | None
    confidence: float
    method: Method
    unit: str | None = None
    readings: list[str] = Key([], description="What an ambiguous value could be.")
    page: int | None = None
    status: Status | None = None
    boxes: list[Box] = Key([], description="For a PDF or a picture.")


class Row(pydantic.BaseModel, extra="forbid"):
    """One document's values, as `genie extract` writes them."""

    id: Id
    text: str | None = Key(None, description="The text to which the offsets refer.")
    fields: dict[str, str | dict[str, str | None] | list[str | dict[str, str | None]] | None]
    evidence: dict[str, list[Evidence | dict[str, Evidence | None]]] = Key(
        {}, description="For each value; for a record, for each of its cells."
    )
    absent: dict[str, float] = Key({}, description="The confidence that there is no value.")
    share_read: float
    needs_review: list[str] | None = None
    unread: list[str] = Key([], description="What the file holds that was not read.")
    checks: dict[str, bool | None] = Key({}, description="Null where a value is missing.")
    schema_: dict[str, Any] = Key({}, alias="schema", description="As in a schema file.")
    locale: str | None = None
    reference_date: str | None = None
    error: str | None = Key(None, description="Why this text of a batch has no values.")


class Error(pydantic.BaseModel):
    error: str = Key(description="The cause and the remedy.")


def describe(app: FastAPI, service: Service, token: Token, learnt: Sequence[Field]) -> None:
    """Complete the description that FastAPI makes and keeps. learnt: the model's fields."""
    spec = app.openapi()
    shapes = [(shape, "validation") for shape in (One, Batch, Row, Error)]
    _, schemas = models_json_schema(shapes, ref_template=_REFERENCE)  # type: ignore[arg-type]
    components = spec.setdefault("components", {})
    components.setdefault("schemas", {}).update(schemas["$defs"])
    operation = spec["paths"]["/extract"]["post"]
    if fields := service.fields or learnt:
        examples = _examples(fields, token)
    else:
        examples = {name: e for name, e in _ANY_MODEL.items() if service.can_answer(e["fields"])}
    operation |= {"requestBody": _request_body(examples), "responses": _responses(service.limits)}
    if not token.is_made:
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        operation["security"] = [{"token": []}]


def _examples(fields: Sequence[Field], token: Token) -> dict[str, Any]:
    """The description is public, so it names no field of a server that was given a token."""
    shown = fields[:10] if token.is_made else ()
    text = "\n".join(map(_sample, shown)) or _ANY_MODEL["One text"]["text"]
    names = {"fields": [field.name for field in shown]} if shown else {}
    return {
        "One text": {"text": text, **names},
        "A batch": {"texts": [text, {"id": "r2", "text": "Nothing is due."}]},
    }


def _sample(field: Field) -> str:
    other = "1,234.50" if field.type == "amount" else "Alder BV"
    value = next(iter(FieldSpec(field).options), _SAMPLES.get(field.type, other))
    return "\t".join(map(_sample, field.fields or ())) or f"{label(field.name)}: {value}"


def _request_body(examples: dict[str, Any]) -> dict[str, Any]:
    parts = {
        name: {"type": "string", "default": "", "description": option.description}
        for name, option in Options.model_fields.items()
    }
    parts["fields"]["description"] = 'A name, or a JSON list such as ["due date", "total"].'
    parts["checks"]["description"] = 'A check, or a JSON list such as ["net + tax = total"].'
    file = {"type": "string", "format": "binary", "description": "A document."}
    form = {"type": "object", "required": ["file"], "properties": {"file": file, **parts}}
    texts = {
        "schema": {"oneOf": [_named(One), _named(Batch)]},
        "examples": {name: {"value": value} for name, value in examples.items()},
    }
    content = {"application/json": texts, "multipart/form-data": {"schema": form}}
    return {"required": True, "content": content}


def _responses(limits: Limits) -> dict[str, Any]:
    rows = {"oneOf": [_named(Row), {"type": "array", "items": _named(Row)}]}
    errors = {
        "413": f"Past {limits.body:,} bytes, {limits.fields} fields or {limits.batch} texts.",
        "422": "A field, an option or the document cannot be used.",
        "4XX": "The request is malformed or not allowed.",
        "503": "The server is busy. Try again after `Retry-After` seconds.",
    }
    answers = {"200": ("The row, or for a batch a list of rows.", rows)}
    answers |= {status: (meaning, _named(Error)) for status, meaning in errors.items()}
    return {
        status: {"description": meaning, "content": {"application/json": {"schema": schema}}}
        for status, (meaning, schema) in answers.items()
    }


def _named(shape: type[pydantic.BaseModel]) -> dict[str, Any]:
    return {"$ref": _REFERENCE.format(model=shape.__name__)}
