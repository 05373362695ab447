"""Summarisation and NLI, each with its own rows, training and scores."""
