"""From the verdicts on each document to a model's scores."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from genie.metrics import reliability
from genie.metrics.answers import Answers
from genie.metrics.intervals import Counts, Interval, bootstrap, difference, interval, intervals_of
from genie.metrics.matching import Match, Rule, f1_from, labels_of, pair_up, values_of
from genie.metrics.records import columns_of, has_records, pair_records
from genie.metrics.reliability import Answer, Curve
from genie.metrics.scores import FieldScore, ModelScore, RecordScore, Score
from genie.metrics.values import spreadsheet_labels
from genie.metrics.verdicts import ERROR_KINDS, Judge, Verdict
from genie.result import Value
from genie.rows import Row

_NO_ANSWER = Answer({}, {}, {})


class JudgedRecord(NamedTuple):
    """As a `RecordPair`, with a verdict on each labelled cell; None where both are empty."""

    gold: int | None
    predicted: int | None
    cells: dict[str, Verdict | None]

    @property
    def right(self) -> bool:
        return all(cell.kind == "correct" for cell in self.cells.values() if cell)


@dataclass(frozen=True)
class Outcome:
    """The verdicts on one labelled field of the gold row at index `row`, or on its cells."""

    row: int
    field: str
    verdicts: list[Verdict]
    answered: bool
    records: Sequence[JudgedRecord] = ()

    @property
    def exact(self) -> bool:
        """A row that failed earns nothing, even for a field that is absent."""
        return self.answered and all(verdict.kind == "correct" for verdict in self.verdicts)

    def column(self, name: str) -> "Outcome":
        cells = (record.cells.get(name) for record in self.records)
        return replace(self, verdicts=[cell for cell in cells if cell])


@dataclass(frozen=True)
class Scored:
    """A model's scores, with the detail that comparing and reporting need."""

    score: ModelScore
    outcomes: list[Outcome]
    counts: Counts
    curve: Curve


def f1_score(
    gold: Sequence[Row],
    predicted: Sequence[Mapping[str, Value]],
    *,
    match: Match = "loose",
    locale: str | None = None,
) -> float:
    """Micro F1 over the labelled values and cells, from 0 to 100. predicted: one a row."""
    values = [{name: values_of(value) for name, value in one.items()} for one in predicted]
    return _f1(spreadsheet_labels(gold, locale), values, Rule(match, locale))


def _f1(gold: Sequence[Row], predicted: Sequence[Mapping[str, Sequence[Any]]], rule: Rule) -> float:
    total = np.zeros(3)
    for row, answers in zip(gold, predicted, strict=True):
        for name, labels in labels_of(row).items():
            total += _count_quickly(labels, answers.get(name, ()), rule)
    return float(f1_from(*total))


def _count_quickly(
    gold: Sequence[Any], predicted: Sequence[Any], rule: Rule
) -> tuple[int, int, int]:
    """The correct, the gold and the predicted among a field's values or cells, with no verdicts."""
    if not has_records(gold, predicted):
        return len(pair_up(gold, predicted, rule)), len(gold), len(predicted)
    cells = [cell for pair in pair_records(gold, predicted, rule) for cell in pair.cells.values()]
    wanted = [cell for cell in cells if cell.gold is not None]
    given = sum(cell.predicted is not None for cell in cells)
    return sum(cell.right for cell in wanted), len(wanted), given


def score_answers(
    name: str, gold: Sequence[Row], answers: Answers, rule: Rule, precision: float | None = None
) -> Scored:
    """Judge each labelled field of each row, then add up."""
    labelled = [index for index, row in enumerate(gold) if labels_of(row)]
    outcomes = [one for index in labelled for one in _outcomes(index, gold[index], answers, rule)]
    counts = np.zeros((len(gold), 3))
    for outcome in outcomes:
        counts[outcome.row] += _count(outcome.verdicts)
    counts = counts[labelled]
    verdicts = [verdict for outcome in outcomes for verdict in outcome.verdicts]
    overall = _field_score(outcomes, interval(bootstrap(counts)))
    imperfect = {outcome.row for outcome in outcomes if not outcome.exact}
    judged = reliability.judge_answers(gold, answers.rows, rule)
    confidence, right = reliability.arrays(judged)
    unseen = [answer for answer in judged if answer.row not in (answers.trained_on or ())]
    values = [(answer or _NO_ANSWER).fields for answer in answers.rows]

    def f1(match: Match) -> float:
        return overall.f1 if match == rule.match else _f1(gold, values, Rule(match))

    score = ModelScore(
        **vars(overall),
        **_overlap(verdicts, rule.match),
        **vars(reliability.measure(confidence, right)),
        name=name,
        f1_strict=f1("strict"),
        f1_loose=f1("loose"),
        f1_upper=f1("upper"),
        document_match=100 * (len(counts) - len(imperfect)) / len(counts),
        fields=_by_field(outcomes, columns_of(gold), labelled),
        records=_whole_records(outcomes) if any(row.records for row in gold) else None,
        in_text=_score(*_count([verdict for verdict in verdicts if verdict.in_text])),
        rewritten=_score(*_count([verdict for verdict in verdicts if not verdict.in_text])),
        matched_by_value=sum(verdict.by_value for verdict in verdicts),
        threshold=None if precision is None else reliability.prove(precision, unseen),
        unanswered_rows=sum(answer is None for answer in answers.rows),
        trained_on_rows=None if answers.trained_on is None else len(answers.trained_on),
        documents_per_second=answers.documents_per_second,
    )
    return Scored(score, outcomes, counts, reliability.curve(confidence, right))


def compared(scored: Scored, baseline: Scored) -> ModelScore:
    """A model's scores, with its difference from the baseline on the same documents."""
    gap = difference(baseline.score.name, baseline.counts, scored.counts)
    return replace(scored.score, difference=gap)


def _outcomes(index: int, row: Row, answers: Answers, rule: Rule) -> Iterator[Outcome]:
    answer, answered = answers.rows[index] or _NO_ANSWER, answers.rows[index] is not None
    for name, labels in labels_of(row).items():
        values = answer.fields.get(name, ())
        if not has_records(labels, values):
            judge = Judge(row.text, rule, (name, None) in answers.choices)
            verdicts = judge.values(labels, values, answer.evidence.get(name, ()))
            yield Outcome(index, name, verdicts, answered)
            continue
        records = []
        for wanted, given, cells in pair_records(labels, values, rule):
            own: dict[str, Verdict | None] = dict.fromkeys(cells)
            for column, cell in cells.items():
                if cell.gold is not None or cell.predicted is not None:
                    judge = Judge(row.text, rule, (name, column) in answers.choices)
                    own[column] = judge.one(*cell, answer.entry(name, given, column))
            records.append(JudgedRecord(wanted, given, own))
        verdicts = [cell for record in records for cell in record.cells.values() if cell]
        yield Outcome(index, name, verdicts, answered, records)


def _by_field(
    outcomes: Sequence[Outcome], columns: Mapping[str, Sequence[str]], labelled: Sequence[int]
) -> dict[str, FieldScore]:
    groups: dict[tuple[str, str | None], list[Outcome]] = {}
    for one in outcomes:
        groups.setdefault((one.field, None), []).append(one)
        for column in columns.get(one.field, ()):
            groups.setdefault((one.field, column), []).append(one.column(column))
    places = {row: place for place, row in enumerate(labelled)}
    parts = [{places[one.row]: _count(one.verdicts) for one in own} for own in groups.values()]
    intervals = dict(zip(groups, intervals_of(parts, len(labelled)), strict=True))
    scores = {key: _field_score(own, intervals[key]) for key, own in groups.items()}
    fields = {name: score for (name, column), score in scores.items() if column is None}
    for name, own in columns.items():
        fields[name] = RecordScore(
            **vars(fields[name]),
            records=_whole_records(groups[name, None]),
            columns={column: scores[name, column] for column in own},
        )
    return fields


def _count(verdicts: Sequence[Verdict]) -> tuple[int, int, int]:
    return (
        sum(verdict.kind == "correct" for verdict in verdicts),
        sum(verdict.gold is not None for verdict in verdicts),
        sum(verdict.predicted is not None for verdict in verdicts),
    )


def _score(correct: int, gold: int, predicted: int) -> Score:
    f1 = f1_from(correct, gold, predicted)
    precision, recall = (100 * correct / total if total else f1 for total in (predicted, gold))
    return Score(f1, precision, recall, correct, gold, predicted)


def _whole_records(outcomes: Iterable[Outcome]) -> Score:
    records = [record for outcome in outcomes for record in outcome.records]
    return _score(
        sum(record.right for record in records),
        sum(record.gold is not None for record in records),
        sum(record.predicted is not None for record in records),
    )


def _field_score(outcomes: Sequence[Outcome], f1_interval: Interval) -> FieldScore:
    verdicts = [verdict for outcome in outcomes for verdict in outcome.verdicts]
    kinds = Counter(verdict.kind for verdict in verdicts)
    absent = [o for o in outcomes if all(verdict.gold is None for verdict in o.verdicts)]
    return FieldScore(
        **vars(_score(*_count(verdicts))),
        f1_interval=f1_interval,
        exact_match=100 * fmean(outcome.exact for outcome in outcomes),
        absent_accuracy=100 * fmean(outcome.exact for outcome in absent) if absent else None,
        errors={kind.replace(" ", "_"): kinds[kind] for kind in ERROR_KINDS},
    )


def _overlap(verdicts: Iterable[Verdict], match: Match) -> dict[str, Any]:
    """chrF and BLEU of each gold value against the answer paired with it, or against nothing."""
    from sacrebleu.metrics import BLEU, CHRF

    pairs = [
        (verdict.gold if verdict.kind == "correct" else verdict.predicted or "", verdict.gold)
        for verdict in verdicts
        if verdict.gold is not None
    ]
    if not pairs:
        return {"chrf": None, "bleu": None, "signatures": {}}
    answers, references = zip(*pairs, strict=True)
    chrf = CHRF(lowercase=match != "strict")
    bleu = BLEU(lowercase=match != "strict", effective_order=True)
    # Few values have four words, so a corpus's BLEU would hang on those few. Each has its own.
    own = {pair: bleu.sentence_score(pair[0], [pair[1]]).score for pair in set(pairs)}
    return {
        "chrf": min(chrf.corpus_score(answers, [references]).score, 100.0),
        "bleu": min(fmean(own[pair] for pair in pairs), 100.0),
        "signatures": {"chrf": str(chrf.get_signature()), "bleu": str(bleu.get_signature())},
    }
