"""From the verdicts on each document to a model's scores."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from genie.metrics import reliability
from genie.metrics.answers import Answer, Answers
from genie.metrics.intervals import Counts, bootstrap, difference, interval
from genie.metrics.matching import RULES, Match, f1_from, pair_up
from genie.metrics.reliability import Curve, Judged, Rated
from genie.metrics.scores import FieldScore, ModelScore, Score
from genie.metrics.verdicts import ERROR_KINDS, Verdict, judge
from genie.rows import Row

_NO_ANSWER = Answer({}, {})


@dataclass(frozen=True)
class Outcome:
    """The verdicts on one labelled field of the gold row at index `row`."""

    row: int
    field: str
    verdicts: list[Verdict]
    answered: bool

    @property
    def exact(self) -> bool:
        """A row that failed earns nothing, even for a field that is absent."""
        return self.answered and all(verdict.kind == "correct" for verdict in self.verdicts)


@dataclass(frozen=True)
class Scored:
    """A model's scores, with the detail that comparing and reporting need."""

    score: ModelScore
    outcomes: list[Outcome]
    counts: Counts
    curve: Curve


def score_answers(name: str, gold: Sequence[Row], answers: Answers, match: Match) -> Scored:
    """Judge each labelled field of each row, then add up."""
    outcomes: list[Outcome] = []
    by_field: dict[str, list[Outcome]] = {}
    judged: list[Judged] = []
    counts = np.zeros((len(gold), 3))
    correct = dict.fromkeys(RULES, 0)
    for index, (row, answer) in enumerate(zip(gold, answers.rows, strict=True)):
        given = answer or _NO_ANSWER
        for field, labels in row.fields.items():
            values = given.fields.get(field, Rated(())).values
            if field in given.fields:
                judged += reliability.judge_field(index, field, labels, given.fields[field], match)
            found = judge(row, field, values, given.evidence.get(field, ()), match)
            outcomes.append(Outcome(index, field, found, answer is not None))
            by_field.setdefault(field, []).append(outcomes[-1])
            counts[index] += _count(found)
            for rule in RULES:
                correct[rule] += len(pair_up(labels, values, rule))
    counts = counts[[bool(row.fields) for row in gold]]
    overall = _field_score(outcomes)
    verdicts = [verdict for outcome in outcomes for verdict in outcome.verdicts]
    f1 = {rule: f1_from(correct[rule], overall.gold, overall.predicted) for rule in RULES}
    imperfect = {outcome.row for outcome in outcomes if not outcome.exact}
    confidence, right = reliability.arrays(judged)
    score = ModelScore(
        **asdict(overall),
        **_overlap(verdicts, match),
        **vars(reliability.measure(confidence, right)),
        name=name,
        f1_interval=interval(bootstrap(counts)),
        f1_strict=f1["strict"],
        f1_loose=f1["loose"],
        f1_upper=f1["upper"],
        document_match=100 * (len(counts) - len(imperfect)) / len(counts),
        fields={field: _field_score(group) for field, group in by_field.items()},
        in_text=_score([verdict for verdict in verdicts if verdict.in_text]),
        rewritten=_score([verdict for verdict in verdicts if not verdict.in_text]),
        unanswered_rows=sum(answer is None for answer in answers.rows),
        trained_on_rows=answers.trained_on_rows,
        documents_per_second=answers.documents_per_second,
    )
    return Scored(score, outcomes, counts, reliability.curve(confidence, right))


def compared(scored: Scored, baseline: Scored) -> ModelScore:
    """A model's scores, with its difference from the baseline on the same documents."""
    gap = difference(baseline.score.name, baseline.counts, scored.counts)
    return replace(scored.score, difference=gap)


def _count(verdicts: Sequence[Verdict]) -> tuple[int, int, int]:
    return (
        sum(verdict.kind == "correct" for verdict in verdicts),
        sum(verdict.gold is not None for verdict in verdicts),
        sum(verdict.predicted is not None for verdict in verdicts),
    )


def _score(verdicts: Sequence[Verdict]) -> Score:
    correct, gold, predicted = _count(verdicts)
    f1 = f1_from(correct, gold, predicted)
    precision, recall = (100 * correct / total if total else f1 for total in (predicted, gold))
    return Score(f1, precision, recall, correct, gold, predicted)


def _field_score(outcomes: Sequence[Outcome]) -> FieldScore:
    verdicts = [verdict for outcome in outcomes for verdict in outcome.verdicts]
    kinds = Counter(verdict.kind for verdict in verdicts)
    absent = [o for o in outcomes if all(verdict.gold is None for verdict in o.verdicts)]
    return FieldScore(
        **asdict(_score(verdicts)),
        exact_match=_share_exact(outcomes),
        absent_accuracy=_share_exact(absent) if absent else None,
        errors={kind.replace(" ", "_"): kinds[kind] for kind in ERROR_KINDS},
    )


def _share_exact(outcomes: Sequence[Outcome]) -> float:
    return 100 * sum(outcome.exact for outcome in outcomes) / len(outcomes)


def _overlap(verdicts: Iterable[Verdict], match: Match) -> dict[str, Any]:
    """chrF and BLEU of each gold value against the answer paired with it, or against nothing."""
    pairs = [
        (verdict.gold if verdict.kind == "correct" else verdict.predicted or "", verdict.gold)
        for verdict in verdicts
        if verdict.gold is not None
    ]
    if not pairs:
        return {"chrf": None, "bleu": None, "signatures": {}}
    answers, references = zip(*pairs, strict=True)
    lowercase = match != "strict"
    # Most values are shorter than four words, and score a BLEU of 0 without effective_order.
    bleu = BLEU(lowercase=lowercase, effective_order=True, force=True)
    metrics = {"chrf": CHRF(lowercase=lowercase), "bleu": bleu}
    scores = {
        key: min(metric.corpus_score(answers, [references]).score, 100.0)
        for key, metric in metrics.items()
    }
    return {**scores, "signatures": {k: str(m.get_signature()) for k, m in metrics.items()}}
