"""Moved. This goes once nothing imports it."""

from genie.data.parts import Parts as Parts
