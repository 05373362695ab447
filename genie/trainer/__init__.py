"""Fine-tuning from (text, values) rows, with one loop for every model."""
