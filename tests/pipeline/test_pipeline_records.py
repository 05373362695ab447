"""Records through the pipeline, around a model that quotes whatever a pattern matches."""

import datetime
from decimal import Decimal

import pydantic
import pytest

from genie import Field, SchemaError, to_instance

ROW = r"(?m)^(?P<what>[a-z][a-z ]*)\t(?P<count>\d*)\t(?P<sum>[\d.]+)$"
COLUMNS = [Field("what"), Field("count", "number"), Field("sum", "amount")]
ITEMS = Field("items", many=True, description=ROW, fields=COLUMNS)


def test_every_record_has_every_key_and_each_cell_its_evidence(reader):
    text = "tea\t1\t2.50\ntea\t1\t2.50\npost\t\t4.00"
    result = reader.read(text, [ITEMS])
    tea = {"what": "tea", "count": "1", "sum": "2.50"}
    assert result.fields["items"] == [tea, tea, {"what": "post", "count": None, "sum": "4.00"}]
    assert [row["sum"].start for row in result.evidence["items"]] == [6, 17, 28]
    assert result.evidence["items"][2]["count"] is None


def test_a_table_over_many_windows_comes_back_whole_and_in_order(reader):
    rows = [{"what": "the order", "count": str(n % 3), "sum": f"{n}.50"} for n in range(1000)]
    lines = [
        "\t".join(row.values()) + "\nWHAT\tCOUNT\tSUM" * (n % 50 == 0) for n, row in enumerate(rows)
    ]
    assert reader.extract("\n".join(lines), ITEMS) == rows


def test_one_record_gathers_its_cells_from_all_the_windows(reader):
    field = Field(
        "who", description=r"(?P<name>Anna)|(?P<town>Oslo)", fields=["name", "town", "age"]
    )
    found = reader.extract(f"Anna {'the ' * 200}Oslo", field)
    assert found == {"name": "Anna", "town": "Oslo", "age": None}
    assert reader.extract("nobody", field) is None and reader.extract("", ITEMS) == []


def test_pydantic_models_nest(reader):
    class Line(pydantic.BaseModel):
        what: str
        count: int = 1
        sum: Decimal

    class Bill(pydantic.BaseModel):
        items: list[Line] = pydantic.Field(description=ROW)
        due: datetime.date = pydantic.Field(description="20 March")

    result = reader.read("tea\t\t2.50\nPay by 20 March", Bill, reference_date="2026-12-30")
    expected = Bill(items=[Line(what="tea", sum=Decimal("2.50"))], due=datetime.date(2027, 3, 20))
    assert to_instance(result, Bill) == expected


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"fields": [ITEMS]}, "nest only one deep"),
        ({"fields": []}, "1 to 50 fields"),
        ({"fields": ["a", "a"]}, "given twice"),
        ({"fields": ["a"], "type": "date"}, "Give them to its fields"),
    ],
)
def test_a_wrong_record_is_explained(keys, message):
    with pytest.raises(SchemaError, match=message):
        Field("rows", **keys)


def test_a_record_that_lacks_a_required_cell_needs_review(reader):
    columns = [Field("what"), Field("count", required=True), Field("sum")]
    field = Field("items", many=True, description=ROW, fields=columns)
    rows = reader.read("tea\t1\t2.50\npost\t\t4.00", [field]).evidence["items"]
    assert [row["what"].status for row in rows] == [None, "review"]
