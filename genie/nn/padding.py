"""Sequences of unequal length as one batch."""

from collections.abc import Sequence

import torch
from torch import Tensor


class Ragged:
    """Moves sequences of unequal length between a flat matrix and a padded batch."""

    def __init__(self, lengths: Sequence[int], device: torch.device, multiple: int = 1) -> None:
        self.lengths = lengths
        self.shape = (len(lengths), -(-max(lengths) // multiple) * multiple)
        steps = torch.arange(self.shape[1], device=device)
        self.mask = steps < torch.tensor(lengths, device=device)[:, None]
        is_full = min(lengths) == self.shape[1]
        self._places = None if is_full else self.mask.flatten().nonzero()[:, 0]

    def pad(self, flat: Tensor, fill: int = 0) -> Tensor:
        """(tokens, ...) to (batch, length, ...)."""
        if self._places is not None:
            padded = flat.new_full((self.mask.numel(), *flat.shape[1:]), fill)
            flat = padded.index_copy_(0, self._places, flat)
        return flat.unflatten(0, self.shape)

    def flatten(self, padded: Tensor) -> Tensor:
        flat = padded.flatten(0, 1)
        return flat if self._places is None else flat.index_select(0, self._places)


def pad(sequences: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """Token ids and a mask that is true where they are real, both (batch, length)."""
    ragged = Ragged([len(sequence) for sequence in sequences], device)
    ids = torch.tensor([token for sequence in sequences for token in sequence], device=device)
    return ragged.pad(ids), ragged.mask
