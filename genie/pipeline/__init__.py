"""The steps from a request to its result. `run.py` calls them in order."""
