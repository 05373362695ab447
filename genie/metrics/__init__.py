"""Scores of extracted fields, their intervals, and the HTML report."""

from genie.metrics.matching import f1_score
from genie.metrics.reliability import calibration_error, judge_results
from genie.metrics.scores import Evaluation

__all__ = ["Evaluation", "calibration_error", "f1_score", "judge_results"]
