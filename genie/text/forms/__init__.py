"""Typed values in their canonical forms: dates, times, numbers, amounts and durations."""

from genie.text.forms.conventions import Conventions
from genie.text.forms.normaliser import KINDS, NUMERIC, Normaliser, kinds_of
from genie.text.forms.page import Mention

__all__ = ["KINDS", "NUMERIC", "Conventions", "Mention", "Normaliser", "kinds_of"]
