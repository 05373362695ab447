"""Moved. This goes once nothing imports it."""

from genie.data.readers.kleister import underscored as underscored
