"""`genie.evaluate`: gold rows and answers in, scores out."""

import datetime
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from genie.architectures import Dtype
from genie.data import Data, read_rows, read_schema, respell
from genie.data.names import listed
from genie.data.readers.kleister import EXPECTED, holds_pairs, kleister_input
from genie.errors import DataError, OptionError
from genie.metrics.answers import Answers, from_model, from_predictions
from genie.metrics.matching import Match, check_match
from genie.metrics.report import Section, check_report, section, write_report
from genie.metrics.scores import Evaluation
from genie.metrics.systems import Named, distinct, named_models, named_predictions, rereadable
from genie.metrics.tasks import scores_pairs, scores_summaries
from genie.metrics.totals import Scored, compared, score_answers
from genie.normalize import Conventions
from genie.rows import Row
from genie.schema import Field, FieldsLike
from genie.tasks.nli.evaluation import evaluate_nli
from genie.tasks.summarisation.evaluation import evaluate_summaries


def evaluate(
    data: Data,
    model: Any = None,
    *,
    predictions: Any = None,
    match: Match | None = None,
    schema: os.PathLike[str] | FieldsLike | None = None,
    locale: str | None = None,
    reference_date: str | datetime.date | None = None,
    text_column: str | None = None,
    device: str | None = None,
    dtype: Dtype | None = None,
    report: str | os.PathLike[str] | None = None,
    sentences: int | None = None,
    tokens: int | None = None,
) -> Evaluation | Any:  # with Any for the other kinds, callers that score fields need no narrowing
    """Score models or predictions against labelled rows, and compare each with the first.

    Summarisers and predicted summaries are scored by ROUGE, and give a `RougeEvaluation`. Pairs
    of sentences are scored by accuracy, and give an `NliEvaluation`.

    model: a folder, a Hub id, an `Extractor`, a `Summarizer` or a `Verifier`. With no predictions
        either, the default model.
    predictions: a file, rows, or the results of `read_many`, `summarize_many` or `verify_many`.
        Each of the two may also be a list of those, or a dict that names them.
    match: "strict", "loose" to ignore case and spaces, or "upper" to score as GEval does.
        By default "upper" for data in the Kleister format, and otherwise "strict".
    schema: the fields to score, and how to ask for them. By default, all that are labelled.
    report: an HTML file to write.
    sentences, tokens: the longest summary that a summariser may write.
    """
    data, sets = rereadable(data), named_predictions(predictions)
    models = named_models(model) if model is not None or not sets else []
    loading = {"locale": locale, "reference_date": reference_date, "dtype": dtype}
    for_fields = _given({"match": match, "schema": schema, "report": report} | loading)
    length = {"sentences": sentences, "tokens": tokens}
    if scores_pairs(data, models, text_column):
        if unused := for_fields + _given(length | {"text_column": text_column}):
            raise OptionError(f"{unused[0]} does not apply to pairs of sentences. Leave it out.")
        return evaluate_nli(data, models, sets, device)
    if scores_summaries(data, models, sets, text_column, for_fields=bool(for_fields)):
        if for_fields:
            raise OptionError(f"{for_fields[0]} is for fields, not for summaries. Leave it out.")
        return evaluate_summaries(
            data, models, sets, length=length, text_column=text_column, device=device
        )
    if for_summaries := _given(length):
        raise OptionError(f"{for_summaries[0]} is for summarisers, not for fields. Leave it out.")
    options = loading | {"device": device}
    return _evaluate_fields(data, models, sets, match, schema, text_column, report, options)


def _evaluate_fields(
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
    evaluation = Evaluation(match, len(gold), scores, tuple(notes))
    if report is not None:
        title = Path(data).name if isinstance(data, str | os.PathLike) else "labelled rows"
        write_report(Path(report), title, evaluation, sections)
    return evaluation


def _given(options: Mapping[str, object]) -> list[str]:
    return [name for name, value in options.items() if value is not None]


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
    if source is None or isinstance(source, str | os.PathLike):
        from genie.extractor import Extractor

        return Extractor.load(None if source is None else os.fspath(source), **options)
    if not hasattr(source, "read_many"):
        raise OptionError(
            f"a model is a folder, a Hub id or an Extractor; got {type(source).__name__}. "
            "Give answers as predictions=."
        )
    if given := _given(options):
        raise OptionError(f"{given[0]} cannot change a loaded model. Give it to Extractor.load.")
    return source
