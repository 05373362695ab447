"""Calibration error and coverage, checked against figures worked out by hand."""

import json
import math
import re

import numpy as np
import pytest

import genie
from genie import Evidence, Result
from genie.cli import main
from genie.data import ResultRow, read_rows
from genie.metrics.reliability import Judged, bins, calibration_error, curve, judge_results
from genie.rows import fingerprint

GOLD = [
    {"text": "Ann and Bo owe 9", "fields": {"who": ["Ann", "Bo"], "sum": "9"}},
    {"text": "Cy owes nothing", "fields": {"who": ["Cy"], "sum": None}},
    {"text": "Di owes 1.234", "fields": {"sum": "1234"}},
]


def result_keys(result):
    return ResultRow(**vars(result)).to_dict()


def found(*entries):
    return [Evidence(value, None, None, None, confidence) for value, confidence in entries]


RESULTS = [
    Result(
        {"who": ["Ann", "Ann", "BO"], "sum": None},
        {"who": found(("Ann", 0.95), ("Ann", 0.35), ("BO", 0.85)), "sum": []},
        absent={"sum": 0.25},
    ),
    Result(
        {"who": ["Cy"], "sum": None}, {"who": found(("Cy", 1.0)), "sum": []}, absent={"sum": 0.9}
    ),
    Result({"who": ["Di"], "sum": None}, {"who": found(("Di", 0.5)), "sum": found((None, 0.9))}),
]


def test_each_value_and_each_absence_is_judged():
    assert judge_results(read_rows(GOLD), RESULTS, "loose") == [
        Judged(0, "who", 0, 0.95, True),
        Judged(0, "who", 1, 0.35, False),
        Judged(0, "who", 2, 0.85, True),
        Judged(0, "sum", None, 0.25, False),
        Judged(1, "who", 0, 1.0, True),
        Judged(1, "sum", None, 0.9, True),
    ]


def test_calibration_error_weighs_each_bin_by_its_answers():
    confidence, right = np.array([1.0, 0.9, 0.95, 0.2, math.nan]), np.array([1, 1, 0, 0, 1]) > 0
    assert [one.answers for one in bins(confidence, right)] == [1, 3]
    assert calibration_error(confidence, right) == pytest.approx((20 + 3 * 95 - 200) / 4)


def test_ties_are_accepted_together_and_precision_may_recover():
    confidence, right = np.array([0.9] * 2 + [0.5] * 18), np.arange(20) != 1
    found = curve(confidence, right)
    assert (found.coverage.tolist(), found.precision.tolist()) == ([10, 100], [50, 95])
    assert (found.coverage_at(95), found.coverage_at(98)) == (100, 0)


class Fixed:
    name, fields, fixed, trained_on = "fixed", (), False, frozenset()

    def read_many(self, texts, fields):
        return (RESULTS[[row["text"] for row in GOLD].index(text)] for text in texts)


@pytest.mark.parametrize("given", [{"model": Fixed()}, {"predictions": RESULTS}])
def test_the_match_rule_decides_what_is_right(given):
    strict, loose = (genie.evaluate(GOLD, match=m, **given).model for m in ("strict", "loose"))
    assert (strict.coverage["98"], loose.coverage["98"]) == (50, pytest.approx(400 / 6))
    assert strict.ece == pytest.approx((25 + 35 + 85 + 15) / 6)
    assert loose.ece == pytest.approx((25 + 35 + 15 + 15) / 6)


def test_an_answer_without_a_probability_is_never_accepted():
    rows = [result_keys(result) for result in RESULTS]
    rows[0]["evidence"]["who"][0]["confidence"] = 95
    rows[1]["fields"] = {"who": ["edited"], "sum": None}
    result = genie.evaluate(GOLD, predictions=rows)
    assert result["coverage"]["90"] == pytest.approx(100 / 6)
    assert "2 of 6 answers have no confidence" in result.notes[0]


def test_a_table_gives_its_confidence_columns(tmp_path):
    rows = ["who;sum;who.confidence;sum.confidence;sum.status"]
    rows += ['"[""Ann"", ""Bo""]";;0,6;0,25;', "Cy;;1;0,9;", ";;;0,9;ambiguous"]
    (tmp_path / "out.csv").write_text("\n".join(rows))
    scores = genie.evaluate(GOLD, predictions=tmp_path / "out.csv").model
    assert (scores.answers, scores.unrated_answers, scores.coverage["98"]) == (5, 2, 40)
    assert scores.ece == pytest.approx((25 + 10) / 3)


def test_predictions_without_confidences_have_no_figures_and_no_charts(tmp_path):
    result = genie.evaluate(GOLD, predictions=GOLD, report=tmp_path / "report.html")
    assert (result["ece"], result["coverage"], result.notes) == (None, None, ())
    assert "<svg" not in (tmp_path / "report.html").read_text("utf-8")


def test_command_line_and_report(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, rows in (("gold.jsonl", GOLD), ("out.jsonl", map(result_keys, RESULTS))):
        (tmp_path / name).write_text("\n".join(map(json.dumps, rows)))
    command = ["eval", "gold.jsonl", "--predictions", "out.jsonl"]
    assert main([*command, "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores["coverage"] == {"90": 50, "95": 50, "98": 50}
    assert scores["reliability"][0] == {"answers": 1, "confidence": 25, "accuracy": 0}
    assert main([*command, "gold.jsonl", "--report", "report.html"]) == 0
    out = capsys.readouterr().out
    assert re.search(r"Calibration error +26.7 +–\s+Coverage at 90% precision +50.0 +–", out)
    diagram, chart = re.findall(
        "<svg.*?</svg>", (tmp_path / "report.html").read_text("utf-8"), re.S
    )
    assert diagram.count("<circle") == 4 and 'cx="380.0" cy="0.0"' in diagram
    assert "200.0,0.0 266.7,125.0 333.3,200.0 400.0,250.0" in chart


def rated(*groups):
    """Gold rows and results, from (how many, confidence, whether right)."""
    answers = [(sure, "a" if right else "b") for size, sure, right in groups for _ in range(size)]
    gold = [{"text": f"row {n}", "x": "a"} for n in range(len(answers))]
    return gold, [Result({"x": value}, {"x": found((value, sure))}) for sure, value in answers]


def test_the_threshold_is_what_the_rows_prove():
    # 149 right of 149 is the fewest that prove 0.98: 0.98 ** 149 < 0.05 < 0.98 ** 148.
    gold, results = rated((100, 0.99, True), (49, 0.9127, True), (51, 0.9119, False))
    result = genie.evaluate(gold, predictions=results, precision=0.98)
    assert (result.min_confidence, result["threshold"]["coverage"]) == (0.912, 74.5)
    assert "--min-confidence 0.912" in result.notes[0]
    assert genie.evaluate(gold[1:], predictions=results[1:], precision=0.98).min_confidence is None
    with pytest.raises(genie.OptionError, match="from 0 to 1"):
        genie.evaluate(gold, predictions=results, precision=98)


def test_rows_that_prove_too_little_say_what_would():
    gold, results = rated((50, 0.99, True))
    result = genie.evaluate(gold, predictions=results, precision=0.98)
    assert 99 <= result.model.threshold.more_rows <= 112
    assert "prove at most 0.941. About" in result.notes[0]
    gold, results = rated((45, 0.99, True), (5, 0.99, False))
    assert "would not help" in genie.evaluate(gold, predictions=results, precision=0.98).notes[0]
    assert "with confidences" in genie.evaluate(gold, predictions=gold, precision=0.98).notes[0]


def test_rows_that_a_model_was_trained_on_prove_nothing():
    gold, results = rated((200, 0.99, True))
    model = Fixed()
    model.read_many = lambda texts, fields: results
    assert genie.evaluate(gold, model, precision=0.98).min_confidence == 0.99
    model.trained_on = {fingerprint(row["text"]) for row in gold[:100]}
    threshold = genie.evaluate(gold, model, precision=0.98).model.threshold
    assert (threshold.rows, threshold.min_confidence) == (100, None)


def test_the_command_line_gives_the_threshold(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gold, results = rated((200, 0.75, True), (50, 0.5, False))
    for name, rows in (("gold.jsonl", gold), ("out.jsonl", map(result_keys, results))):
        (tmp_path / name).write_text("\n".join(map(json.dumps, rows)))
    command = ["eval", "gold.jsonl", "--predictions", "out.jsonl", "--match", "value"]
    assert main([*command, "--precision", "0.98"]) == 0
    assert re.search(r"precision of 0.98 +0.75\s+Coverage there +80.0", capsys.readouterr().out)
    assert main([*command, "--check", "x > 0"]) == 1
    assert "checks guide a model" in capsys.readouterr().err
