"""Labelled rows and extractors or their predictions in, scores out."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from genie.data import Data, read_rows, read_schema, respell
from genie.data.names import listed
from genie.data.readers.kleister import EXPECTED, holds_pairs, kleister_input
from genie.errors import DataError, OptionError
from genie.metrics.answers import Answers, from_model, from_predictions
from genie.metrics.matching import Match, check_match
from genie.metrics.report import Section, check_report, section, write_report
from genie.metrics.scores import Evaluation
from genie.metrics.systems import Named, distinct, loaded
from genie.metrics.totals import Scored, compared, score_answers
from genie.normalize import Conventions
from genie.rows import Row
from genie.schema import Field, FieldsLike


def evaluate_fields(
    data: Data,
    models: Named,
    sets: Named,
    chosen: Match | None,
    schema: os.PathLike[str] | FieldsLike | None,
    text_column: str | None,
    report: str | os.PathLike[str] | None,
    options: dict[str, Any],
) -> Evaluation:
    is_kleister = kleister_input(data, text_column) is not None
    match: Match = chosen if chosen is not None else "upper" if is_kleister else "strict"
    check_match(match)
    Conventions(options["locale"], options["reference_date"])
    if report is not None:
        check_report(Path(report))
    rows = read_rows(data, text_column=text_column)
    if is_kleister and not any(row.fields for row in rows):
        raise DataError(f"{data}: no labels. Put them in {EXPECTED}, beside the documents.")
    gold, fields, notes = _gold_and_fields(rows, schema)
    names = [field.name for field in fields]
    # Predictions are read first, so that a mistake in them costs no model's time.
    given = [(name, from_predictions(source, gold, names, text_column)) for name, source in sets]
    judged = gold
    if is_kleister and match == "upper":
        for (_, source), (_, answers) in zip(sets, given, strict=True):
            if holds_pairs(source, names):
                judged = _with_unasked(judged, answers, names if schema is not None else None)
    results: list[Scored] = []
    sections: list[Section] = []

    def add(name: str, answers: Answers) -> None:
        name = distinct(name, [result.score.name for result in results])
        results.append(score_answers(name, judged, answers, match))
        notes.extend(f"{name}: {note}" for note in answers.notes)
        if (score := results[-1].score).ece is not None and score.unrated_answers:
            notes.append(
                f"{name}: {score.unrated_answers:,} of {score.answers:,} answers have no "
                "confidence from 0 to 1, so no threshold accepts them."
            )
        if report is not None:
            sections.append(section(gold, results[-1], answers))

    for name, source in models:
        extractor = _load(source, options)
        add(name or extractor.name, from_model(extractor, gold, fields))
        del extractor  # one model in memory at a time
    for name, answers in given:
        add(name, answers)
    scores = (results[0].score, *(compared(result, results[0]) for result in results[1:]))
    evaluation = Evaluation(len(gold), scores, tuple(notes), match)
    if report is not None:
        title = Path(data).name if isinstance(data, str | os.PathLike) else "labelled rows"
        write_report(Path(report), title, evaluation, sections)
    return evaluation


def _with_unasked(gold: list[Row], answers: Answers, only: Sequence[str] | None) -> list[Row]:
    """GEval counts a value as wrong even under a key that was not asked, so label those absent."""
    rows = []
    for row, answer in zip(gold, answers.rows, strict=True):
        answered = answer.fields if answer else {}
        unasked = [n for n in answered if n not in row.fields and (only is None or n in only)]
        rows.append(replace(row, fields={**row.fields, **dict.fromkeys(unasked, ())}))
    return rows


def _gold_and_fields(
    rows: list[Row], schema: os.PathLike[str] | FieldsLike | None
) -> tuple[list[Row], list[Field], list[str]]:
    """The rows with only the labels to score, the fields to ask for, and a note on the rest."""
    described = read_schema(schema) if schema is not None else ()
    rows = respell(rows, [field.name for field in described])
    labelled = list(dict.fromkeys(name for row in rows for name in row.fields))
    if not labelled:
        raise DataError(f'{rows[0].origin}: no row has labels. Add "fields", or a column a field.')
    if schema is None:
        return rows, [_inferred(name, rows) for name in labelled], []
    fields = [field for field in described if field.name in labelled]
    kept = {field.name for field in fields}
    if not kept:
        raise DataError(
            f"the data labels {listed(labelled)}, but the schema's fields are "
            f"{listed(field.name for field in described)}. Use the same names."
        )
    rows = [replace(row, fields={n: v for n, v in row.fields.items() if n in kept}) for row in rows]
    left_out = [name for name in labelled if name not in kept]
    notes = [f"not in the schema, and so not scored: {listed(left_out)}."] if left_out else []
    return rows, fields, notes


def _inferred(name: str, rows: Sequence[Row]) -> Field:
    labels = [row.fields.get(name, ()) for row in rows]
    many = any(name in row.lists for row in rows) or any(len(values) > 1 for values in labels)
    repeats = any(len(set(values)) < len(values) for values in labels)
    return Field(name, many=many, unique=False if repeats else None)


def _load(source: Any, options: dict[str, Any]) -> Any:
    if not isinstance(source, str | os.PathLike | None) and not hasattr(source, "read_many"):
        raise OptionError(
            f"a model is a folder, a Hub id or an Extractor; got {type(source).__name__}. "
            "Give answers as predictions=."
        )
    return loaded("Extractor", source, **options)
