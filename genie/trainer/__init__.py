"""Fine-tuning from (text, values) rows, with one loop for every model."""

from genie.trainer.options import TrainOptions
from genie.trainer.run import TrainResult, train

__all__ = ["TrainOptions", "TrainResult", "train"]
