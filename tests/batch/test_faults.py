"""A fault in one document costs one row. A fault in the model stops the job, which resumes."""

from pathlib import Path

import commands
import pytest
from commands import extract, printed, raising, write_rows

from genie import ModelError

model = commands.model
TEXTS = [f"total {n}" for n in range(7)]


@pytest.mark.parametrize("error", [KeyError("x"), MemoryError(), OSError("x"), ModelError("big")])
def test_the_other_documents_of_its_batch_are_answered(model, capsys, monkeypatch, error):
    monkeypatch.setattr("genie.pipeline.run.CHUNK_TOKENS", 10)
    model.before = raising(error, at="total 1")
    assert extract(write_rows({"text": text} for text in TEXTS)) == 1
    rows = printed(capsys)
    assert [row["fields"].get("total") for row in rows] == ["0", None, *"23456"]
    assert rows[1]["error"].startswith("d.jsonl, line 2: ")


def test_a_broken_model_marks_no_document_as_done(model, capsys):
    def break_at_three(text):
        if len(model.seen) >= 3:
            raise RuntimeError("device lost")

    model.before = break_at_three
    arguments = [write_rows({"text": text} for text in TEXTS), "--out", "r.jsonl"]
    assert extract(*arguments) == 1
    assert "fails on any text (RuntimeError: device lost)" in capsys.readouterr().err
    model.before = lambda text: None
    assert (extract(*arguments), model.seen) == (0, TEXTS)
    assert "error" not in Path("r.jsonl").read_text()
