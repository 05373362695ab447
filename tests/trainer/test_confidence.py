"""Calibration, thresholds, review marks, and the verifier."""

import random
import re
import time

import numpy as np
import pytest
from conftest import NAMES, PatternModel, payments

import genie
from genie import Extractor, Field, OptionError, UnsureValueError
from genie.confidence.calibration import Calibration, Features, tally
from genie.data import read_rows
from genie.metrics.reliability import calibration_error
from genie.models.folder import Trained
from genie.models.lstm import LstmConfig, LstmNetwork
from genie.normalize import Conventions
from genie.schema import FieldSpec
from genie.trainer.alignment import align
from genie.trainer.calibration import Calibrator, Scored, fit_calibration
from genie.trainer.context import open_context
from genie.trainer.options import TrainOptions

CODE = Field("code", description=r"[A-Z]\d!?", many=True)


def overconfident(count, seed):
    """A model that says p is right p³ of the time, and half as often without a quote."""
    chance = random.Random(seed)
    for row in range(count):
        sure, unquoted = chance.random() ** 0.3, chance.random() < 0.2
        right = chance.random() < sure**3 / (1 + unquoted)
        yield Scored(row, Features("total", False, sure, sure, unquoted=unquoted), right)


def test_calibration_mends_an_overconfident_model_on_new_answers():
    calibration, _ = fit_calibration(list(overconfident(1000, seed=0)))
    _, features, right = zip(*overconfident(4000, seed=1), strict=True)
    raw = np.array([one.confidence for one in features])
    mended = np.array([calibration.probability(one) for one in features])
    assert calibration_error(raw, np.array(right)) > 20
    assert calibration_error(mended, np.array(right)) < 4
    assert calibration.weights["unquoted"] < -0.5


def test_a_threshold_seldom_breaks_its_promise():
    chance, broken = np.random.default_rng(0), 0
    for _ in range(200):
        sure = chance.uniform(0.6, 1, 600)
        calibration = Calibration({}, 600, tally(sure, chance.random(600) < sure))
        try:
            broken += (1 + calibration.threshold(0.85)) / 2 < 0.85
        except OptionError:
            pytest.fail("600 answers can prove 0.85")
    assert broken <= 20


def test_an_unproven_precision_says_how_many_more_rows_would_prove_it():
    def flawless(rows):
        return Calibration({}, rows, tally([0.99] * rows, [True] * rows))

    with pytest.raises(OptionError, match=r"prove at most 0\.941") as refusal:
        flawless(50).threshold(0.98)
    more = int(re.search(r"About (\d+) more", str(refusal.value))[1])
    assert 99 <= more < 115 and flawless(50 + more).threshold(0.98) == 0.99
    with pytest.raises(OptionError, match="would not help"):
        Calibration({}, 10, tally([0.9] * 10, [True, False] * 5)).threshold(0.98)


def test_a_threshold_marks_every_answer_and_drops_none(reader):
    fields = [CODE, Field("other", description="Z9")]
    plain, marked = (reader.read("A1 and B2!", fields, min_confidence=p) for p in (None, 0.8))
    assert marked.fields == plain.fields == {"code": ["A1", "B2!"], "other": None}
    assert [one.status for one in marked.evidence["code"]] == ["review", "accepted"]
    assert marked.needs_review == ["code"] and marked.absent == {"other": 1}
    assert plain.needs_review is None and plain.evidence["code"][0].status is None


def test_an_ambiguous_value_always_needs_review(reader):
    result = reader.read(
        "by 04/05/2026", [Field("due", "date", description=r"0\S+")], min_confidence=0
    )
    assert result.needs_review == ["due"]


def test_extract_raises_where_a_bare_value_would_hide_the_doubt(reader):
    assert reader.extract("B2!", CODE, min_confidence=0.8) == ["B2!"]
    with pytest.raises(UnsureValueError) as doubt:
        reader.extract("A1", CODE, min_confidence=0.8)
    assert (doubt.value.value, doubt.value.confidence) == (["A1"], 0.5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"precision": 0.9}, "not calibrated"),
        ({"precision": 98}, "from 0 to 1"),
        ({"min_confidence": "high"}, "from 0 to 1"),
        ({"precision": 0.9, "min_confidence": 0.5}, "not both"),
    ],
)
def test_a_threshold_that_cannot_be_set_is_refused(reader, options, cause):
    with pytest.raises(OptionError, match=cause):
        reader.read("A1", [CODE], **options)


def test_requests_that_differ_share_a_batch(reader):
    asks = [
        reader.ask("A1", [CODE], min_confidence=0.8),
        reader.ask("x y", [Field("a", description="y")]),
    ]
    assert [(r.fields, r.needs_review) for r in reader.read_each(asks)] == [
        ({"code": ["A1"]}, ["code"]),
        ({"a": "y"}, None),
    ]


def test_training_calibrates_with_enough_rows_and_else_says_so(tmp_path, capsys):
    options = {"arch": "tagger", "base": "bilstm", "epochs": 8}
    few = Extractor.load(genie.train(payments(100), tmp_path / "few", **options))
    assert "About 25 held-out rows would do" in capsys.readouterr().err and not few.calibrated
    out = genie.train(
        payments(100), tmp_path / "many", dev=payments(60, seed=1), **options | {"epochs": 30}
    )
    result = Extractor.load(out, precision=0.9).read("total 4 and order x and from the city")
    assert result.fields == {"name": None, "total": "4"}
    assert result.absent["name"] > 0.9 and result.needs_review is not None
    with pytest.raises(OptionError, match="more would do"):
        Extractor.load(out, precision=0.995)


def transfers(count, seed, by_context):
    """The pattern takes the first name. It is right where it follows "from", or else by chance."""
    chance = random.Random(seed)
    for _ in range(count):
        (first, second), right = chance.sample(NAMES, 2), chance.random() < 0.6
        words = ("from", "to") if right or not by_context else ("to", "from")
        text = f"sent {words[0]} {first} {words[1]} {second}"
        yield {"text": text, "fields": {"name": first if right else second}}


@pytest.mark.parametrize("by_context", [True, False])
def test_a_verifier_is_kept_only_where_it_helps(tmp_path, vocabulary, by_context):
    model = PatternModel(vocabulary, 64)
    model.network = LstmNetwork(
        LstmConfig(vocabulary.tokenizer.get_vocab_size(), "dot", 16, 16, 16, 8)
    )
    trained = Trained("t5", model, [FieldSpec(Field("name", "text", description="|".join(NAMES)))])
    rows = [align(row, Conventions()) for row in read_rows(list(transfers(40, 0, by_context)))]
    development = read_rows(list(transfers(150, 1, by_context)))
    with open_context(tmp_path / "out", "", TrainOptions(quiet=True), time.monotonic()) as context:
        done = Calibrator(trained, rows, development, Conventions(), context).run()
    assert bool(done.verifier) == by_context
    texts = ["sent from Ben to Cara", "sent to Ben from Cara"]
    results = Extractor(done, "", Conventions()).read_many(texts)
    right, wrong = (result.evidence["name"][0].confidence for result in results)
    assert (right > 0.85 and wrong < 0.15) if by_context else right == wrong
