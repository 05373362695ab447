"""Scores, intervals and the HTML report."""

from genie.metrics.matching import f1_score

__all__ = ["f1_score"]
