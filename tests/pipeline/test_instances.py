"""A Pydantic model as the schema. Each description is the pattern that the stand-in quotes."""

import datetime
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal

import pydantic
import pytest
from pydantic import BaseModel, create_model

import genie
from genie import AmbiguousValueError, DataError, Field, Result, SchemaError
from genie.schema import as_fields


class Urgency(Enum):
    LOW = "low"
    HIGH = "high"


class Size(Enum):
    SMALL = 1


def at(pattern, **keys):
    return pydantic.Field(description=pattern, **keys)


def test_annotations_become_fields():
    class Ticket(BaseModel):
        title: str
        urgency: Urgency | None
        sizes: set[Size]
        stars: Literal[1, 2]
        open: bool
        counts: tuple[Annotated[int, "each"], ...] | None = at("how many", default=None)

    assert as_fields(Ticket) == (
        Field("title"),
        Field("urgency", choices=["low", "high"]),
        Field("sizes", many=True, choices=["small"]),
        Field("stars", choices=["1", "2"]),
        Field("open", "boolean"),
        Field("counts", "number", many=True, description="how many"),
    )
    chosen = {"title": "x", "urgency": "high", "sizes": "small", "stars": "2", "open": "false"}
    evidence = {name: [genie.Evidence(v, None, None, None, 1)] for name, v in chosen.items()}
    ticket = genie.to_instance(Result({}, evidence | {"counts": []}), Ticket)
    assert ticket == Ticket(
        title="x", urgency=Urgency.HIGH, sizes={Size.SMALL}, stars=2, open=False
    )


def test_an_instance_comes_back_with_its_types(reader):
    class Invoice(BaseModel, strict=True):
        due: datetime.date = at(r"\d March \d+", alias="dueDate")
        total: Decimal = at(r"1\.234,50")
        crates: int = at("twelve")
        codes: list[str] = at(r"X\d")
        notes: list[str] = at("nowhere")
        iban: str | None = at("nowhere")
        currency: str = at("nowhere", default="EUR")

    invoice = reader.extract("Pay 1.234,50 by 3 March 2026 for twelve crates: X1, X2.", Invoice)
    assert invoice.model_dump() == {
        "due": datetime.date(2026, 3, 3),
        "total": Decimal("1234.50"),
        "crates": 12,
        "codes": ["X1", "X2"],
        "notes": [],
        "iban": None,
        "currency": "EUR",
    }


@pytest.mark.parametrize(
    ("kind", "text", "error", "message"),
    [
        (str, "", DataError, "not in the text. Make it optional"),
        (datetime.date, "March 2026", DataError, "not a whole date"),
        (datetime.date, "86400", DataError, "not in the text"),
        (datetime.date | None, "04/05/2026", AmbiguousValueError, "2026-04-05"),
        (Decimal, "1.234", AmbiguousValueError, "1234"),
        (int, "2.50", DataError, "'2.50' was found"),
        (dict[str, str], "x", SchemaError, "cannot fill"),
        (int | str, "x", SchemaError, "cannot fill"),
    ],
)
def test_what_does_not_fit_is_an_error(reader, kind, text, error, message):
    with pytest.raises(error, match=message):
        reader.extract(text, create_model("One", value=(kind, at(".+"))))
