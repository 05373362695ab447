"""T5, flan-T5 and mT5."""
