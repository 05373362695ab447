import pytest

from genie import Field, SchemaError
from genie.data.field_syntax import parse_fields


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ("due date: Date", Field("due date", "date")),
        ("price at 10:30", Field("price at 10:30")),
        ("Q: who pays?", Field("Q: who pays?")),
        ("U.S. address", Field("U.S. address")),
        (" item [] ", Field("item", many=True)),
        ("price[]:amount", Field("price", "amount", many=True)),
        ("price:amount[]", Field("price", "amount", many=True)),
    ],
)
def test_one_field(typed, field):
    assert parse_fields([typed]) == (field,)


def test_columns_make_one_field_in_the_place_of_the_first():
    columns = [Field("description"), Field("amount", "amount")]
    assert parse_fields(["net", "items[].description", "tax", "items[].amount:amount"]) == (
        Field("net"),
        Field("items", many=True, fields=columns),
        Field("tax"),
    )


@pytest.mark.parametrize("typed", [["[]"], ["items[]."], ["a[].b[]"], ["a[]", "a[].b"]])
def test_mistakes(typed):
    with pytest.raises(SchemaError):
        parse_fields(typed)
