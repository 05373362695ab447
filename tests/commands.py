"""`genie extract` in a folder of its own, with the real `Extractor` over a model of patterns."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import PatternModel

from genie.cli import main
from genie.models.folder import Trained
from genie.models.protocol import Answer


class NextWord(PatternModel):
    """Quotes the word after a field's name, unless the field's description is a pattern.

    seen: the texts that it has answered. before: is called with each text, and may raise.
    """

    shares_encoding, absence = True, 1.0

    def __init__(self, vocabulary):
        super().__init__(vocabulary, window=100_000)
        self.loads, self.seen, self.before = 0, [], lambda text: None

    def load(self, *_):
        self.loads += 1
        return Trained("t5", self)

    def answer(self, requests, attention):
        for text in (request.passage.text for request in requests):
            self.before(text)
            self.seen.append(text)
        return super().answer(requests, attention)

    def quotes(self, passage, spec):
        pattern = spec.field.description or rf"(?<={re.escape(spec.field.name)} )\S+"
        if spec.columns and not spec.field.description:
            cells = (rf"(?P<{column.field.name}>\S+)" for column in spec.columns)
            pattern = " ".join([re.escape(spec.field.name), *cells])
        field = replace(spec.field, description=pattern)
        found = super().quotes(passage, replace(spec, field=field))
        return found or [Answer(None, None, self.absence)]


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch, vocabulary):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_bytes("🧾\r\ntotal 9.00".encode())
    model = NextWord(vocabulary)
    monkeypatch.setattr("genie.extractor.load_model", model.load)
    monkeypatch.setattr("genie.pipeline.run.CHUNK_TOKENS", 0)  # one document at a time
    return model


def raising(error, at):
    """For `model.before`."""

    def before(text):
        if text == at:
            raise error

    return before


def extract(*arguments):
    return main(["extract", *arguments, "--field", "total"])


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def write_rows(rows, name="d.jsonl"):
    Path(name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return name
