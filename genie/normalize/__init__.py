"""Typed values in their canonical forms: dates, times, numbers, amounts and durations."""

from genie.normalize.conventions import Conventions
from genie.normalize.masking import Mention
from genie.normalize.normaliser import Normaliser, kinds_of
from genie.normalize.reader import KINDS, NUMERIC

__all__ = ["KINDS", "NUMERIC", "Conventions", "Mention", "Normaliser", "kinds_of"]
