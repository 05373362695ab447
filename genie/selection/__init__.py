"""Rank a document's sentences, to read only those that matter or to summarise it."""
