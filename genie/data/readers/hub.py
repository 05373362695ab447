"""Moved. This goes once nothing imports it."""

from genie.data.readers.objects import PREFIX as PREFIX
