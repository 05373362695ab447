"""Scores of extracted fields, their intervals, and the HTML report."""

from genie.metrics.reliability import calibration_error, judge_results
from genie.metrics.scores import Evaluation
from genie.metrics.totals import f1_score

__all__ = ["Evaluation", "calibration_error", "f1_score", "judge_results"]
