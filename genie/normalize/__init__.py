"""Typed values in their canonical forms: dates, times, numbers, amounts and durations."""

from genie.normalize.conventions import Conventions
from genie.normalize.normaliser import KINDS, NUMERIC, Normaliser, kinds_of
from genie.normalize.page import Mention

__all__ = ["KINDS", "NUMERIC", "Conventions", "Mention", "Normaliser", "kinds_of"]
