"""Checks: what they mean, what is refused, and the candidates that they choose among."""

import re

import pytest
from conftest import PatternModel

from genie import Extractor, Field, SchemaError, UnsureValueError
from genie.models.folder import Trained
from genie.models.protocol import Answer
from genie.normalize import Conventions

SUM = "net + tax = total"
ROW = r"(?m)^(?P<quantity>\d*) x (?P<price>[\d.]+) (?P<amount>[\d.]+)$"
ITEMS = Field(
    "items",
    many=True,
    description=ROW,
    fields=dict.fromkeys(["quantity", "price", "amount"], "amount"),
)
NAMES = ("net", "tax", "total", "due date", "sent")
PEOPLE = Field("names", many=True, description=r"[A-Z]\w+")
FIELDS = [ITEMS, *(Field(name, description=rf"(?<={name} )\S+") for name in NAMES), PEOPLE]


@pytest.mark.parametrize(
    ("check", "text", "holds"),
    [
        (SUM, "net 10.00 tax 2.00 total 12.00", True),
        (SUM, "net 10.00 tax 2.00 total 12.01", True),
        (SUM, "net 10.00 tax 2.00 total 12.03", False),
        (SUM, "net 10 tax 2 total 13", False),
        (SUM, "net $1,000.10 tax $0.20 total $1,000.30", True),
        (SUM, "net 10.00 total 12.00", None),
        ("net = total", "net 10.00 total 10.01", False),
        ("Net * (1 + 20 / 100) == total", "net 8.33 total 10.00", True),
        ("net / tax > 1", "net 8.00 tax 0.00", None),
        ("sum(items.amount) = net", "1 x 2.50 2.50\n2 x 1.00 2.00\nnet 4.50", True),
        ("sum(items.amount) = net", "1 x 2.50 2.50\nnet 4.50", False),
        ("sum(items.amount) = net", "net 4.50", None),
        ("count(items) = 2", "1 x 2.50 2.50\n2 x 1.00 2.00", True),
        ("items.quantity * items.price = items.amount", "3 x 0.33 1.00\n x 9.00 2.00", True),
        ("items.quantity * items.price = items.amount", "3 x 0.33 1.00\n2 x 9.00 2.00", False),
        ("items.quantity * items.price = items.amount", "1 x 1.2.3.4 1.00\n2 x 3.00 7.00", False),
        ("sum(items.price) = net", "1 x 1.2.3.4 1.00\n2 x 3.00 7.00\nnet 3.00", None),
        ("net * tax = total", "net 1.0 tax 500.00 total 545.00", False),
        ("tax / total <= 0.1", "tax 500 total 1000", False),
        ("net * 0.1 = tax", "net 1234 tax 123", True),
        ("count(names) = 2", "Anna and Ben", True),
        ("due date >= 2026-10-15", "due date 2020-03-03", False),
        ("due_date >= sent", "due date 2026-03-01 sent 27.02.2026", True),
        ("sent < due date <= sent + 30", "due date 2026-04-01 sent 2026-02-27", False),
    ],
)
def test_verdicts(reader, check, text, holds):
    assert reader.read(text, FIELDS, checks=[check]).checks == {check: holds}


def test_a_failed_check_keeps_the_answers_and_marks_only_its_own(reader):
    checks = [SUM, "items.quantity * items.price = items.amount"]
    result = reader.read(
        "1 x 2.00 2.00\n2 x 2.00 5.00\nnet 1.00 tax 1.00 total 3.00 sent x", FIELDS, checks=checks
    )
    assert result.fields["total"] == "3.00"
    assert result.needs_review == ["items", "net", "tax", "total"]
    assert [row["amount"].status for row in result.evidence["items"]] == [None, "review"]
    assert reader.read("1 x 2.00 2.00", [ITEMS], checks=["count(items) = 5"]).needs_review == [
        "items"
    ]
    with pytest.raises(UnsureValueError):
        reader.extract("total 3.00", FIELDS[3], checks=["total > 5"])


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ("net + taxes = total", 'Did you mean "tax"'),
        ("net + tax", "compares nothing"),
        ("net + = total", "cannot be read"),
        ("net ** 9 = total", "may hold fields"),
        ("sum(net) = total", "may hold fields"),
        ("sum(items) = net", "Name a column"),
        ("__import__('os').getcwd() = net", "not one of the fields"),
        ("1 = 1", "must name a field"),
        ("(" * 240 + "net" + ")" * 240 + " = 1", "cannot be read"),
        ("net + " * 100 + "1 = 1", "past the limit"),
    ],
)
def test_a_wrong_check_is_explained(reader, check, message):
    with pytest.raises(SchemaError, match=message):
        reader.read("", FIELDS, checks=[check])


class Wavering(PatternModel):
    """A field's description lists its candidates, as in `12.00@0.9 2.00@0.1`."""

    def quotes(self, passage, spec):
        pairs = (one.split("@") for one in spec.field.description.split())
        first, *others = (
            Answer(re.search(rf"\b{words}", passage.text).span(), None, float(chance))
            for words, chance in pairs
        )
        return [first._replace(others=others)]


@pytest.mark.parametrize(
    ("totals", "total", "holds"),
    [
        ("2.00@0.8 15.00@0.1 12.00@0.05", "12.00", True),
        ("2.00@0.99 12.00@0.0001", "2.00", False),
        ("2.00@0.8 15.00@0.2", "2.00", False),
    ],
)
def test_the_likeliest_candidates_that_pass_are_taken_if_likely_enough(
    vocabulary, totals, total, holds
):
    reader = Extractor(Trained("t5", Wavering(vocabulary, 64)), "", Conventions())
    said = {"net": "10.00@0.9", "tax": "2.00@0.9", "total": totals}
    fields = [Field(name, "amount", description=own) for name, own in said.items()]
    result = reader.read("10.00 2.00 12.00 15.00", fields, checks=[SUM])
    assert (result.fields["total"], result.checks[SUM]) == (total, holds)
    assert result.evidence["total"][0].text == total
    assert (result.needs_review is None) == holds
