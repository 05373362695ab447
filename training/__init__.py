"""Recipes that turn public corpora into Genie rows."""
