"""An evaluation as tables for people."""

import sys

from rich.console import Console
from rich.table import Table

from genie.cli.tables import new_table, plain
from genie.metrics.scores import Evaluation
from genie.metrics.summary import f1_figure, figure, heading, summary


def print_scores(evaluation: Evaluation) -> None:
    """One table with a column for each model, then one by field."""
    models = evaluation.models
    table = new_table("", *(model.name for model in models), figures=True)
    for number, (measure, cells) in enumerate(summary(evaluation).items()):
        table.add_row(measure, *cells, style=None if number else "bold")
    for kind in models[0].errors:
        counts = (f"{model.errors[kind]:,}" for model in models)
        table.add_row(f"Errors: {kind.replace('_', ' ')}", *counts)
    console = Console(width=None if sys.stdout.isatty() else 1000)  # a log has no right edge
    console.print(plain(heading(evaluation)))
    console.print(table, _one_model(evaluation) if len(models) == 1 else _several(evaluation))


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
