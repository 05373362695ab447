"""An old name, until its last user has moved."""

from genie.trainer.extraction import ExtractionTraining as Job

__all__ = ["Job"]
