"""`genie.evaluate`: gold rows and answers in, scores out."""

import datetime
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from genie.errors import DataError, OptionError
from genie.io import Data, read_rows, read_schema, respell
from genie.io.names import listed
from genie.metrics.answers import Answers, from_model, from_predictions
from genie.metrics.matching import Match, check_match
from genie.metrics.report import Section, check_report, section, write_report
from genie.metrics.scores import Evaluation
from genie.metrics.totals import Scored, compared, score_answers
from genie.result import Result
from genie.rows import Row
from genie.schema import Field, FieldsLike
from genie.text.forms import Conventions


def evaluate(
    data: Data,
    model: Any = None,
    *,
    predictions: Any = None,
    match: Match = "strict",
    schema: os.PathLike[str] | FieldsLike | None = None,
    locale: str | None = None,
    reference_date: str | datetime.date | None = None,
    text_column: str | None = None,
    device: str | None = None,
    report: str | os.PathLike[str] | None = None,
) -> Evaluation:
    """Score models or predictions against labelled rows, and compare each with the first.

    model: a folder, a Hub id or an `Extractor`. With no predictions either, the default model.
    predictions: a file, rows, or the `Result`s of `read_many`.
        Each of the two may also be a list of those, or a dict that names them.
    match: "strict", or "loose" to ignore case and spaces.
    schema: the fields to score, and how to ask for them. By default, all that are labelled.
    report: an HTML file to write.
    """
    check_match(match)
    options: dict[str, Any] = {"locale": locale, "reference_date": reference_date}
    Conventions(**options)
    if report is not None:
        check_report(Path(report))
    gold, fields, notes = _gold_and_fields(read_rows(data, text_column=text_column), schema)
    names = [field.name for field in fields]
    # Predictions are read first, so that a mistake in them costs no model's time.
    given = [
        (name, from_predictions(source, gold, names, text_column))
        for name, source in _prediction_sets(predictions)
    ]
    models = _models(model) if model is not None or not given else []
    results: list[Scored] = []
    sections: list[Section] = []

    def add(name: str, answers: Answers) -> None:
        taken = {result.score.name for result in results}
        name = f"{name} ({len(results) + 1})" if name in taken else name
        results.append(score_answers(name, gold, answers, match))
        notes.extend(f"{name}: {note}" for note in answers.notes)
        if report is not None:
            sections.append(section(gold, results[-1].outcomes, answers))

    for name, source in models:
        extractor = _load(source, options | {"device": device})
        add(name or extractor.name, from_model(extractor, gold, fields))
        del extractor  # one model in memory at a time
    for name, answers in given:
        add(name, answers)
    scores = (results[0].score, *(compared(result, results[0]) for result in results[1:]))
    evaluation = Evaluation(match, len(gold), scores, tuple(notes))
    if report is not None:
        title = Path(data).name if isinstance(data, str | os.PathLike) else "labelled rows"
        write_report(Path(report), title, evaluation, sections)
    return evaluation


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


def _models(model: Any) -> list[tuple[str, Any]]:
    """Each model with its name, which is empty where the loaded model is to give it."""
    if isinstance(model, Mapping):
        named = [(str(name), source) for name, source in model.items()]
    else:
        sources = model if isinstance(model, list | tuple) else [model]
        named = [(_path_name(source), source) for source in sources]
    if not named:
        raise OptionError("no model was given. Name one, or pass None for the default.")
    return named


def _prediction_sets(predictions: Any) -> list[tuple[str, Any]]:
    if predictions is None:
        return []
    if isinstance(predictions, Mapping):
        return [(str(name), source) for name, source in predictions.items()]
    several = isinstance(predictions, list | tuple) and len(predictions) > 0
    several = several and not isinstance(predictions[0], Mapping | Row | Result)
    sources = predictions if several else [predictions]
    return [(_path_name(source) or "predictions", source) for source in sources]


def _path_name(source: Any) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else ""


def _load(source: Any, options: dict[str, Any]) -> Any:
    if source is None or isinstance(source, str | os.PathLike):
        from genie.extractor import Extractor

        return Extractor.load(None if source is None else os.fspath(source), **options)
    if not hasattr(source, "read_many"):
        raise OptionError(
            f"a model is a folder, a Hub id or an Extractor; got {type(source).__name__}. "
            "Give answers as predictions=."
        )
    if given := [name for name, value in options.items() if value is not None]:
        raise OptionError(f"{given[0]} cannot change a loaded model. Give it to Extractor.load.")
    return source
