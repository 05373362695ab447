"""A linear-chain conditional random field over BIO tags (Lafferty et al. 2001)."""

import torch
from torch import Tensor, nn

from genie.decoding.viterbi import well_formed

# Stands for "never". It is finite so that gradients are.
NEVER = -1e4


class Crf(nn.Module):
    def __init__(self, tags: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(tags, tags))

    def log_total(self, scores: Tensor, mask: Tensor) -> Tensor:
        """(batch,): the log of the summed weight of all the well-formed taggings.

        scores: (batch, words, tags); mask: (batch, words), true where a word is real.
        """
        allowed = torch.from_numpy(well_formed(scores.shape[-1])).to(scores.device)
        weights = self.transitions.exp() * allowed
        first, *others = scores.unbind(1)
        total = first + self.transitions[0].masked_fill(~allowed[0], NEVER)
        for score, is_real in zip(others, mask.T[1:, :, None], strict=True):
            top = total.detach().amax(-1, keepdim=True)
            onward = ((total - top).exp() @ weights + 1e-30).log() + top + score
            total = torch.where(is_real, onward, total)
        return total.logsumexp(-1)

    def loss(self, scores: Tensor, right: Tensor, mask: Tensor) -> Tensor:
        """The negative log-probability, summed over the batch, that every tag is a right one."""
        both = torch.cat([scores, scores.masked_fill(~right, NEVER)])
        every, only_right = self.log_total(both, mask.repeat(2, 1)).chunk(2)
        return (every - only_right).sum()
