"""An evaluation as tables for people."""

import sys

from rich.console import Console
from rich.table import Table

from genie.cli.tables import new_table, plain
from genie.metrics.scores import ROUGE_RULE, Evaluation, NliEvaluation, RougeEvaluation
from genie.metrics.summary import f1_figure, figure, heading, nli_summary, p_figure, summary
from genie.tasks.summarisation.rouge import MEASURES


def print_scores(evaluation: Evaluation | RougeEvaluation | NliEvaluation) -> None:
    """One table with a column for each model, then for extraction one by field."""
    console = Console(width=None if sys.stdout.isatty() else 1000)  # a log has no right edge
    if isinstance(evaluation, RougeEvaluation):
        console.print(f"{evaluation.rows:,} row{'s' * (evaluation.rows != 1)}. {ROUGE_RULE}.")
        console.print(_rouge(evaluation))
        return
    if isinstance(evaluation, NliEvaluation):
        console.print(f"{evaluation.rows:,} labelled pair{'s' * (evaluation.rows != 1)}.")
        console.print(_measures(evaluation, nli_summary(evaluation)))
        return
    models = evaluation.models
    table = _measures(evaluation, summary(evaluation))
    for kind in models[0].errors:
        counts = (f"{model.errors[kind]:,}" for model in models)
        table.add_row(f"Errors: {kind.replace('_', ' ')}", *counts)
    console.print(plain(heading(evaluation)))
    console.print(table, _one_model(evaluation) if len(models) == 1 else _several(evaluation))


def _measures(evaluation: Evaluation | NliEvaluation, rows: dict[str, list[str]]) -> Table:
    table = new_table("", *(model.name for model in evaluation.models), figures=True)
    for number, (measure, cells) in enumerate(rows.items()):
        table.add_row(measure, *cells, style=None if number else "bold")
    return table


def _rouge(evaluation: RougeEvaluation) -> Table:
    models = evaluation.models
    table = new_table("", *(model.name for model in models), figures=True)
    for key, title in MEASURES.items():
        table.add_row(title, *(figure(getattr(model, key)) for model in models), style="bold")
        table.add_row(
            "95% interval", *("{:.1f} to {:.1f}".format(*m.intervals[key]) for m in models)
        )
        if gaps := [model.differences[key] for model in models if model.differences]:
            table.add_row("Against the first", "–", *(f"{gap.f1:+.1f}" for gap in gaps))
            paired = ("{:+.1f} to {:+.1f}".format(*gap.interval) for gap in gaps)
            table.add_row("95% interval, paired", "–", *paired)
            table.add_row("p, paired test", "–", *(p_figure(gap.p_value) for gap in gaps))
        table.add_section()
    if any(speeds := [model.documents_per_second for model in models]):
        table.add_row("Documents a second", *(f"{s:,.2f}" if s else "–" for s in speeds))
    return table


def _one_model(evaluation: Evaluation) -> Table:
    table = new_table("field", "gold", "precision", "recall", "F1", "exact", "absent", figures=True)
    for name, score in evaluation.fields.items():
        table.add_row(
            plain(name),
            f"{score.gold:,}",
            figure(score.precision if score.predicted else None),
            figure(score.recall if score.gold else None),
            f1_figure(score),
            figure(score.exact_match),
            figure(score.absent_accuracy),
        )
    return table


def _several(evaluation: Evaluation) -> Table:
    models = evaluation.models
    table = new_table("F1 by field", "gold", *(model.name for model in models), figures=True)
    for name, score in models[0].fields.items():
        table.add_row(plain(name), f"{score.gold:,}", *(f1_figure(m.fields[name]) for m in models))
    return table
