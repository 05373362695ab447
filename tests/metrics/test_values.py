"""Labels that match by value: a spreadsheet's, and any under the rule "value"."""

import csv
import json

import pytest

import genie
from genie import Result
from genie.data import read_rows
from genie.metrics import f1_score, judge_results
from genie.rows import Row


@pytest.fixture
def sheet(tmp_path):
    def write(*labels, text="text"):
        with (tmp_path / "gold.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("text", "x"), *((text, label) for label in labels)])
        return tmp_path / "gold.csv"

    return write


def answers(*values):
    return [{"x": value} for value in values]


SAVED = [
    ("5/25/2026", "2026-05-25"),
    ("25.05.2026", "2026-05-25"),
    ("5/25/26", "2026-05-25"),
    ("25-May-26", "2026-05-25"),
    ("5/25/2026 0:00", "2026-05-25"),
    ("3/4/2026", "03/04/2026"),
    ("25 May 2026", "2026-05-25"),
    ("46167", "2026-05-25"),
    ("-2.025E+01", "-20.25"),
    ("9:30", "09:30"),
    ("5:30:00 PM", "17:30"),
    ("9", "9.00"),
    ("9", "9,00"),
    ("1234,5", "1234.50"),
    ("$3,210.00", "3210.00"),
    ("6916", "006916"),
    ("1.23E+11", "123456789012"),
    ("1,23E+11", "123456789012"),
]


@pytest.mark.parametrize(("label", "answer"), SAVED)
def test_a_spreadsheets_label_matches_by_value_and_one_in_json_does_not(sheet, label, answer):
    text = "Account 1234 5678 9012"
    gold = read_rows(sheet(label, text=text))
    assert f1_score(gold, answers(answer), match="strict") == 100
    assert judge_results(gold, [Result({"x": answer}, {"x": []})], "strict")[0].right
    assert f1_score(read_rows([{"text": text, "x": label}]), answers(answer), match="strict") == 0


@pytest.mark.parametrize(
    ("label", "answer"),
    [
        ("00123", "123"),
        ("9", "9.01"),
        ("9", "nine"),
        ("9.00", "RM 9.00"),
        ("1234.50", "1,234.50"),
        ("2026-05-25", "25 May 2026"),
        ("3/4/2026", "04/03/2026"),
        ("1.23E+11", "123499999999"),
    ],
)
def test_other_values_and_forms_stay_wrong(sheet, label, answer):
    gold = read_rows(sheet(label, text="Account 123456789012"))
    assert f1_score(gold, answers(answer), match="strict") == 0


def test_the_column_settles_a_label_and_the_count_is_given(sheet):
    given = answers("2026-03-04", "2026-05-25", "soon")
    result = genie.evaluate(
        sheet("3/4/2026", "5/25/2026", "soon"), predictions=given, locale="de_DE"
    )
    assert (result.f1, result["matched_by_value"]) == (100, 2)
    assert result.notes[0].endswith("matched by value: 2.")
    assert (
        genie.evaluate(sheet("3/4/2026", "25/5/2026", "soon"), predictions=given).model.correct == 2
    )
    assert genie.evaluate(sheet("1.234", "9,5"), predictions=answers("1234", "9.50")).f1 == 100
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()


def test_a_label_that_nothing_settles_is_named(sheet):
    for answer in ("2026-03-04", "2026-04-03"):
        result = genie.evaluate(sheet("3/4/2026"), predictions=answers(answer))
        assert result.f1 == 0
        assert 'gold.csv, row 2: "3/4/2026" could be 2026-04-03 or 2026-03-04' in result.notes[0]
    assert genie.evaluate(sheet("3/4/2026"), predictions=answers(answer), locale="en_GB").f1 == 100
    assert genie.evaluate(sheet("3/4/2026"), predictions=answers("3/4/2026")).notes == ()
    two = sheet("1.23E+11", text="From 123456789012 to 123456789013")
    [note] = genie.evaluate(two, predictions=answers("123456789012")).notes
    assert "could be 123456789012 or 123456789013" in note


@pytest.mark.parametrize(
    ("label", "answer", "locale", "f1"),
    [
        ("$3,210.00", "3210.00", "en_US", 100),
        ("$450", "450.00", "en_US", 100),
        ("450", "$450.00", "en_US", 100),
        ("$450", "€450", "en_US", 0),
        ("$0", "0.00", "en_US", 100),
        ("-$5.00", "5.00", "en_US", 0),
        ("Apr16/20", "2020-04-16", "en_US", 100),
        ("01/12/20", "January 12, 2020", "en_US", 100),
        ("01/12/20", "2020-01-12", "en_GB", 0),
        ("01/12/20", "2020-01-12", None, 0),
        ("1.234", "1234", "de_DE", 100),
        ("1,234", "1.234", "de_DE", 100),
        ("1.234,00", "1.234", "de_DE", 0),
        ("00123", "123", None, 0),
        ("R120030287", "120030287", "en_US", 0),
        ("5 Main Street", "5", None, 0),
        ("1327580-1", "1327580", "en_US", 0),
        ("JEFFREY  SITES", "Jeffrey Sites", None, 100),
    ],
)
def test_the_value_rule(label, answer, locale, f1):
    gold = read_rows([{"text": "t", "x": label}])
    assert f1_score(gold, answers(answer), match="value", locale=locale) == f1


def test_the_value_rule_is_named_beside_the_others():
    gold = [{"text": "t", "x": "$3,210.00"}]
    result = genie.evaluate(gold, predictions=answers("3210"), match="value", locale="en_US")
    assert (result["match"], result.f1, result["f1_loose"]) == ("value", 100, 0)


def test_cells_of_records_match_by_value_too():
    records = {"items": ({"day": "3/4/2026", "sum": "9"}, {"day": "25/5/2026", "sum": "1,5"})}
    given = [{"day": "2026-05-25", "sum": "1.50"}, {"day": "2026-04-03", "sum": "9.00"}]
    for untyped, f1 in ((True, 100), (False, 0)):
        gold = [Row("text", {}, records=records, untyped=untyped)]
        assert genie.evaluate(gold, predictions=[{"fields": {"items": given}}]).f1 == f1
