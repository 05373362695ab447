"""Moved. This goes once nothing imports it."""

from genie.data.readers.json import parse_json as parse_json
from genie.data.readers.json import read_jsonl as read_jsonl
