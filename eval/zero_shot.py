"""The default model, with no training on the data, beside prompted flan-t5-base and a QA model.

Answers are kept in WORK, so the same command goes on from where it stopped, and two commands
with different --models can share the work. It prints the table of docs/benchmarks.md.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tabulate import tabulate

from eval.extractive_qa import ExtractiveQa
from genie import Extractor, Field
from genie.data import read_rows
from genie.metrics import f1_score
from genie.metrics.matching import Match
from genie.metrics.reliability import calibration_error, judge_results
from genie.models.adapter import BASE
from genie.models.folder import Trained
from genie.normalize import Conventions
from genie.rows import Row
from training import kleister, mit_restaurant, sroie
from training.default.held_out import false_share, held_out

QA_MODEL = "distilbert/distilbert-base-cased-distilled-squad"
# An answer counts if the model holds it more likely than not.
QA_THRESHOLD = 0.5
MODELS: dict[str, Callable[[], Extractor]] = {
    "default": Extractor.load,
    "prompted": lambda: Extractor.load(BASE),
    "qa": lambda: Extractor(
        Trained("tagger", ExtractiveQa(QA_MODEL, QA_THRESHOLD)), QA_MODEL, Conventions()
    ),
}
CONTRACT_FIELDS = {
    "effective_date": Field(
        "effective_date", "date", description="the date on which this agreement takes effect"
    ),
    "jurisdiction": Field(
        "jurisdiction", "text", description="the state or country whose laws govern this agreement"
    ),
    "party": Field(
        "party",
        "text",
        True,
        description="the name of each company or person making this agreement",
    ),
    "term": Field("term", "duration", description="how long this agreement stays in force"),
}

# Each row's answers, by its id.
Stored = dict[str | None, dict[str, Any]]


class Benchmark(NamedTuple):
    """every: the step between the rows of a sample."""

    rows: Callable[[Path], Sequence[Row]]
    field: Callable[[str], Field]
    match: Match
    every: int


def _text(name: str) -> Field:
    return Field(name, "text")


BENCHMARKS = {
    "mit": Benchmark(
        lambda root: read_rows(mit_restaurant.mit_restaurant(root / "mit-restaurant")["test"]),
        lambda name: Field(name, "text", many=True),
        "strict",
        8,
    ),
    "sroie": Benchmark(
        lambda root: read_rows(sroie.sroie(root / "sroie")["test"]), _text, "loose", 3
    ),
    "kleister": Benchmark(
        lambda root: read_rows(kleister.kleister(root / "kleister-nda")["dev"]),
        CONTRACT_FIELDS.__getitem__,
        "upper",
        8,
    ),
    "slurp": Benchmark(lambda root: held_out(root, "test")["slurp"], _text, "loose", 2),
    "cord": Benchmark(lambda root: held_out(root, "test")["cord"], _text, "loose", 3),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--models", nargs="*", choices=MODELS, default=list(MODELS))
    parser.add_argument("--data", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    parser.add_argument("--sample", action="store_true", help="take one row in a few, evenly")
    args = parser.parse_args()

    args.work.mkdir(parents=True, exist_ok=True)
    load = cache(lambda model: MODELS[model]())
    lines = []
    for data in args.data:
        benchmark = BENCHMARKS[data]
        rows = benchmark.rows(args.corpora)[:: benchmark.every if args.sample else 1]
        for model in MODELS:
            file = args.work / f"{data}-{model}.jsonl"
            if model in args.models:
                answer(load(model), rows, benchmark, file)
            if (answers := _stored(file)).keys() >= {row.id for row in rows}:
                lines.append((data, len(rows), model, *score(rows, answers, benchmark.match)))
    head = ("Data", "Rows", "Model", "F1", "Absent fields given a value, %", "ECE")
    print(tabulate(lines, head, tablefmt="github", floatfmt=".1f"))


def answer(extractor: Extractor, rows: Sequence[Row], benchmark: Benchmark, file: Path) -> None:
    done = _stored(file)
    waiting = [row for row in rows if row.id not in done]
    asks = (extractor.ask(row.text, list(map(benchmark.field, row.fields))) for row in waiting)
    with file.open("a", encoding="utf-8") as out:
        for row, result in zip(waiting, extractor.read_each(asks), strict=True):
            judged = judge_results([row], [result], benchmark.match)
            rated = [(one.confidence, one.right) for one in judged]
            line = {"id": row.id, "fields": result.fields, "rated": rated}
            print(json.dumps(line), file=out, flush=True)


def score(rows: Sequence[Row], answers: Stored, match: Match) -> tuple[float | None, ...]:
    given = [answers[row.id]["fields"] for row in rows]
    confidence, right = np.array([pair for row in rows for pair in answers[row.id]["rated"]]).T
    ece = calibration_error(confidence, right.astype(bool))
    return f1_score(rows, given, match=match), false_share(rows, given), ece


def _stored(file: Path) -> Stored:
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    return {row["id"]: row for row in map(json.loads, lines)}


if __name__ == "__main__":
    main()
