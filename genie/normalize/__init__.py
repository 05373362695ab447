"""Typed values in their canonical forms: dates, times, numbers, amounts and durations."""

from genie.normalize.conventions import Conventions
from genie.normalize.masking import Mention
from genie.normalize.normaliser import KINDS, NUMERIC, Normaliser, kinds_of

__all__ = ["KINDS", "NUMERIC", "Conventions", "Mention", "Normaliser", "kinds_of"]
