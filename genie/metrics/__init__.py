"""Scores, intervals and the HTML report."""

from genie.metrics.evaluation import evaluate
from genie.metrics.matching import f1_score
from genie.metrics.scores import Evaluation, NliEvaluation, RougeEvaluation

__all__ = ["Evaluation", "NliEvaluation", "RougeEvaluation", "evaluate", "f1_score"]
