"""A model for the tests of `genie extract`, which quotes the word after a field's name."""

import json
import re
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from genie import Evidence, Result, SchemaError
from genie.cli import main


def find(name, text):
    for found in re.finditer(rf"{name} (\S+)", text):
        page = text.count("\f", 0, found.start()) + 1 if "\f" in text else None
        entry = Evidence(found[1], found[1], *found.span(1), 0.9, page=page)
        unsettled = {"value": None, "confidence": 0.5, "method": "ambiguous", "unit": "EUR"}
        is_ambiguous = found[1] == "1.234"
        yield replace(entry, **unsettled, readings=("1.234", "1234")) if is_ambiguous else entry


class StandIn:
    """seen: the texts that it has answered. stop_at: the text at which Ctrl-C is pressed."""

    fields = ()

    def __init__(self):
        self.loads, self.seen, self.stop_at, self.least = 0, [], "interrupt", None

    def load(self, model, **options):
        self.loads += 1
        self.least = options["min_confidence"]
        return self

    def read_many(self, texts, fields):
        for text in texts:
            if text == self.stop_at:
                raise KeyboardInterrupt
            if fields[0].name == "unknown":
                raise SchemaError("no such field")
            self.seen.append(text)
            yield self.read(text, fields)

    def read(self, text, fields):
        """With a threshold, everything needs review."""
        status = "review" if self.least else None
        evidence = {f.name: [replace(e, status=status) for e in find(f.name, text)] for f in fields}
        values = {name: [e.value for e in found] for name, found in evidence.items()}
        values |= {f.name: next(iter(values[f.name]), None) for f in fields if not f.many}
        if not self.least:
            return Result(values, evidence)
        absent = {name: 0.8 for name, found in evidence.items() if not found}
        return Result(values, evidence, absent=absent, needs_review=list(values))


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_bytes("🧾\r\ntotal 9.00".encode())
    model = StandIn()
    monkeypatch.setitem(sys.modules, "genie.extractor", SimpleNamespace(Extractor=model))
    return model


def extract(*arguments):
    return main(["extract", *arguments, "--field", "total"])


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def write_rows(rows, name="d.jsonl"):
    Path(name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return name
