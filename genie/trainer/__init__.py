"""Fine-tuning from (text, values) rows, with one loop for every model."""

from genie.trainer.options import TrainOptions
from genie.trainer.run import Outcome, train

__all__ = ["Outcome", "TrainOptions", "train"]
