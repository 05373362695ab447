"""Rows with summaries, `genie summarize` and ROUGE, around a stand-in that keeps the lead."""

import json
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from rouge_score.rouge_scorer import RougeScorer

import genie
from genie import DataError, OptionError, Result
from genie.cli import main
from genie.documents import as_document
from genie.result import Sentence, Summary
from genie.tasks.summarisation import read_summaries
from genie.tasks.summarisation.evaluation import Rouge
from genie.tasks.summarisation.rows import SummaryRow
from genie.text.sentences import sentence_spans

GOLD = [
    {
        "id": "a",
        "text": "Sales rose in March. It rained all day.",
        "summary": "Sales rose in March.",
    },
    {
        "id": "b",
        "text": "Nobody came to town. Costs fell by half.",
        "summary": "Costs fell by half.",
    },
]


class Lead:
    name = "lead"

    def load(self, model, device=None):
        return self

    def summarize_many(self, texts, sentences=None, tokens=None):
        for text in (as_document(one).text for one in texts):
            spans = sentence_spans(text)[: sentences or 1]
            chosen = tuple(Sentence(text[start:end], start, end, 0.5) for start, end in spans)
            yield Summary(" ".join(sentence.text for sentence in chosen), chosen)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(
        sys.modules, "genie.tasks.summarisation.summarizer", SimpleNamespace(Summarizer=Lead())
    )
    Path("gold.jsonl").write_text("".join(json.dumps(row) + "\n" for row in GOLD))
    Path("lead").mkdir()
    Path("lead/genie.json").write_text('{"architecture": "summarunner"}')


def test_a_summary_is_a_string_or_sentences():
    Path("d.csv").write_text('News\nID;Body;Summary;url\n1;Long;"[""A b."", ""C d.""]";x\n')
    assert read_summaries("d.csv", "body") == [
        SummaryRow("Long", "A b.\nC d.", "1", "d.csv, row 3")
    ]
    assert read_summaries(iter([{"text": "Long", "summary": " Short "}]))[0].summary == "Short"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no rows"),
        ([{"text": "a", "gist": "b"}], 'row 1: no column "summary". Found: "text", "gist"'),
        ([{"text": "a", "summary": None}], "the summary is empty"),
        ([{"text": " ", "summary": "b"}], "the text is empty"),
        ([{"text": "a", "summary": {"b": 1}}], "a list of sentences"),
    ],
)
def test_bad_rows_are_named(rows, message):
    with pytest.raises(DataError, match=message):
        read_summaries(rows)


def test_output_reads_back_with_its_failures(capsys):
    Path("a.txt").write_text("One fine day. Then another day.")
    assert (
        main(["summarize", "gold.jsonl", "a.txt", "gone.txt", "-m", "lead", "-o", "o.jsonl"]) == 1
    )
    first, _, file, failed = map(json.loads, Path("o.jsonl").read_text().splitlines())
    sentence = {"text": "Sales rose in March.", "start": 0, "end": 20, "score": 0.5}
    assert first == GOLD[0] | {"sentences": [sentence]}
    assert (file["path"], failed["summary"], "error" in failed) == ("a.txt", None, True)
    assert len(read_summaries("o.jsonl")) == 3
    assert genie.evaluate("gold.jsonl", predictions="o.jsonl").rouge1 == 50
    assert main(["summarize", "gold.jsonl", "-m", "lead", "-o", "gold.jsonl", "--overwrite"]) == 1
    assert main(["summarize", "gold.jsonl", "-m", "lead", "-o", "out.tsv"]) == 1
    assert main(["summarize", "gold.jsonl", "-m", "lead", "--sentences", "0"]) == 2


def test_a_terminal_gets_inert_text(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main(["summarize", "--text", "A [red]\x1b[2J day", "-m", "lead"]) == 0
    assert capsys.readouterr().out.strip() == r"A [red]\x1b[2J day"


def test_english_scores_are_the_packages_own():
    reference = ["The U.S. banks were running low_cost tests.", "Prices rose 3.5% on Monday."]
    summary = ["On Monday the price rises by 3.5%.", "A bank runs the tests."]
    own = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
    wanted = own.score("\n".join(reference), "\n".join(summary)).values()
    assert Rouge().score(" ".join(reference), " ".join(summary)) == [s.fmeasure for s in wanted]


def test_listed_sentences_need_no_full_stops():
    gold = [{"text": "...", "summary": ["sales up", "costs down"]}]
    assert genie.evaluate(gold, predictions=[{"summary": "costs down\nsales up"}]).rougeL == 100


def test_words_in_any_script_count():
    tokens = Rouge().tokenize("Żo\u0301łw, Москва 서울에 हिन्दी 東京へ。")
    assert tokens == ["żółw", "москва", "서울에", "हिन्दी", "東", "京", "へ"]


def test_several_systems_are_compared(capsys):
    Path("p.csv").write_text("id,summary\nb,Costs fell by half.\na,Sales rose in March.\n")
    command = ["eval", "gold.jsonl", "-m", "lead", "--predictions", "p.csv"]
    assert main(command) == 0
    assert re.search(r"ROUGE-L +50.0 +100.0", capsys.readouterr().out)
    assert main([*command, "--json"]) == 0
    lead, perfect = json.loads(capsys.readouterr().out)["models"]
    assert (lead["rouge2"], lead["intervals"]["rouge2"]) == (50, [0, 100])
    gap = {"baseline": "lead", "f1": 50, "interval": [0, 100], "p_value": 1}
    assert perfect["differences"]["rouge1"] == gap


def test_python_objects_and_streams():
    summaries = Lead().summarize_many(row["text"] for row in GOLD)
    assert genie.evaluate(iter(GOLD), predictions=summaries).rouge1 == 50
    assert genie.evaluate(GOLD, Lead(), sentences=2).rouge1 == pytest.approx(200 / 3)
    partial = genie.evaluate(GOLD, predictions=GOLD[:1])
    assert (partial.rougeL, partial.model.unanswered_rows) == (50, 1)


def test_a_field_may_be_called_summary():
    def read_many(texts, fields):
        return (Result({"summary": "Costs fell by half."}, {"summary": []}) for _ in texts)

    extractor = SimpleNamespace(
        name="x", fields=(), fixed=False, trained_on=(), read_many=read_many
    )
    assert genie.evaluate(GOLD, extractor).f1 == 50
    assert genie.evaluate(GOLD, predictions=GOLD, match="strict").f1 == 100
    tickets = [row | {"owner": "Ann"} for row in GOLD]
    assert genie.evaluate(tickets, predictions=tickets).f1 == 100
    with pytest.raises(OptionError, match="score each kind apart"):
        genie.evaluate(GOLD, [extractor, Lead()])
    with pytest.raises(OptionError, match="report is for fields"):
        genie.evaluate(GOLD, "lead", report="r.html")


def test_summaries_are_read_without_torch():
    code = "import sys, genie.tasks.summarisation as s; s.read_summaries('gold.jsonl'); "
    subprocess.run([sys.executable, "-c", code + "assert 'torch' not in sys.modules"], check=True)
