"""What a request may hold, and the JSON of an answer. No part of one is ever taken for a path."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, TypeVar

import pydantic
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from genie.data.output import json_line
from genie.data.readers.json import parse_json
from genie.errors import DataError, SchemaError
from genie.schema import Field, as_fields, suggestion

Shape = TypeVar("Shape", bound=pydantic.BaseModel)
Id = pydantic.StrictStr | pydantic.StrictInt | None
# `listed_fields` checks these, with the messages that the library gives.
Fields = pydantic.SkipValidation[list[str | Field] | dict[str, Any] | None]


class Json(JSONResponse):
    """It can hold any text, even half of a surrogate pair."""

    def render(self, content: Any) -> bytes:
        return json_line(content).encode()


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Json:
    return Json({"error": message}, status, headers)


class Options(pydantic.BaseModel, extra="forbid"):
    fields: Fields = pydantic.Field(
        default=None,
        description="Names, or objects with a name. One with `fields` is a record. "
        "By default, the server's own fields.",
    )
    locale: Annotated[str, pydantic.Field(max_length=35)] | None = pydantic.Field(
        default=None, description="How the documents write dates and numbers, such as de_DE."
    )
    reference_date: str | None = pydantic.Field(
        default=None, description='The day from which "tomorrow" is counted, as YYYY-MM-DD.'
    )
    min_confidence: float | None = pydantic.Field(
        default=None, description="Mark the answers below this confidence for review."
    )
    precision: float | None = pydantic.Field(
        default=None,
        description="Mark answers for review, so that this share of the rest is right.",
    )
    checks: list[str] | None = pydantic.Field(
        default=None,
        description='What must hold between the fields, such as "net + tax = total" or '
        '"sum(items.amount) = net". By default, those of the server that the fields allow.',
    )


class Text(pydantic.BaseModel, extra="forbid"):
    text: str = pydantic.Field(description="The document itself.")
    id: Id = pydantic.Field(default=None, description="Given back in the row.")


class One(Options, Text):
    """One text. The answer is its row."""


def _as_text(item: object) -> object:
    return {"text": item} if isinstance(item, str) else item


class Batch(Options):
    """Several texts with the same fields. The answer is a list of rows, in order."""

    texts: Annotated[
        list[Annotated[Text, pydantic.BeforeValidator(_as_text, str | Text)]],
        pydantic.FailFast(),
    ]


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def json_object(body: bytes) -> dict[str, Any]:
    try:
        content = parse_json(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise HTTPException(400, "the body is not UTF-8. Encode the JSON as UTF-8.") from None
    except json.JSONDecodeError as error:
        raise HTTPException(400, f"the body is not valid JSON: {error}.") from None
    if not isinstance(content, dict):
        raise DataError('expected an object, such as {"text": "...", "fields": ["total"]}.')
    return content


def form_options(form: FormData) -> Options:
    """Each `fields` or `checks` part is one of them, or JSON as in any other request."""
    content: dict[str, Any] = {key: value for key, value in form.items() if key != "file" and value}
    for key in content.keys() & {"fields", "checks"}:
        content[key] = []
        for part in filter(None, (str(part).strip() for part in form.getlist(key))):
            try:
                given = parse_json(part) if part.startswith(("[", "{")) else part
            except json.JSONDecodeError as error:
                raise HTTPException(400, f'"{key}" is not valid JSON: {error}.') from None
            content[key] += given if isinstance(given, list) else [given]
    return checked(Options, content)


def checked(shape: type[Shape], content: object) -> Shape:
    """`content` in a shape, or the first thing that is wrong with it."""
    try:
        return shape.model_validate(content)
    except pydantic.ValidationError as error:
        raise DataError(first_problem(error.errors(), shape.model_fields)) from None


def first_problem(problems: Sequence[Mapping[str, Any]], keys: Iterable[str] = ()) -> str:
    # A misspelt key also makes one go missing, and says more.
    first = min(problems, key=lambda problem: problem["type"] != "extra_forbidden")
    where = ".".join(map(str, first["loc"]))[:100]
    if first["type"] != "extra_forbidden":
        return f'"{where}": {first["msg"].lower()}.'
    keys = keys if len(first["loc"]) == 1 else Text.model_fields
    return f'unknown key "{where}".{suggestion(where, keys)} The keys are {", ".join(keys)}.'


def listed_fields(given: object, most: int) -> tuple[Field, ...]:
    """Fields from names and objects, or from a mapping as a schema file has it."""
    if not isinstance(given, list | dict) or not given:
        raise SchemaError('"fields" must be a list of one or more, such as ["due date"].')
    if len(given) > most:
        raise HTTPException(
            413, f"{len(given):,} fields is past the limit of {most:,}. Ask in parts."
        )
    return as_fields(given)
