"""The figures that the terminal and the report both show, formatted once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from genie.metrics.matching import RULES
from genie.metrics.reliability import PRECISIONS, Reliability
from genie.metrics.scores import Evaluation, ModelScore, NliEvaluation, NliScore, Score
from genie.tasks.nli.judgement import RELATIONS

# Each row's title, and what gives its cell for a model.
Measures = dict[str, Callable[[Any], object]]


def figure(score: float | None) -> str:
    return "–" if score is None else f"{score:.1f}"


def f1_figure(score: Score) -> str:
    """A dash where there was nothing to find and nothing was found."""
    return figure(score.f1 if score.gold or score.predicted else None)


def heading(evaluation: Evaluation) -> str:
    """How much was scored, and by which rule."""
    rows, values = evaluation.rows, evaluation.models[0].gold
    return (
        f"{rows:,} row{'s' * (rows != 1)}, {values:,} gold value{'s' * (values != 1)}. "
        f"Matching is {evaluation.match}: {RULES[evaluation.match]}."
    )


def summary(evaluation: Evaluation) -> dict[str, list[str]]:
    """Each measure with its figure for each model. One that no model has is left out."""
    others = {
        f"F1, {rule}": partial(_f1_under, rule)
        for rule in ("strict", "loose")
        if rule != evaluation.match
    }
    first = evaluation.models[0]

    def recall(score: Score) -> str:
        return figure(score.recall if score.gold else None)

    measures: Measures = {
        f"F1, {evaluation.match}": lambda m: figure(m.f1),
        "95% interval": lambda m: "{:.1f} to {:.1f}".format(*m.f1_interval),
        **_against_first("F1"),
        **others,
        "Precision": lambda m: figure(m.precision),
        "Recall": lambda m: figure(m.recall),
        f"Recall, in the text ({first.in_text.gold:,})": lambda m: recall(m.in_text),
        f"Recall, need rewriting ({first.rewritten.gold:,})": lambda m: recall(m.rewritten),
        "Exact match, fields": lambda m: figure(m.exact_match),
        "Exact match, documents": lambda m: figure(m.document_match),
        "Absent fields right": lambda m: figure(m.absent_accuracy),
        **_reliability(),
        "chrF": lambda m: figure(m.chrf),
        "BLEU": lambda m: figure(m.bleu),
        "Documents a second": lambda m: m.documents_per_second and f"{m.documents_per_second:,.2f}",
        "Rows trained on": lambda m: m.trained_on_rows is not None and f"{m.trained_on_rows:,}",
    }
    return _filled(measures, evaluation.models)


def nli_summary(evaluation: NliEvaluation) -> dict[str, list[str]]:
    measures: Measures = {
        "Accuracy": lambda m: figure(m.accuracy),
        "95% interval": lambda m: "{:.1f} to {:.1f}".format(*m.accuracy_interval),
        **_against_first("Accuracy"),
        **{f"Recall, {label}": partial(_recall_of, label) for label in RELATIONS},
        **_reliability(),
        "Pairs a second": lambda m: m.pairs_per_second and f"{m.pairs_per_second:,.0f}",
    }
    return _filled(measures, evaluation.models)


def _filled(measures: Measures, models: Sequence[object]) -> dict[str, list[str]]:
    rows = {name: [str(measure(m) or "–") for m in models] for name, measure in measures.items()}
    return {name: cells for name, cells in rows.items() if set(cells) != {"–"}}


def _against_first(score: str) -> Measures:
    return {
        f"{score} against the first": lambda m: m.difference and f"{m.difference.f1:+.1f}",
        "95% interval, paired": lambda m: (
            m.difference and "{:+.1f} to {:+.1f}".format(*m.difference.interval)
        ),
        "p, paired test": lambda m: m.difference and p_figure(m.difference.p_value),
    }


def _reliability() -> Measures:
    coverage = {f"Coverage at {p}% precision": partial(_coverage_at, p) for p in PRECISIONS}
    return {"Calibration error": lambda m: figure(m.ece), **coverage}


def _recall_of(label: str, model: NliScore) -> str:
    """Among the pairs that were answered."""
    answers = model.confusion[label]
    return figure(100 * answers[label] / total if (total := sum(answers.values())) else None)


def _f1_under(rule: str, model: ModelScore) -> str:
    return figure(getattr(model, f"f1_{rule}"))


def _coverage_at(precision: int, model: Reliability) -> str:
    return figure(model.coverage[str(precision)] if model.coverage else None)


def p_figure(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
