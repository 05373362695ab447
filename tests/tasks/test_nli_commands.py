"""Training, using and scoring an NLI model."""

import json
import random
import re
from itertools import count, islice
from pathlib import Path

import pytest
from safetensors.torch import load_file

import genie
from genie import DataError, ModelError, OptionError
from genie.cli import main
from genie.tasks.nli.rows import read_labelled_pairs
from genie.trainer.loop import Loop
from training.snli import snli

LABELS = ["entailment", "neutral", "contradiction"]
WORDS = ["runs", "sleeps", "moves", "rests", "wins", "dog", "cat", "fox", "hen"]
EXTRACTOR = Path(__file__).parents[1] / "format1" / "t5"


def pairs(size):
    """Neither sentence alone gives the label away."""
    chance = random.Random(size)
    for number in range(size):
        who, does, said = chance.choice(WORDS[5:]), chance.randrange(2), chance.randrange(3)
        label = "neutral" if said == 2 else LABELS[2 * (does != said)]
        premise = f"{who} {WORDS[does]} {number}"
        yield {"premise": premise, "hypothesis": f"{who} {WORDS[2 + said]}", "label": label}


def write(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(name)


@pytest.fixture(scope="module")
def glove(tmp_path_factory):
    path, chance = tmp_path_factory.mktemp("vectors") / "glove.txt", random.Random(0)
    lines = (" ".join([word, *(f"{chance.gauss():.3f}" for _ in range(16))]) for word in WORDS)
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory, glove):
    place = tmp_path_factory.mktemp("nli")
    data, out = write(place / "train.jsonl", pairs(140)), str(place / "model")
    options = ["--base", str(glove), "--epochs", "30", "--remove-shared", "--quiet"]
    assert main(["train", data, "--arch", "nli", "--out", out, *options]) == 0
    return out


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_trained_model_judges_new_pairs(folder, glove):
    verifier = genie.Verifier.load(folder)
    found = verifier.verify("Hen sleeps 901", "hen moves")
    assert (found.label, list(found.probabilities)) == ("contradiction", LABELS)
    assert sum(found.probabilities.values()) == pytest.approx(1) and found.confidence > 0.5
    endless = ((f"dog runs {number}", "dog moves") for number in count())
    assert {one.label for one in islice(verifier.verify_many(endless), 3)} == {"entailment"}
    assert genie.evaluate(pairs(60), verifier).accuracy > 90
    card = Path(folder, "README.md").read_text()
    assert "`glove.txt`" in card and str(glove.parent) not in card


def test_an_interrupted_run_resumes_with_its_optimiser(glove, monkeypatch):
    step, seen = Loop._step, []

    def watched(loop, *batch):
        seen.append((loop.progress.steps, {k for s in loop.optimizer.state.values() for k in s}))
        if len(seen) == 3:
            raise KeyboardInterrupt
        return step(loop, *batch)

    monkeypatch.setattr(Loop, "_step", watched)
    options = {"arch": "nli", "base": glove, "pooling": "mean", "epochs": 4, "quiet": True}
    with pytest.raises(KeyboardInterrupt):
        genie.train(pairs(20), "model", **options)
    genie.train(pairs(20), "model", **options)
    assert seen[3] == (2, {"step", "square_avg"})
    assert not any("attention" in name for name in load_file("model/model.safetensors"))


def test_verify_writes_rows_that_score_as_the_model_does(folder, capsys):
    rows = [*pairs(30), {"premise": "dog runs", "hypothesis": "cat wins", "label": "-"}]
    gold = write("gold.jsonl", rows)
    assert main(["verify", gold, "-m", folder, "--out", "out.jsonl"]) == 0
    assert main(["eval", gold, "-m", folder, "--predictions", "out.jsonl", "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    own, written = scores["models"]
    assert scores["rows"] == 30 and "no label" in scores["notes"][0]
    assert own["accuracy"] == written["accuracy"] > 90
    assert own["ece"] == pytest.approx(written["ece"], abs=0.01)
    assert len(read_labelled_pairs("out.jsonl")) == 31


def test_verify_a_pair_in_place(folder, capsys, monkeypatch):
    command = ["verify", "-m", folder, "--premise", "fox runs 7", "--hypothesis", "fox wins"]
    assert main(command) == 0
    assert json.loads(capsys.readouterr().out)["label"] == "neutral"
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert main(command) == 0
    assert capsys.readouterr().out.startswith("neutral (entailment 0.0")


def test_a_bad_row_keeps_its_place(folder, capsys):
    Path("pairs.csv").write_text("ID;Premise;Hypothesis\na;dog runs;\nb;dog runs 1;dog moves\n")
    assert main(["verify", "pairs.csv", "-m", folder]) == 1
    bad, good = map(json.loads, capsys.readouterr().out.splitlines())
    assert "pairs.csv, row 2: the hypothesis is empty" in bad["error"]
    assert (good["id"], good["label"]) == ("b", "entailment")


def test_accuracy_of_predictions(capsys):
    given = ["Entailment", 1, "2", -1, 0.0]
    gold = [{"premise": f"p{n}", "hypothesis": "h", "label": x} for n, x in enumerate(given)]
    answers = [{"label": label} for label in (0, "CONTRADICTION", 2, 0, None)]
    result = genie.evaluate(gold, predictions=answers)
    assert (result.accuracy, result.model.unanswered_rows, result.model.ece) == (50, 1, None)
    assert result.model.confusion["neutral"]["contradiction"] == 1
    files = write("gold.jsonl", gold), write("out.jsonl", answers)
    assert main(["eval", files[0], "--predictions", *files]) == 0
    assert re.search(r"Accuracy +100.0 +50.0\s+95% interval +100.0 to", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"label": "yes"}, 'row 1: the label is "yes"'),
        ({"label": "-"}, "no labelled pairs"),
        ({"premise": None}, "row 1: the premise is null"),
        ({"premise": "x" * 200_001}, "past the limit"),
    ],
)
def test_bad_rows_are_refused(change, message):
    with pytest.raises(DataError, match=message):
        genie.train([next(pairs(1)) | change], "model", arch="nli")


def test_mistakes_name_their_remedy(folder, capsys):
    with pytest.raises(ModelError, match="genie verify"):
        genie.Extractor.load(folder)
    with pytest.raises(ModelError, match="--arch nli"):
        genie.Verifier.load(EXTRACTOR)
    with pytest.raises(DataError, match="For one pair, use `verify`"):
        list(genie.Verifier.load(folder).verify_many(("ab", "cd")))
    with pytest.raises(OptionError, match="no default NLI model"):
        genie.evaluate(pairs(3))
    with pytest.raises(OptionError, match="pooling does not apply"):
        genie.train([], "model", pooling="mean")
    gold = write("gold.jsonl", pairs(3))
    assert main(["verify", gold, "-m", folder, "--out", gold, "--overwrite"]) == 1
    assert main(["verify", "-m", folder, "--premise", "dog runs"]) == 1
    assert re.search("also an input.*\n.*both --premise and", capsys.readouterr().err)


def test_the_full_release_of_snli_is_taken_as_it_is(tmp_path):
    record = {"annotator_labels": ["neutral"], "sentence1": "A.", "sentence2": "B."}
    for split in ("train", "dev", "test"):
        write(f"snli_1.0_{split}.jsonl", [record | {"gold_label": x} for x in ("neutral", "-")])
    for data in (snli(tmp_path)["train"], "snli_1.0_train.jsonl"):
        rows = read_labelled_pairs(data)
        assert [(row.text, row.label) for row in rows] == [("A.\nB.", "neutral"), ("A.\nB.", None)]
