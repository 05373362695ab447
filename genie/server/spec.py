"""The OpenAPI description of `POST /extract`, whose body is JSON or a form."""

from typing import Any

import pydantic
from fastapi import FastAPI
from pydantic.json_schema import models_json_schema

from genie.server.admission import Limits
from genie.server.bodies import Batch, One, Options
from genie.server.review.proposals import Extracted

_REFERENCE = "#/components/schemas/{model}"
_EXAMPLES = {
    "One text": {"text": "Pay 1.234,50 EUR by 3 March 2026.", "fields": ["due date", "amount"]},
    "A batch": {
        "texts": ["Pay 9.50 USD to Alder BV.", {"id": "r2", "text": "Nothing is due."}],
        "fields": ["payee", {"name": "total", "type": "amount"}],
    },
}


class Error(pydantic.BaseModel):
    error: str = pydantic.Field(description="The cause and the remedy.")


def describe(app: FastAPI, limits: Limits, has_token: bool) -> None:
    """Complete the description that FastAPI makes and keeps."""
    spec = app.openapi()
    shapes = [(shape, "validation") for shape in (One, Batch, Extracted, Error)]
    _, schemas = models_json_schema(shapes, ref_template=_REFERENCE)  # type: ignore[arg-type]
    components = spec.setdefault("components", {})
    components.setdefault("schemas", {}).update(schemas["$defs"])
    operation = spec["paths"]["/extract"]["post"]
    operation |= {"requestBody": _request_body(), "responses": _responses(limits)}
    if has_token:
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        operation["security"] = [{"token": []}]


def _request_body() -> dict[str, Any]:
    parts = {
        name: {"type": "string", "default": "", "description": option.description}
        for name, option in Options.model_fields.items()
    }
    parts["fields"]["description"] = 'A name, or a JSON list such as ["due date", "total"].'
    file = {"type": "string", "format": "binary", "description": "A document."}
    form = {"type": "object", "required": ["file"], "properties": {"file": file, **parts}}
    texts = {
        "schema": {"oneOf": [_named(One), _named(Batch)]},
        "examples": {name: {"value": value} for name, value in _EXAMPLES.items()},
    }
    content = {"application/json": texts, "multipart/form-data": {"schema": form}}
    return {"required": True, "content": content}


def _responses(limits: Limits) -> dict[str, Any]:
    rows = {"oneOf": [_named(Extracted), {"type": "array", "items": _named(Extracted)}]}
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
