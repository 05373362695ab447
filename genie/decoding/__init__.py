"""Constrained, batched decoding, written once for every model."""
