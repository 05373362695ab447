"""Models on disk: the folder format, and loading by name."""
