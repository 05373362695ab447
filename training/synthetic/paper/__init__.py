"""The parts of the synthetic documents: their kinds, values, layouts and noise."""
