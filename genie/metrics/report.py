"""An evaluation as one HTML page that needs no scripts and no network."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import chain, groupby, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np
from jinja2 import Environment, StrictUndefined

from genie.data.output import check_writable
from genie.errors import DataError
from genie.metrics.answers import Answers
from genie.metrics.excerpts import Mark, Piece, excerpt
from genie.metrics.intervals import RESAMPLES
from genie.metrics.reliability import PRECISIONS, Curve
from genie.metrics.scores import Evaluation, f1_figure
from genie.metrics.totals import Scored
from genie.metrics.verdicts import ERROR_KINDS, Verdict
from genie.result import Evidence
from genie.rows import Row

MAX_DOCUMENTS = 20  # with errors, for each model
MAX_ERRORS = 12  # for each document
MAP_DOCUMENTS = 3
MAPS_A_DOCUMENT = 4
CURVE_POINTS = 400
_SIGNATURE = b'<meta name="generator" content="Genie">'


class Sample(NamedTuple):
    """A document with errors. `more` counts those not listed."""

    title: str
    errors: list[tuple[str, Verdict]]
    more: int
    pieces: list[Piece]


class HeatMap(NamedTuple):
    title: str
    field: str
    value: str | None
    pieces: list[Piece]


class Section(NamedTuple):
    """What the page shows of one model besides its scores. curve: (coverage, precision) points."""

    samples: list[Sample]
    documents_with_errors: int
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
    errors = {
        row: found
        for row, group in groupby(scored.outcomes, key=lambda outcome: outcome.row)
        if (found := [(o.field, v) for o in group for v in o.verdicts if v.kind != "correct"])
    }
    # Each field and kind of error takes a turn, so that a common one does not hide the rest.
    by_sort: dict[tuple[str, str], list[int]] = {}
    for row, found in errors.items():
        for field, verdict in found:
            by_sort.setdefault((field, verdict.kind), []).append(row)
    turns = chain.from_iterable(zip_longest(*sorted(by_sort.values(), key=len, reverse=True)))
    shown = list(dict.fromkeys(row for row in turns if row is not None))[:MAX_DOCUMENTS]
    samples = [_sample(gold[row], errors[row]) for row in sorted(shown)]
    return Section(samples, len(errors), list(_heat_maps(gold, answers)), _points(scored.curve))


def write_report(path: Path, title: str, evaluation: Evaluation, sections: list[Section]) -> None:
    """Write the page. Users' text reaches it only through the template's escaping."""
    folder = files(__package__)
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["f1"] = f1_figure
    page = environment.from_string((folder / "report.html").read_text("utf-8")).render(
        title=title,
        css=(folder / "report.css").read_text("utf-8"),
        heading=evaluation.heading,
        summary={m.title: c for m in evaluation.measures() if (c := m.cells(evaluation.models))},
        evaluation=evaluation,
        sections=sections,
        kinds=ERROR_KINDS,
        resamples=RESAMPLES,
        precisions=PRECISIONS,
        floor=_floor(sections),
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(page.encode(errors="backslashreplace"))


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


def _sample(row: Row, errors: list[tuple[str, Verdict]]) -> Sample:
    listed = errors[:MAX_ERRORS]
    marks = [
        Mark(*span, style, f"{field}: {style}")
        for field, verdict in listed
        for span, style in ((verdict.gold_span, "gold"), (verdict.span, "predicted"))
        if span
    ]
    pieces = excerpt(row.text, marks, [(mark.start, mark.end) for mark in marks])
    return Sample(_title(row), listed, len(errors) - len(listed), pieces)


def _heat_maps(gold: Sequence[Row], answers: Answers) -> Iterator[HeatMap]:
    if answers.explain is None:
        return
    answered = [
        at for at, answer in enumerate(answers.rows) if answer and any(answer.fields.values())
    ]
    for index in answered[:MAP_DOCUMENTS]:
        row, evidence = gold[index], answers.explain(index).evidence
        firsts = [(name, found[0]) for name, found in evidence.items() if found]
        drawn = [(name, entry) for name, entry in firsts if getattr(entry, "attention", ())]
        if not drawn:  # a tagger has no attention to give
            return
        for name, entry in drawn[:MAPS_A_DOCUMENT]:
            yield HeatMap(_title(row), name, entry.value, _heat(row.text, entry))


def _heat(text: str, entry: Evidence) -> list[Piece]:
    strongest = sorted(entry.attention, key=lambda word: -word.weight)
    peak = strongest[0].weight or 1.0
    # The square root keeps the second and third words visible beside a sharp peak.
    marks = [
        Mark(start, end, "heat", f"{weight:.1%}", (weight / peak) ** 0.5)
        for start, end, weight in strongest
        if weight >= peak / 200
    ]
    around = [(word.start, word.end) for word in strongest[:3] if word.weight >= peak / 4]
    if entry.start is not None and entry.end is not None:
        marks.append(Mark(entry.start, entry.end, "quote"))
        around.append((entry.start, entry.end))
    return excerpt(text, marks, around)
