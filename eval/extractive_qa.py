"""A question-answering BERT as a Genie model, so that it gets the same windows and normalisers."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import torch

from genie.models import prompts
from genie.models.batching import batches
from genie.models.protocol import Answer, Example, Query, Target
from genie.nn.padding import pad
from genie.nn.pretrained import load_transformer
from genie.schema import FieldSpec
from genie.text.passages import Passage
from genie.text.vocabulary import EncoderVocabulary, Vocabulary

LONGEST_WORDS = 40


class ExtractiveQa:
    """threshold: it was never taught to abstain, so a less likely answer counts as absent."""

    window, shares_encoding = 448, False

    def __init__(self, name: str, threshold: float) -> None:
        self.network, tokenizer = load_transformer(name, "AutoModelForQuestionAnswering")
        self.vocabulary: Vocabulary = EncoderVocabulary(tokenizer.backend_tokenizer)
        self.threshold = threshold
        self._start, self._end = tokenizer.cls_token_id, tokenizer.sep_token_id

    def check(self, specs: Sequence[FieldSpec]) -> None:
        """Any field can be put as a question."""

    @torch.inference_mode()
    def answer(self, requests: Sequence[Query], attention: bool) -> list[list[list[Answer]]]:
        asked = [(passage, spec) for passage, specs, *_ in requests for spec in specs]
        sources = [
            (
                self._start,
                *self.vocabulary.encode(prompts.question(spec)),
                self._end,
                *passage.ids,
                self._end,
            )
            for passage, spec in asked
        ]
        answers: list[list[Answer]] = [[] for _ in asked]
        for batch in batches(sources):
            ids, mask = pad([sources[index] for index in batch], torch.device("cpu"))
            starts, ends = self.network(input_ids=ids, attention_mask=mask)[:2]
            for row, index in enumerate(batch):
                passage, stop = asked[index][0], len(sources[index]) - 1
                own = slice(stop - len(passage.ids), stop)
                answers[index] = self._best(passage, starts[row, own], ends[row, own])
        remaining = iter(answers)
        return [list(islice(remaining, len(request.specs))) for request in requests]

    def examples(
        self, passage: Passage, targets: Mapping[FieldSpec, Sequence[Target]]
    ) -> Sequence[Example]:
        raise NotImplementedError("this baseline is only run")

    def settings(self) -> dict[str, Any]:
        raise NotImplementedError("this baseline is only run")

    def _best(self, passage: Passage, starts: torch.Tensor, ends: torch.Tensor) -> list[Answer]:
        offsets = torch.tensor(passage.offsets)
        joint = starts.softmax(0)[offsets[:-1], None] * ends.softmax(0)[offsets[1:] - 1]
        joint = joint.triu().tril(LONGEST_WORDS)
        first, last = divmod(int(joint.argmax()), len(joint))
        place, confidence = passage.trim(first, last + 1), float(joint.max())
        if place is None or confidence < self.threshold:
            return []
        return [Answer(passage.span(*place), None, confidence)]
