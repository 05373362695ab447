"""A bidirectional LSTM over padded batches."""

import torch
from torch import Tensor, nn


class BiLstm(nn.Module):
    """Each direction is its own LSTM, and the backward one reads each sequence reversed.

    Padding then never reaches a real position, without packed sequences, which are several times
    slower on a CPU.
    """

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, outputs // 2, batch_first=True)
        self.back = nn.LSTM(inputs, outputs // 2, batch_first=True)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """(batch, length, inputs) to (batch, length, outputs). mask: (batch, length)."""
        steps = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps)[..., None]
        back = self.back(vectors.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        return torch.cat([self.onward(vectors)[0], back], -1)
