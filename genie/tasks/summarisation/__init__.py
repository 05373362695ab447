"""Extractive summaries."""

from genie.tasks.summarisation.rows import read_summaries

__all__ = ["read_summaries"]
