"""BertSumExt (Liu and Lapata 2019): a [CLS] before each sentence, and a linear layer on those.

A document longer than the encoder's limit is read a run at a time. A learnt term for each
sentence's position then tells the network what the runs alone do not. Unlike in the paper, the
mean of a sentence's states is added to that of its [CLS]: pretraining knows only one [CLS], and a
short training does not teach each of the others which sentence is its own.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from genie.nn.hardware import device_of
from genie.nn.padding import Ragged, pad
from genie.selection.neural import Run, SentenceNetwork


class BertSumExt(SentenceNetwork):
    """frame: the ids of [CLS] and [SEP]. segments: odd and even sentences get different segment
    embeddings. layers: Transformer layers over the sentence vectors of a run."""

    def __init__(
        self,
        encoder: Any,
        outputs: int,
        run_tokens: int,
        frame: Sequence[int],
        segments: bool = False,
        layers: int = 0,
    ) -> None:
        super().__init__(outputs, run_tokens)
        if hasattr(encoder, "pooler"):
            encoder.pooler = None
        self.encoder, self.frame, self.segments = encoder, tuple(frame), segments
        width, heads = encoder.config.hidden_size, encoder.config.num_attention_heads
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, heads, 2 * width, batch_first=True, norm_first=True)
            for _ in range(layers)
        )
        self.score = nn.Linear(width, outputs)

    def settings(self) -> dict[str, Any]:
        return {
            "encoder": self.encoder.config.to_diff_dict(),
            "outputs": self.outputs,
            "run_tokens": self.run_tokens,
            "frame": self.frame,
            "segments": self.segments,
            "layers": len(self.layers),
        }

    def logits(self, runs: Sequence[Run]) -> Tensor:
        device, (start, end) = device_of(self), self.frame
        framed = [[(start, *piece, end) for piece in run.pieces] for run in runs]
        ids, mask = pad([[token for piece in own for token in piece] for own in framed], device)
        inputs = {"input_ids": ids, "attention_mask": mask}
        if self.segments:
            segments = [[n % 2 for n, piece in enumerate(own) for _ in piece] for own in framed]
            inputs["token_type_ids"] = pad(segments, device)[0]
        lengths = [len(piece) for own in framed for piece in own]
        starts = torch.tensor([0, *accumulate(lengths[:-1])], device=device)
        states = self.encoder(**inputs)[0][mask]  # (tokens, width)
        means = functional.embedding_bag(torch.arange(len(states), device=device), states, starts)
        ragged = Ragged([len(own) for own in framed], device)
        vectors = ragged.pad(states[starts] + means)
        for layer in self.layers:
            vectors = layer(vectors, src_key_padding_mask=~ragged.mask)
        return self.score(ragged.flatten(vectors)) + self.position_terms(runs)
