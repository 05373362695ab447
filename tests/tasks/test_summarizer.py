import json
import random

import numpy as np
import pytest

import genie
from genie import DataError, Extractor, ModelError, OptionError, Summarizer
from genie.cli import main
from genie.models.folder import load_ranker

IDLE = ["The city is for order.", "Ben sent the name.", "Dev is to order by March."]


def reports(count, seed=0):
    chance = random.Random(seed)
    rows = []
    for _ in range(count):
        news = f"Anna paid total {chance.randrange(100)} due."
        parts = chance.choices(IDLE, k=9)
        parts.insert(chance.randrange(10), news)
        rows.append({"text": " ".join(parts), "summary": news})
    return rows


@pytest.fixture(scope="module", params=["summarunner", "bertsumext", "bertsumext+options"])
def folder(request, tmp_path_factory, tiny_bert):
    arch, _, extras = request.param.partition("+")
    options = {"base": tiny_bert, "epochs": 90} if arch == "bertsumext" else {"epochs": 12}
    options |= {"segments": True, "sentence_layers": 1} if extras else {}
    out = tmp_path_factory.mktemp(arch) / "model"
    rows = reports(80)
    return genie.train(rows, out, arch=arch, learning_rate=6e-3, quiet=True, **options)


def test_it_learns_which_sentence_to_take_and_how_many(folder):
    rows = reports(10, seed=1)
    summaries = Summarizer.load(folder).summarize_many(row["text"] for row in rows)
    assert [summary.text for summary in summaries] == [row["summary"] for row in rows]


def test_a_long_text_is_scored_to_its_end_with_true_offsets(folder):
    text = f"🧾 [CLS] \ud800 {' '.join(IDLE * 60)} {'word ' * 300}.\n\nAnna paid total\n7 due."
    summary = Summarizer.load(folder).summarize(text, sentences=3)
    assert summary.text.endswith("Anna paid total 7 due.") and len(summary.sentences) == 3
    assert all(text[one.start : one.end] == one.text for one in summary.sentences)


def test_scores_do_not_depend_on_the_batch(folder):
    ranker = load_ranker(folder.path).ranker
    short, long = IDLE[:2], IDLE * 7
    np.testing.assert_allclose(
        ranker.scores([long, short])[1], ranker.scores([short])[0], atol=1e-4
    )


def test_limits_and_mistakes(folder, trained):
    summarizer = Summarizer.load(folder)
    assert summarizer.summarize(" \n").sentences == ()
    assert 5 <= len(summarizer.summarize(reports(1)[0]["text"], tokens=11).text.split()) <= 11
    with pytest.raises(OptionError, match="above 0"):
        summarizer.summarize("Text.", sentences=0)
    with pytest.raises(DataError, match="takes a list"):
        summarizer.summarize_many("Text.")
    with pytest.raises(ModelError, match="is a summariser"):
        Extractor.load(folder)
    with pytest.raises(ModelError, match="does not summarise"):
        Summarizer.load(trained)


def test_the_commands(folder, tmp_path, capsys):
    rows, data = reports(3, seed=2), tmp_path / "rows.jsonl"
    data.write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert main(["summarize", str(data), "--model", str(folder.path)]) == 0
    written = [json.loads(line)["summary"] for line in capsys.readouterr().out.splitlines()]
    assert written == [row["summary"] for row in rows]
    assert main(["eval", str(data), "--model", str(folder.path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rouge2"] == 100
