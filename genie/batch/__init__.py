"""Jobs over many documents: resuming them, and spreading them over machines."""
