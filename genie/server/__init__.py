"""The HTTP API and the review page. They need the `serve` extra."""
