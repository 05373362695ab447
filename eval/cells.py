"""The cells of the comparison: one model, trained and run on one corpus."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import genie
from genie.data import read_rows
from genie.metrics.answers import from_model
from genie.metrics.matching import Match
from training import mit_restaurant, rows, sgd, slavicner, sroie

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MODELS: dict[str, dict[str, Any]] = {
    "t5": {},
    "tagger": {"arch": "tagger"},
    "lstm": {"arch": "lstm"},
    "lstm-additive": {"arch": "lstm", "attention": "additive"},
    "lstm-none": {"arch": "lstm", "attention": "none"},
    "tagger-bilstm": {"arch": "tagger", "base": "bilstm"},
}


@dataclass(frozen=True)
class Benchmark:
    """corpus: the folder that the recipe reads. prefix: which of its splits to use.

    minutes: the most that any model may take, on one core.
    """

    corpus: str
    recipe: rows.Recipe
    minutes: float
    models: tuple[str, ...] = ("t5", "tagger", "lstm")
    prefix: str = ""
    match: Match = "strict"
    reference_date: str | None = None
    options: dict[str, dict[str, Any]] = field(default_factory=dict)

    def split(self, work: Path, name: str) -> Path:
        return work / self.corpus / f"{self.prefix}{name}.jsonl"


BENCHMARKS = {
    "mit": Benchmark("mit-restaurant", mit_restaurant.mit_restaurant, 20, tuple(MODELS)),
    "sroie": Benchmark("sroie", sroie.sroie, 10, match="loose"),
    "sgd": Benchmark("sgd", sgd.sgd, 15, reference_date=sgd.TODAY),
    "polish": Benchmark(
        "slavicner", slavicner.slavicner, 10, options={"tagger": {"base": MULTILINGUAL}}
    ),
    "cyrillic": Benchmark("slavicner", slavicner.slavicner, 10, ("t5",), prefix="cyrillic-"),
}


@dataclass(frozen=True)
class Cell:
    work: Path
    data: str
    model: str

    @property
    def folder(self) -> Path:
        return self.work / f"{self.data}-{self.model}"

    @property
    def readings(self) -> dict[str, str]:
        """Each way in which the model is scored, with the type that its fields are asked as."""
        plain = {"tagger-plain": "text"} if self.model == "tagger" else {}
        return {self.model: "auto", **plain}

    def file(self, name: str) -> Path:
        return self.work / "cells" / f"{self.data}-{name}"

    @property
    def is_done(self) -> bool:
        return self.file(f"{self.model}.speed.json").exists()

    def record(self) -> dict[str, float]:
        files = (self.file(f"{self.model}.{part}.json") for part in ("training", "speed"))
        return {k: v for f in files if f.exists() for k, v in json.loads(f.read_bytes()).items()}

    def run(self, minutes: float | None) -> None:
        benchmark = BENCHMARKS[self.data]
        self.file("").parent.mkdir(exist_ok=True)
        if not self.folder.exists():
            started, dev = time.monotonic(), benchmark.split(self.work, "dev")
            outcome = genie.train(
                benchmark.split(self.work, "train"),
                self.folder,
                dev=dev if dev.exists() else None,
                minutes=minutes or benchmark.minutes,
                reference_date=benchmark.reference_date,
                **MODELS[self.model] | benchmark.options.get(self.model, {}),
            )
            taken = (time.monotonic() - started) / 60
            self._note("training", minutes=taken, epochs=outcome.epochs, dev_f1=outcome.f1 or 0)

        extractor = genie.Extractor.load(self.folder, reference_date=benchmark.reference_date)
        gold = read_rows(benchmark.split(self.work, "test"))
        speeds = []
        for name, kind in self.readings.items():
            fields = [genie.Field(own.name, type=kind) for own in extractor.fields]
            answers = from_model(extractor, gold, fields)
            speeds.append(answers.documents_per_second or 0)
            lines = (
                json.dumps({"id": row.id, "fields": answer.fields}) + "\n"
                for row, answer in zip(gold, answers.rows, strict=True)
                if answer
            )
            self.file(f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
        self._note("speed", documents_per_second=speeds[0])

    def _note(self, part: str, **figures: float) -> None:
        rounded = {name: round(figure, 1) for name, figure in figures.items()}
        self.file(f"{self.model}.{part}.json").write_text(json.dumps(rounded), encoding="utf-8")
