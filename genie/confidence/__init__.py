"""The NLI model, and how sure an answer is."""
