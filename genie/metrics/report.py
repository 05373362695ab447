"""An evaluation as one HTML page that needs no scripts and no network."""

import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import groupby
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, StrictUndefined

from genie.data.output import check_writable
from genie.errors import DataError
from genie.files import atomic
from genie.metrics.answers import Answers
from genie.metrics.excerpts import Mark, Piece, differing, excerpt, heat_map
from genie.metrics.intervals import RESAMPLES
from genie.metrics.reliability import PRECISIONS, Curve
from genie.metrics.scores import Evaluation, f1_figure, figures
from genie.metrics.totals import JudgedRecord, Outcome, Scored
from genie.metrics.verdicts import ERROR_KINDS, Verdict
from genie.result import Evidence
from genie.rows import Row

EXCERPTS = 20  # for each field and model; later errors are listed without their text
WHOLE_TABLE = 30  # records; in a longer table, the right ones are only counted
MAP_DOCUMENTS = 3
MAPS_A_DOCUMENT = 4
CURVE_POINTS = 400
_SIGNATURE = b'<meta name="generator" content="Genie">'


class Error(NamedTuple):
    """A wrong value. title: its document's. pieces: the text around it, if that is shown."""

    title: str
    verdict: Verdict
    pieces: list[Piece]


class Tables(NamedTuple):
    """A document's gold and predicted records. A number among the lines counts right records."""

    title: str
    columns: list[str]
    lines: list[JudgedRecord | int]


class HeatMap(NamedTuple):
    title: str
    field: str
    value: str | None
    pieces: list[Piece]


class Section(NamedTuple):
    """What the page shows of one model besides its scores. curve: (coverage, precision) points."""

    errors: dict[str, list[Error]]
    tables: dict[str, list[Tables]]
    maps: list[HeatMap]
    curve: list[tuple[float, float]]


def check_report(path: Path) -> None:
    """Refuse a path that cannot be written, or that holds anything but an earlier report."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise DataError(f"{path}: the report is a web page. Give it a name ending in .html.")
    check_writable(path)
    if path.is_file():
        with path.open("rb") as file:
            top = file.read(500)
        if top and _SIGNATURE not in top:
            raise DataError(f"{path} exists and is not a Genie report. Choose another name.")


def section(gold: Sequence[Row], scored: Scored, answers: Answers) -> Section:
    """A model's errors and attention, gathered while it is still loaded."""
    errors: dict[str, list[Error]] = {name: [] for name in scored.score.fields}
    records: dict[str, list[Outcome]] = {}
    for outcome in scored.outcomes:
        row, listed = gold[outcome.row], errors[outcome.field]
        if outcome.records:
            records.setdefault(outcome.field, []).append(outcome)
            continue
        for verdict in outcome.verdicts:
            if verdict.kind != "correct":
                pieces = _excerpt(row.text, verdict) if len(listed) < EXCERPTS else []
                listed.append(Error(_title(row), verdict, pieces))
    tables = {
        name: [_tables(gold[one.row], one) for one in [o for o in own if not o.exact] or own[:1]]
        for name, own in records.items()
    }
    return Section(errors, tables, list(_heat_maps(gold, answers)), _points(scored.curve))


def write_report(path: Path, title: str, evaluation: Evaluation, sections: list[Section]) -> None:
    """Write the page. Users' text reaches it only through the template's escaping."""
    folder = files(__package__)
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "f1": f1_figure,
        "figures": figures,
        "differing": differing,
        "parts": _parts,
        "item": getitem,
    }
    page = environment.from_string((folder / "report.html").read_text("utf-8")).render(
        title=title,
        css=(folder / "report.css").read_text("utf-8"),
        evaluation=evaluation,
        sections=sections,
        kinds=ERROR_KINDS,
        resamples=RESAMPLES,
        excerpts=EXCERPTS,
        precisions=PRECISIONS,
        floor=_floor(sections),
    )
    try:
        with atomic(path) as draft:
            draft.write_bytes(page.encode(errors="backslashreplace"))
    except OSError as error:
        raise DataError(
            f"{path}: the report cannot be written ({error.strerror}), and any earlier one is "
            "kept. Make room, or choose another place."
        ) from error


def _parts(name: str) -> list[str]:
    """Where a line may break in a name that is too long for a phone: not within a word."""
    return re.split(r"(?<=[_./])|(?<=[a-z])(?=[A-Z])", name) if len(name) > 24 else [name]


def _points(curve: Curve) -> list[tuple[float, float]]:
    """No more than the chart can show, so that the page does not grow with the data."""
    _, kept = np.unique(np.ceil(curve.coverage[::-1] * CURVE_POINTS / 100), return_index=True)
    return [(curve.coverage[-1 - place], curve.precision[-1 - place]) for place in kept]


def _floor(sections: Sequence[Section]) -> int:
    """Where the precision axis starts. Its top matters most, so it shows no more than it must."""
    lowest = min((precision for one in sections for _, precision in one.curve), default=0)
    return next(floor for floor in (90, 80, 75, 50, 0) if floor <= lowest)


def _title(row: Row) -> str:
    return row.id or Path(row.origin).name


def _excerpt(text: str, verdict: Verdict) -> list[Piece]:
    spans = {"gold": verdict.gold_span, "predicted": verdict.span}
    marks = [Mark(*span, style, style) for style, span in spans.items() if span]
    return excerpt(text, marks, [(mark.start, mark.end) for mark in marks])


def _tables(row: Row, outcome: Outcome) -> Tables:
    lines: list[JudgedRecord | int] = []
    for right, group in groupby(outcome.records, key=lambda record: record.right):
        run = list(group)
        is_counted = right and len(run) > 1 and len(outcome.records) > WHOLE_TABLE
        lines += [len(run)] if is_counted else run
    columns = dict.fromkeys(name for record in outcome.records for name in record.cells)
    return Tables(_title(row), list(columns), lines)


def _heat_maps(gold: Sequence[Row], answers: Answers) -> Iterator[HeatMap]:
    if answers.explain is None:
        return
    answered = [
        at for at, answer in enumerate(answers.rows) if answer and any(answer.fields.values())
    ]
    for index in answered[:MAP_DOCUMENTS]:
        row, drawn = gold[index], list(_attended(answers.explain(index).evidence))
        if not drawn:  # a tagger has no attention to give
            return
        for name, entry in drawn[:MAPS_A_DOCUMENT]:
            yield HeatMap(_title(row), name, entry.value, heat_map(row.text, entry))


def _attended(evidence: Mapping[str, Sequence[Any]]) -> Iterator[tuple[str, Evidence]]:
    """Each field's first value, or the cells of its first record, where they have attention."""
    for name, entries in evidence.items():
        for first in entries[:1]:
            cells = (
                {f"{name}.{c}": e for c, e in first.items()}
                if isinstance(first, dict)
                else {name: first}
            )
            yield from (
                (title, entry) for title, entry in cells.items() if entry and entry.attention
            )
