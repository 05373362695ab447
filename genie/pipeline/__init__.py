"""The steps from a request to its result."""
