"""Benchmarks, with their current results."""
