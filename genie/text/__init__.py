"""Words, windows, alignment and value forms. Nothing here needs torch."""
