"""Seeded generators of synthetic documents, for what the public corpora lack."""
