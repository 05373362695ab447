"""Records, matched one to one, checked against figures worked out by hand."""

import random
from itertools import permutations
from types import SimpleNamespace

import pytest

import genie
from genie import DataError, Evidence, Field, Result
from genie.data import read_rows
from genie.metrics import f1_score, judge_results
from genie.metrics.reliability import Judged


def items(*lines):
    return [dict(zip(("name", "count", "price"), line, strict=True)) for line in lines]


def rows(records, **fields):
    return [{"text": "Tea 1 2.00\nTea 1 2.00\nBun 3.50", "fields": {"items": records, **fields}}]


GOLD = items(("Tea", "1", "2.00"), ("Tea", "1", "2.00"), ("Bun", None, "3.50"))
GIVEN = items(("Bun", "1", "3.50"), ("Tea", "1", "2.00"), ("Subtotal", None, "7.50"))


def test_cells_whole_records_and_columns():
    result = genie.evaluate(rows(GOLD, total="7.50"), predictions=rows(GIVEN, total="7.50"))
    score = result.fields["items"]
    assert (score.correct, score.gold, score.predicted) == (5, 8, 8)
    assert (score.records.correct, score.records.gold, score.records.predicted) == (1, 3, 3)
    assert {name: own.correct for name, own in score.columns.items()} == {
        "name": 2,
        "count": 1,
        "price": 2,
    }
    assert (score.columns["count"].precision, score.exact_match) == (50, 0)
    assert result.f1 == result.model.f1_loose == pytest.approx(1200 / 18)
    assert (
        result["records"]["f1"]
        == result["fields"]["items"]["records"]["f1"]
        == pytest.approx(100 / 3)
    )
    answers = [{"items": GIVEN, "total": "7.50"}]
    assert f1_score(read_rows(rows(GOLD, total="7.50")), answers) == result.f1
    titles = [line[0] for line in result.tables()[1].rows]
    assert titles[1:] == [
        "items",
        "items, whole records",
        "items.name",
        "items.count",
        "items.price",
    ]


def test_a_cell_counts_only_beside_its_own_row():
    gold, swapped = items(("A", "1", "5"), ("B", "2", "6")), items(("A", "1", "6"), ("B", "2", "5"))
    score = genie.evaluate(rows(gold), predictions=rows(swapped)).fields["items"]
    assert (score.columns["price"].f1, score.records.f1, score.correct) == (0, 0, 4)


def test_no_other_pairing_matches_more_cells():
    chance = random.Random(0)
    for _ in range(30):
        gold, given = (items(*(chance.choices("ab", k=3) for _ in range(4))) for _ in range(2))
        best = max(
            sum(len(g.items() & p.items()) for g, p in zip(gold, order, strict=True))
            for order in permutations(given)
        )
        assert f1_score(read_rows(rows(gold)), [{"items": given}]) == pytest.approx(100 * best / 12)


@pytest.mark.parametrize(
    ("gold", "given", "counts"),
    [
        ({"city": "Oslo", "zip": 150}, {"City": "Oslo", "zip": "150.0", "more": "x"}, (2, 2, 2)),
        ({"city": "Oslo"}, {"city": "Rome"}, (0, 1, 1)),
        ({"city": "Oslo"}, None, (0, 1, 0)),
        (None, [{"city": "Oslo", "zip": None}], (0, 0, 1)),
        (
            [{"a": "1", "b": "2"}, {"a": "3"}],
            [{"a": "3", "b": "9"}, {"a": "1", "b": "2"}],
            (3, 3, 3),
        ),
    ],
)
def test_single_absent_and_partly_labelled_records(gold, given, counts):
    model = genie.evaluate(rows(gold), predictions=rows(given)).model
    assert (model.correct, model.gold, model.predicted) == counts


def test_a_schema_picks_the_columns():
    schema = [Field("items", many=True, fields=["Name"])]
    result = genie.evaluate(rows(GOLD), predictions=rows(GIVEN), schema=schema)
    assert (list(result.fields["items"].columns), result.model.gold) == (["Name"], 3)
    assert '"items.count", "items.price"' in result.notes[0]


@pytest.mark.parametrize(
    ("given", "message"),
    [(["Tea"], "labels .items. with records"), ([{"x": "1"}], "has the cells")],
)
def test_records_of_another_shape_are_refused(given, message):
    with pytest.raises(DataError, match=message):
        genie.evaluate(rows(GOLD), predictions=rows(given))


def test_a_thousand_rows_in_any_order():
    gold = items(*((f"part {n}", str(n % 3), f"{n % 50}.00") for n in range(1000)))
    given = [one | {"count": "9"} if n % 10 == 0 else one for n, one in enumerate(gold)]
    random.Random(0).shuffle(given)
    score = genie.evaluate(rows(gold), predictions=rows(given)).fields["items"]
    assert (score.correct, score.records.f1) == (2900, 90)
    with pytest.raises(DataError, match="past the limit"):
        f1_score(read_rows(rows(gold * 6)), [{"items": gold * 6}])


def result_of(records, **lists):
    def entry(value):
        return value and Evidence(value, None, None, None, len(value) / 10)

    evidence = {
        name: [Evidence(v, None, None, None, 0.5) for v in own] for name, own in lists.items()
    }
    cells = [{name: entry(value) for name, value in record.items()} for record in records]
    return Result({"items": records, **lists}, {"items": cells, **evidence}, absent={"items": 0.7})


def test_each_cell_is_judged_with_its_record_and_column():
    gold = read_rows(rows(GOLD, tips=["1", "2"]))
    judged = judge_results(gold, [result_of(GIVEN, tips=[None, "2"])], "strict")
    assert Judged(0, "tips", 1, 0.5, True) in judged
    assert {
        (one.place, one.column): (one.confidence, one.right) for one in judged if one.column
    } == {
        (0, "name"): (0.3, True),
        (0, "count"): (0.1, False),
        (0, "price"): (0.4, True),
        (1, "name"): (0.3, True),
        (1, "count"): (0.1, True),
        (1, "price"): (0.4, True),
        (2, "name"): (0.8, False),
        (2, "price"): (0.4, False),
    }
    assert judge_results(gold, [result_of([])], "strict") == [Judged(0, "items", None, 0.7, False)]
    assert genie.evaluate(rows(GOLD), predictions=[result_of(GIVEN)]).model.unrated_answers == 0


def test_a_model_is_asked_for_records_as_it_learnt_them():
    asked = []

    def read_many(texts, fields):
        asked.extend(fields)
        return [Result({"Items": [{"NAME": "Bun", "tax": "1"}]}, {"Items": []}) for _ in texts]

    learnt = Field("Items", many=True, fields=["NAME", "tax"])
    model = SimpleNamespace(
        name="m", fields=(learnt,), fixed=True, trained_on=(), read_many=read_many
    )
    score = genie.evaluate(rows(GOLD), model).model
    assert (asked, score.correct, score.predicted) == ([learnt], 1, 1)


def test_of_equally_good_pairings_the_one_with_a_whole_record_wins():
    given = items(("Bun", "1", "3.50"), ("Bun", None, "3.50"))
    assert genie.evaluate(rows(GOLD[2:]), predictions=rows(given)).model.records.correct == 1


def test_a_real_extractors_records_are_scored_and_reported(reader, tmp_path):
    line = r"(?P<name>[A-Z][a-z]+) (?:(?P<count>\d) )?(?P<price>\d\.\d\d)"
    schema = [Field("items", many=True, description=line, fields=["name", "count", "price"])]
    model = genie.evaluate(rows(GOLD), reader, schema=schema, report=tmp_path / "r.html").model
    assert (model.records.f1, model.answers, model.unrated_answers) == (100, 8, 0)
    assert (tmp_path / "r.html").read_text("utf-8").count('<table class="records">') == 2
