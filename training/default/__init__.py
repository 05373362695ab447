"""The recipe of the default adapter: its data, its mixture and its training."""
