"""Scores, joins and comparisons, checked against figures worked out by hand."""

import datetime
import json
from collections import Counter
from decimal import Decimal
from types import SimpleNamespace

import pytest

import genie
from genie import DataError, Field, OptionError, Result, SchemaError
from genie.data import read_rows
from genie.metrics import f1_score
from genie.rows import fingerprint

GOLD = [
    {"id": "a", "text": "Ann and Bo owe 9.00", "fields": {"who": ["Ann", "Bo"], "sum": "9.00"}},
    {"id": "b", "text": "Cy Lee owes nothing", "fields": {"who": ["Cy Lee"], "sum": None}},
    {"id": "c", "text": "Di owes five", "fields": {"sum": "5"}},
]
ANSWERS = [
    {"id": "c", "fields": {"who": ["Di"], "sum": "5"}},
    {"id": "a", "fields": {"who": ["Bo", "Ann", "Ann"], "sum": None}},
    {"id": "b", "fields": {"who": ["cylee"], "sum": "1"}},
]


def one(text, gold, predicted, **options):
    rows = [{"text": text, "fields": {"x": gold}}]
    return genie.evaluate(rows, predictions=[{"fields": {"x": predicted}}], **options)


def test_scores():
    result = genie.evaluate(GOLD, predictions=ANSWERS)
    model = result.model
    assert (model.correct, model.gold, model.predicted) == (3, 5, 6)
    assert (result.precision, result.recall, result.f1) == (50, 60, pytest.approx(600 / 11))
    assert model.f1_loose == pytest.approx(800 / 11)
    assert (model.exact_match, model.absent_accuracy) == (20, 0)
    assert model.document_match == pytest.approx(100 / 3)
    assert result.fields["sum"].f1 == 50
    assert (model.in_text.gold, model.in_text.recall, model.rewritten.recall) == (4, 50, 100)
    assert +Counter(model.errors) == {"missed": 1, "invented": 2, "wrong_form": 1}
    assert result["f1"] == result.f1
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()


def test_perfect_short_values_get_full_chrf_and_bleu():
    model = genie.evaluate(GOLD, predictions=GOLD).model
    assert (model.f1, model.chrf, model.bleu) == pytest.approx((100, 100, 100))
    assert model.f1_interval == (100, 100)
    assert "eff:yes" in model.signatures["bleu"]


@pytest.mark.parametrize(
    ("gold", "predicted", "f1"),
    [
        (9, "9.00", 100),
        ("9.00", 9.0, 100),
        ("9", "9.00", 0),
        ("00123", "123", 0),
        ([Decimal(9), "9"], ["9", "9.0"], 100),
        (datetime.date(2026, 3, 3), "2026-03-03", 100),
        (datetime.time(17, 30), "17:30:00", 100),
        ("Café", "Cafe\u0301", 100),
        (None, None, 100),
        (None, "x", 0),
    ],
)
def test_strict_matching(gold, predicted, f1):
    assert one("text", gold, predicted).f1 == f1


def test_f1_score_agrees_with_evaluate():
    answers = [row["fields"] for row in sorted(ANSWERS, key=lambda row: row["id"])]
    assert f1_score(read_rows(GOLD), answers, match="strict") == pytest.approx(600 / 11)
    assert f1_score(read_rows(GOLD), answers, match="loose") == pytest.approx(800 / 11)
    assert f1_score([], []) == 100


@pytest.mark.parametrize(
    ("gold", "predicted", "kind"),
    [
        ("Dorna AG", "Dorna", "wrong_span"),
        ("Dorna AG", "DORNA AG", "wrong_form"),
        ("2026-03-03", "3 March 2026", "wrong_form"),
        ("2026-03-03", "2026-03-09", "wrong_span"),
        ("2026-03-03", "9 March 2026", "wrong_span"),
        ("1234.50", "1,234.50", "wrong_form"),
        ("Warszawa", "Warszawie", "wrong_form"),
        ("Warszawa", "Dorna AG", "wrong_span"),
        ("1234.50", "77.00", "wrong_span"),
        ("high", "low", "wrong_choice"),
    ],
)
def test_kinds_of_error(gold, predicted, kind):
    text = "Dorna AG, w Warszawie. Due 3 March 2026, sent 9 March 2026. Total 1,234.50"
    errors = one(text, gold, predicted).model.errors
    assert {name for name, count in errors.items() if count} == {kind}


@pytest.mark.parametrize(
    ("text", "gold", "in_text"),
    [
        ("w Londynie", "Londyn", False),
        ("two in 2026", "2", False),
        ("tip 12.50", "50", False),
        ("tip 12.50", "12", False),
        ("paid 50.", "50", True),
        ("RM9.00", "9.00", True),
        ("RM9.00", 9, True),
        ("Dorna\nAG", "Dorna AG", True),
        ("서울에서", "서울", True),
    ],
)
def test_values_that_stand_in_the_text(text, gold, in_text):
    assert one(text, gold, None).model.in_text.gold == in_text


def test_missing_and_failed_rows_count_as_missed():
    result = genie.evaluate(GOLD, predictions=[GOLD[0], {"id": "b", "error": "unreadable"}])
    assert (result.recall, result.precision, result.model.absent_accuracy) == (60, 100, 0)
    assert result.notes == ("predictions: no answer for 2 of 3 rows, which count as missed.",)


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([GOLD[0], GOLD[0]], 'row 2: the id "a" is also used in row 1'),
        ([{"id": "z", "sum": "1"}], "none of the predictions' ids"),
        ([{"sum": "1"}] * 4, "more predictions than the data's 3 rows"),
        ([{"text": GOLD[1]["text"], "sum": "1"}], "not the same document"),
        ([{"id": "a", "amount": "1"}], 'have the fields "amount"'),
    ],
)
def test_joins_that_would_mislead_are_refused(predictions, message):
    with pytest.raises(DataError, match=message):
        genie.evaluate(GOLD, predictions=predictions)


def test_results_join_by_position():
    results = (Result(row["fields"], {}) for row in GOLD)
    assert genie.evaluate(GOLD, predictions=results).f1 == 100


def test_a_schema_picks_the_fields():
    result = genie.evaluate(GOLD, predictions=ANSWERS, schema=["Sum"])
    assert (list(result.fields), result.f1) == (["Sum"], 50)
    assert '"who"' in result.notes[0]


def test_comparison():
    gold = [{"text": f"no. {n}", "x": str(n)} for n in range(100)]
    sets = {f"{k} wrong": [{"x": "?"}] * k + gold[k:] for k in (20, 21, 50)}
    result = genie.evaluate(gold, predictions=sets)
    first, close, far = result.models
    assert first.difference is None
    assert first.f1_interval == pytest.approx((72.2, 87.8), abs=1.5)  # 80 ± 1.96 √(80·20/100)
    assert (close.difference.f1, close.difference.p_value) == (-1, 1)
    assert far.difference.p_value < 0.001
    assert far.difference.interval == pytest.approx((-39, -21), abs=1.5)
    assert genie.evaluate(gold, predictions=sets) == result
    assert [model["name"] for model in result["models"]] == list(sets)
    with pytest.raises(OptionError, match="3 models were scored"):
        _ = result.f1


def model_knowing(*names):
    asked = []

    def read_many(texts, fields):
        asked.extend(fields)
        for text in texts:
            values = {field.name: text.split()[-1] for field in fields}
            yield Result(values, {name: [] for name in values})

    seen = frozenset([fingerprint(GOLD[0]["text"])])
    fields = tuple(map(Field, names))
    return SimpleNamespace(
        name="m",
        fields=fields,
        fixed=bool(names),
        trained_on=seen,
        read_many=read_many,
        asked=asked,
    )


def test_an_open_model_is_asked_for_the_labelled_fields():
    model = model_knowing()
    score = genie.evaluate(GOLD, model).model
    # The last row labels only the sum.
    assert model.asked == [Field("who", many=True), Field("sum"), Field("sum")]
    assert (score.correct, score.trained_on_rows) == (1, 1)


def test_fields_that_a_model_lacks_count_as_missed():
    result = genie.evaluate(GOLD, model_knowing("SUM"))
    assert (result.fields["sum"].recall, result.fields["who"].recall) == (50, 0)
    assert 'does not know "who"' in result.notes[1]
    model = model_knowing("SUM")
    model.fixed = False  # as one that was trained from the default model
    genie.evaluate(GOLD, model)
    assert [field.name for field in model.asked] == ["who", "SUM", "SUM"]
    with pytest.raises(SchemaError, match='the model\'s fields are "iban"'):
        genie.evaluate(GOLD, model_knowing("iban"))


def test_options_that_cannot_be_used():
    with pytest.raises(OptionError, match="match must be"):
        genie.evaluate(GOLD, predictions=GOLD, match="fuzzy")
    with pytest.raises(OptionError, match="dtype cannot change a loaded model"):
        genie.evaluate(GOLD, model_knowing(), dtype="float32")
    with pytest.raises(OptionError, match="checks guide a model"):
        genie.evaluate(GOLD, predictions=GOLD, checks=["sum > 0"])
    with pytest.raises(DataError, match="no row has labels"):
        genie.evaluate([{"text": "t"}], predictions=GOLD)


def test_a_wrong_choice_is_no_wrong_span():
    text, schema = "not urgent, as tide is low", {"x": {"choices": ["urgent", "not urgent", "low"]}}
    for answer in ("not urgent", "low"):
        assert one(text, "urgent", answer, schema=schema).model.errors["wrong_choice"] == 1
    chosen = {"fields": {"x": "low"}, "evidence": {"x": [{"value": "low", "method": "chosen"}]}}
    errors = genie.evaluate([{"text": text, "x": "urgent"}], predictions=[chosen]).model.errors
    assert +Counter(errors) == {"wrong_choice": 1}


def test_bleu_does_not_hang_on_the_few_long_values():
    gold = [{"text": "t", "x": str(n)} for n in range(49)] + [{"text": "t", "x": "a b c d e"}]
    short, long = [{"x": "?"}, *gold[1:]], [*gold[:-1], {"x": "a b ? d e"}]
    models = genie.evaluate(gold, predictions=[short, long]).models
    assert [model.f1 for model in models] == [98, 98]
    assert [model.bleu for model in models] == pytest.approx([98, 98.6], abs=0.1)


def test_each_field_has_an_interval_of_its_own():
    gold = [{"text": "t", "fields": {"x": str(n), "rare": None if n else "1"}} for n in range(100)]
    answers = [{"x": "?" if n < 20 else str(n), "rare": None} for n in range(100)]
    fields = genie.evaluate(gold, predictions=answers).fields
    assert fields["x"].f1_interval == pytest.approx((72.2, 87.8), abs=1.5)
    assert fields["rare"].f1_interval == (0, 0)


def test_a_model_reads_each_rows_own_document(reader, tmp_path):
    (tmp_path / "a.eml").write_text("Date: Mon, 2 Mar 2026 09:00:00 +0000\n\nPay tomorrow.")
    (tmp_path / "gold.csv").write_text("file,due\na.eml,2026-03-03\n")
    schema = [Field("due", "date", description="tomorrow")]
    assert genie.evaluate(tmp_path / "gold.csv", reader, schema=schema).f1 == 100
    earlier = {"schema": schema, "reference_date": "2026-01-01"}
    assert genie.evaluate(tmp_path / "gold.csv", reader, **earlier).f1 == 0


def test_checks_guide_a_model_even_by_fields_that_are_not_labelled(reader):
    patterns = {"net": r"(?<=net )\d+", "tax": r"(?<=tax )\d+", "total": r"(?<=total )\d+"}
    schema = {name: {"type": "amount", "description": own} for name, own in patterns.items()}
    gold = [
        {"text": "net 100 tax 20 total 90 total 120", "total": "120"},
        {"text": "net 100 tax 20 total 150", "total": "150"},
    ]
    assert genie.evaluate(gold, reader, schema=schema).f1 == 50
    checks = ["net + tax = total"]
    for given in ({"schema": schema, "checks": checks}, {"schema": schema | {"checks": checks}}):
        result = genie.evaluate(gold, reader, **given)
        assert result.f1 == 100
        assert result.notes == ('patterns: "net + tax = total" fails on 1 of 2 rows.',)


def test_a_field_with_no_long_row_is_absent_unless_partly_labelled():
    gold = [{"text": "a", "field": "x", "value": "1"}, {"text": "b", "field": "y", "value": "2"}]
    answers = [{"x": "1", "y": "9"}, {"x": None, "y": "2"}]
    result = genie.evaluate(gold, predictions=answers)
    assert result.f1 == 80 and "--partly-labelled" in result.notes[0]
    assert genie.evaluate(gold, predictions=answers, partly_labelled=True).f1 == 100
