"""Models with no training on the data: the packaged ones, or any folder or checkpoint.

Answers are kept in WORK, so the same command goes on from where it stopped, and two commands can
share the work. It prints the table of docs/benchmarks.md.
"""

import argparse
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import PdfDocument
from tabulate import tabulate

from eval.extractive_qa import ExtractiveQa
from genie import Extractor, Field
from genie.data import read_rows
from genie.metrics import calibration_error, f1_score, judge_results
from genie.metrics.matching import Match
from genie.models.folder import Trained
from genie.normalize import Conventions
from genie.rows import Row
from training import deepform, kleister, mit_restaurant, receipt_items, sroie
from training.default.held_out import Case, cases, false_share, records_f1
from training.markup import written
from training.public.records import cord

QA_MODEL = "distilbert/distilbert-base-cased-distilled-squad"
# An answer counts if the model holds it more likely than not.
QA_THRESHOLD = 0.5
CONTRACT_FIELDS = [
    Field("effective_date", "date", description="the date on which this agreement takes effect"),
    Field(
        "jurisdiction", "text", description="the state or country whose laws govern this agreement"
    ),
    Field(
        "party",
        "text",
        True,
        description="the name of each company or person making this agreement",
    ),
    Field("term", "duration", description="how long this agreement stays in force"),
]
RECEIPT_FIELDS = [Field(name, "text") for name in ("company", "date", "address", "total")]
HEAD = (
    "Data",
    "Rows",
    "Model",
    "F1",
    "Choices right",
    "Absent given a value",
    "Whole records",
    "ECE",
)

# Each row's answers, by its id.
Stored = dict[str | None, dict[str, Any]]


class Benchmark(NamedTuple):
    """cases: those of every so many rows. sample: the step between the rows of a sample."""

    cases: Callable[[Path, int], Iterable[Case]]
    match: Match
    sample: int
    locale: str | None = None


def _asked(rows: Iterable[dict[str, Any]], fields: Iterable[Field], step: int) -> list[Case]:
    return [Case(row, list(fields)) for row in read_rows(list(rows)[::step])]


def _scans(root: Path, step: int, as_text: bool) -> list[Case]:
    rows = [
        row if as_text else {"id": row["id"], "file": str(scan), "fields": row["fields"]}
        for row in sroie.sroie(root / "sroie")["test"]
        if (scan := root.resolve() / "sroie-images" / f"{row['id']}.jpg").exists()
    ]
    return _asked(rows, RECEIPT_FIELDS, step)


def _contract_pdfs(root: Path, step: int) -> list[Case]:
    parts = kleister.kleister(root / "kleister-nda")
    rows = [
        {"id": row["id"], "file": str(file), "fields": row["fields"]}
        for row in (*parts["train"], *parts["dev"])
        if (file := root.resolve() / "kleister-nda" / "documents" / row["id"]).exists()
    ]
    return _asked(rows, CONTRACT_FIELDS, step)


def _in_stored_order(own: Iterable[Case], folder: Path) -> list[Case]:
    """The same PDFs, with their text in the order in which the files hold it."""

    def stored(row: Row) -> Row:
        pages = PdfDocument(folder / Path(str(row.id)).with_suffix(".pdf"))
        text = "\f".join(page.get_textpage().get_text_range() for page in pages)
        return replace(row, text=text, source=None) if text.strip() else row

    return [Case(stored(row), fields) for row, fields in own]


BENCHMARKS = {
    "deepform": Benchmark(
        lambda root, step: _asked(
            deepform.deepform(root / "deepform")["test"], deepform.FIELDS.values(), step
        ),
        "value",
        4,
        deepform.LOCALE,
    ),
    "written": Benchmark(lambda _, step: list(cases(written("test")))[::step], "value", 3),
    "sroie": Benchmark(
        lambda root, step: _asked(sroie.sroie(root / "sroie")["test"], RECEIPT_FIELDS, step),
        "loose",
        3,
    ),
    "sroie-scans": Benchmark(lambda root, step: _scans(root, step, as_text=False), "loose", 3),
    "sroie-scans-text": Benchmark(lambda root, step: _scans(root, step, as_text=True), "loose", 3),
    "cord": Benchmark(
        lambda root, step: list(cases(cord(root / "cord", "test"), False))[::step], "loose", 2
    ),
    "cord-items": Benchmark(
        lambda root, step: _asked(
            receipt_items.cord_items(root / "receipt-items")["test"], [receipt_items.ITEMS], step
        ),
        "loose",
        2,
    ),
    "mit": Benchmark(
        lambda root, step: _asked(
            mit_restaurant.mit_restaurant(root / "mit-restaurant")["test"],
            [Field(name, "text", many=True) for name in mit_restaurant.FIELDS],
            step,
        ),
        "strict",
        8,
    ),
    "kleister": Benchmark(
        lambda root, step: _asked(
            kleister.kleister(root / "kleister-nda")["dev"], CONTRACT_FIELDS, step
        ),
        "upper",
        8,
    ),
    "kleister-pdfs": Benchmark(_contract_pdfs, "upper", 2),
}
BENCHMARKS["deepform-stored"] = BENCHMARKS["deepform"]._replace(
    cases=lambda root, step: _in_stored_order(
        BENCHMARKS["deepform"].cases(root, step), root / "deepform" / "pdfs"
    )
)
BENCHMARKS["kleister-pdfs-stored"] = BENCHMARKS["kleister-pdfs"]._replace(
    cases=lambda root, step: _in_stored_order(
        _contract_pdfs(root, step), root / "kleister-nda" / "documents"
    )
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--models", nargs="+", default=["default", "fast"], help='"qa" is a BERT')
    parser.add_argument("--data", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
    parser.add_argument("--sample", action="store_true", help="take one row in a few, evenly")
    args = parser.parse_args()

    args.work.mkdir(parents=True, exist_ok=True)
    lines = []
    for data in args.data:
        benchmark = BENCHMARKS[data]
        own = list(benchmark.cases(args.corpora, benchmark.sample if args.sample else 1))
        invoices = [one for one in own if _is_foreign_invoice(one.row)]
        for model in args.models:
            file = args.work / f"{data}-{Path(model).name}.jsonl"
            answers = answer(model, own, benchmark, file)
            for name, part in ((data, own), (f"{data}: invoices not in English", invoices)):
                lines += (
                    [(name, len(part), model, *score(part, answers, benchmark))] if part else []
                )
    print(tabulate(lines, HEAD, tablefmt="github", floatfmt=".1f"))


@cache
def load(model: str) -> Extractor:
    if model == "qa":
        return Extractor(
            Trained("tagger", ExtractiveQa(QA_MODEL, QA_THRESHOLD)), model, Conventions()
        )
    return Extractor.load(model)


def answer(model: str, own: Sequence[Case], benchmark: Benchmark, file: Path) -> Stored:
    done = _stored(file)
    if not (waiting := [one for one in own if one.row.id not in done]):
        return done
    extractor, (_, match, _, locale) = load(model), benchmark
    asks = (extractor.ask(row.source or row.text, fields, locale=locale) for row, fields in waiting)
    with file.open("a", encoding="utf-8") as out:
        for (row, _), result in zip(waiting, extractor.read_each(asks), strict=True):
            rated = [
                (one.confidence, one.right) for one in judge_results([row], [result], match, locale)
            ]
            places = {
                name: [cell.start for *_, cell in result.cells(name)] for name in result.fields
            }
            line = {"id": row.id, "fields": result.fields, "rated": rated, "starts": places}
            print(json.dumps(line), file=out, flush=True)
    return _stored(file)


def score(own: Sequence[Case], answers: Stored, benchmark: Benchmark) -> tuple[float | None, ...]:
    """F1 is of the values and cells that are quoted; choices are scored apart."""
    (_, match, _, locale), given = benchmark, [answers[one.row.id]["fields"] for one in own]
    quoted, chosen = [], []
    for (row, fields), found in zip(own, given, strict=True):
        names = {field.name for field in fields if field.choices or field.type == "boolean"}
        quoted.append(replace(row, fields={n: v for n, v in row.fields.items() if n not in names}))
        chosen += [set(row.fields[name]) == _as_set(found[name]) for name in names]
    confidence, right = np.array([pair for one in own for pair in answers[one.row.id]["rated"]]).T
    return (
        f1_score(quoted, given, match=match, locale=locale),
        100 * float(np.mean(chosen)) if chosen else None,
        false_share(quoted, given),
        records_f1(quoted, given, match),
        calibration_error(confidence, right.astype(bool)),
    )


def _as_set(value: str | list[str] | None) -> set[str]:
    return set(value) if isinstance(value, list) else {value} if value else set()


def _is_foreign_invoice(row: Row) -> bool:
    kind = str(row.extra.get("kind", "")).lower()
    words = ("invoice", "bill", "rechnung", "factu", "fakt", "fatt", "fatura")
    return row.extra.get("language", "en") != "en" and any(word in kind for word in words)


def _stored(file: Path) -> Stored:
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    return {row["id"]: row for row in map(json.loads, lines)}


if __name__ == "__main__":
    main()
