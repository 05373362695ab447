"""Labelled rows and extractors or their predictions in, scores out."""

import datetime
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Any

from genie.architectures import Dtype
from genie.data import Data, absence_note, read_checks, read_rows, read_schema, respell
from genie.data.names import listed
from genie.data.readers.kleister import EXPECTED, holds_pairs, kleister_input
from genie.errors import DataError, OptionError
from genie.metrics.answers import Answers, from_model, from_predictions
from genie.metrics.matching import Match, Rule, labels_of
from genie.metrics.records import columns_of
from genie.metrics.report import Section, check_report, section, write_report
from genie.metrics.scores import Evaluation
from genie.metrics.systems import Named, distinct, loaded
from genie.metrics.totals import Scored, compared, score_answers
from genie.metrics.values import Saved, spreadsheet_labels
from genie.normalize import Conventions
from genie.rows import Row
from genie.schema import Field, FieldsLike


@dataclass(frozen=True)
class FieldOptions:
    """The options of `evaluate` that only fields take. None is one that was not given."""

    match: Match | None
    schema: os.PathLike[str] | FieldsLike | None
    report: str | os.PathLike[str] | None
    locale: str | None
    reference_date: str | datetime.date | None
    dtype: Dtype | None
    checks: Iterable[str] | None
    precision: float | None
    partly_labelled: bool | None

    def __post_init__(self) -> None:
        Conventions(self.locale, self.reference_date)
        wanted = self.precision
        if wanted is not None and not (isinstance(wanted, Real) and 0 <= wanted <= 1):
            raise OptionError(f"precision is a number from 0 to 1, such as 0.98; got {wanted!r}.")
        if self.report is not None:
            check_report(Path(self.report))

    def context(self) -> dict[str, Any]:
        """What a model's `read_many` is given."""
        stated = [self.checks] if isinstance(self.checks, str) else self.checks or ()
        checks = [*(() if self.schema is None else read_checks(self.schema)), *stated]
        context = {"locale": self.locale, "reference_date": self.reference_date, "checks": checks}
        return {name: value for name, value in context.items() if value}


def evaluate_fields(
    data: Data,
    models: Named,
    sets: Named,
    options: FieldOptions,
    text_column: str | None,
    device: str | None,
) -> Evaluation:
    """Score each system, and compare it with the first."""
    is_kleister = kleister_input(data, text_column) is not None
    usual: Match = "upper" if is_kleister else "strict"
    rule = Rule(usual if options.match is None else options.match, options.locale)
    if options.checks and not models:
        raise OptionError("checks guide a model's answers, not predictions. Leave them out.")
    rows = read_rows(data, text_column=text_column, partly_labelled=bool(options.partly_labelled))
    if is_kleister and not any(row.fields for row in rows):
        raise DataError(f"{data}: no labels. Put them in {EXPECTED}, beside the documents.")
    gold, fields, notes = _gold_and_fields(rows, options.schema)
    # Predictions are read first, so that a mistake in them costs no model's time.
    given = [(name, from_predictions(source, gold, fields, text_column)) for name, source in sets]
    judged = gold if rule.match == "upper" else spreadsheet_labels(gold, options.locale)
    if is_kleister and rule.match == "upper":
        names = [field.name for field in fields]
        for (_, source), (_, answers) in zip(sets, given, strict=True):
            if holds_pairs(source, names):
                judged = _with_unasked(judged, answers, None if options.schema is None else names)
    results: list[Scored] = []
    sections: list[Section] = []

    def add(name: str, answers: Answers) -> None:
        name = distinct(name, [result.score.name for result in results])
        results.append(score_answers(name, judged, answers, rule, options.precision))
        notes.extend(f"{name}: {note}" for note in (*answers.notes, *_notes(judged, results[-1])))
        if options.report is not None:
            sections.append(section(judged, results[-1], answers))

    context = options.context()
    for name, source in models:
        extractor = _load(source, device=device, dtype=options.dtype)
        add(name or extractor.name, from_model(extractor, gold, fields, **context))
        del extractor  # one model in memory at a time
    for name, answers in given:
        add(name, answers)
    scores = (results[0].score, *(compared(result, results[0]) for result in results[1:]))
    evaluation = Evaluation(len(gold), scores, tuple(notes), rule.match)
    if options.report is not None:
        title = Path(data).name if isinstance(data, str | os.PathLike) else "labelled rows"
        write_report(Path(options.report), title, evaluation, sections)
    return evaluation


def _notes(gold: Sequence[Row], scored: Scored) -> Iterator[str]:
    score = scored.score
    if score.ece is not None and score.unrated_answers:
        yield (
            f"{score.unrated_answers:,} of {score.answers:,} answers have no confidence from 0 to "
            "1, so no threshold accepts them."
        )
    if score.threshold:
        yield str(score.threshold)
    if score.matched_by_value:
        yield (
            "labels that a spreadsheet may have rewritten (9 for 9.00, 5/25/2026), and that were "
            f"matched by value: {score.matched_by_value:,}."
        )
    unsettled = [
        f'{gold[one.row].origin}: "{label}" could be {" or ".join(label.values[:4])}'
        for one in scored.outcomes
        for verdict in one.verdicts
        if isinstance(label := verdict.gold, Saved) and len(label.values) > 1
        if verdict.kind != "correct"
    ]
    if unsettled:
        yield (
            f"ambiguous labels that were counted as wrong: {len(unsettled):,}. "
            f"{'; '.join(unsettled[:5])}. Write them in full (2026-03-04) in cells formatted as "
            "text, or give the --locale in which they are written."
        )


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
    """The rows with only the labels to score, the fields to ask for, and notes on the labels."""
    described = read_schema(schema) if schema is not None else ()
    rows = respell(rows, described)
    labelled = list(dict.fromkeys(name for row in rows for name in labels_of(row)))
    if not labelled:
        raise DataError(f'{rows[0].origin}: no row has labels. Add "fields", or a column a field.')
    columns, notes = columns_of(rows), list(filter(None, [absence_note(rows)]))
    if schema is None:
        return rows, [_inferred(name, rows, columns.get(name)) for name in labelled], notes
    fields = {one.name: one for one in described}
    for name, one in fields.items():
        if name in columns and not one.fields:  # only named, so it has the cells that are labelled
            inferred = _inferred(name, rows, columns[name])
            fields[name] = replace(one, many=one.many or inferred.many, fields=inferred.fields)
    kept = {
        name: [one.name for one in fields[name].fields or ()] for name in fields.keys() & labelled
    }
    if not kept:
        raise DataError(
            f"the data labels {listed(labelled)}, but the schema's fields are {listed(fields)}. "
            "Use the same names."
        )
    left_out = [name for name in labelled if name not in kept]
    left_out += (f"{n}.{c}" for n, own in columns.items() for c in own if c not in kept.get(n, own))
    if left_out:
        notes.append(f"not in the schema, and so not scored: {listed(left_out)}.")

    def narrowed(row: Row) -> Row:
        records = {
            name: tuple({c: cell for c, cell in one.items() if c in kept[name]} for one in own)
            for name, own in row.records.items()
            if name in kept
        }
        return replace(
            row, fields={n: v for n, v in row.fields.items() if n in kept}, records=records
        )

    return list(map(narrowed, rows)), list(fields.values()), notes


def _inferred(name: str, rows: Sequence[Row], columns: Sequence[str] | None) -> Field:
    labels = [row.fields.get(name) or row.records.get(name, ()) for row in rows]
    many = any(name in row.lists for row in rows) or any(len(values) > 1 for values in labels)
    if columns:
        return Field(name, many=many, fields=list(map(Field, columns)))
    repeats = columns is None and any(len(set(values)) < len(values) for values in labels)
    return Field(name, many=many, unique=False if repeats else None)


def _load(source: Any, **options: Any) -> Any:
    if not isinstance(source, str | os.PathLike | None) and not hasattr(source, "read_many"):
        raise OptionError(
            f"a model is a folder, a Hub id or an Extractor; got {type(source).__name__}. "
            "Give answers as predictions=."
        )
    return loaded("Extractor", source, **options)
