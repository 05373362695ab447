"""The engine and the catalogue behind `training.synthetic.requests`."""
