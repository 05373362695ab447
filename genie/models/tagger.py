"""The sequence labeller: a BIO tag for each word, from an encoder with a CRF on top."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from genie.decoding.protocol import Scores
from genie.decoding.viterbi import best_tags, tagged_spans
from genie.models.batching import batches
from genie.models.crf import Crf
from genie.models.protocol import Answer, Query, Target, record
from genie.nn.bilstm import BiLstm
from genie.nn.hardware import device_of
from genie.nn.padding import Ragged, pad
from genie.schema import FieldSpec
from genie.text.passages import Passage
from genie.text.vocabulary import EncoderVocabulary, Ids, Vocabulary


class Tagged(NamedTuple):
    """An example. firsts: a word's first token; right: (words, tags), the tags that may be so."""

    ids: Ids
    firsts: Sequence[int]
    right: Tensor

    @property
    def size(self) -> int:
        return len(self.ids)


class ScratchEncoder(nn.Module):
    def __init__(self, vocabulary: int, width: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, width // 2)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.lstm = BiLstm(width // 2, width)
        self.dropout = nn.Dropout(0.4)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        return (self.dropout(self.lstm(self.dropout(self.embedding(input_ids)), attention_mask)),)


class TaggerNetwork(nn.Module):
    def __init__(self, encoder: nn.Module, width: int, fields: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.tags = nn.Linear(width, 2 * fields + 1)
        self.crf = Crf(2 * fields + 1)

    def log_probs(self, inputs: Sequence[tuple[Ids, Sequence[int]]]) -> Tensor:
        """(words, tags), for the words of all the (ids, firsts) inputs in turn."""
        ids, mask = pad([ids for ids, _ in inputs], device_of(self))
        states = self.encoder(input_ids=ids, attention_mask=mask)[0].flatten(0, 1)
        firsts = [n * ids.shape[1] + first for n, (_, each) in enumerate(inputs) for first in each]
        return self.tags(states[firsts]).log_softmax(-1)

    def forward(self, examples: Sequence[Tagged]) -> Tensor:
        log_probs = self.log_probs([(example.ids, example.firsts) for example in examples])
        right = torch.cat([example.right for example in examples]).to(log_probs.device)
        ragged = Ragged([len(example.firsts) for example in examples], log_probs.device)
        chain = self.crf.loss(ragged.pad(log_probs), ragged.pad(right), ragged.mask)
        # Each word is also scored alone, which keeps its probabilities fit for a confidence.
        alone = -log_probs.masked_fill(~right, -torch.inf).logsumexp(-1).sum()
        return (chain + alone) / (2 * len(right))


class Tagger:
    """frame: the tokens that go before and after a passage, such as [CLS] and [SEP]."""

    shares_encoding = True

    def __init__(
        self,
        network: TaggerNetwork,
        vocabulary: Vocabulary,
        names: Sequence[str],
        window: int,
        frame: Ids = (),
    ) -> None:
        self.network, self.vocabulary, self.window, self.frame = network, vocabulary, window, frame
        self._fields = {name: index for index, name in enumerate(names)}

    def settings(self) -> dict[str, Any]:
        config = getattr(self.network.encoder, "config", None)
        return {
            "window": self.window,
            "width": self.network.tags.in_features,
            "encoder": config and config.to_diff_dict(),
        }

    def check(self, specs: Sequence[FieldSpec]) -> None:
        """It is only ever asked for its own fields."""

    @torch.inference_mode()
    def answer(self, requests: Sequence[Query], attention: bool) -> list[list[list[Answer]]]:
        inputs = [self._input(request.passage) for request in requests]
        answers: list[list[list[Answer]]] = [[] for _ in requests]
        for batch in batches([ids for ids, _ in inputs]):
            log_probs = self.network.log_probs([inputs[index] for index in batch]).cpu()
            each = log_probs.split([len(inputs[index][1]) for index in batch])
            for index, own in zip(batch, each, strict=True):
                answers[index] = self._read(requests[index], own.numpy())
        return answers

    def examples(
        self, passage: Passage, targets: Mapping[FieldSpec, Sequence[Target]]
    ) -> list[Tagged]:
        known = {
            self._fields[name]: own
            for spec, values in targets.items()
            for name, own in _by_tag(spec, values).items()
            if all(value.places for value in own)
        }
        # A word outside the known values may belong to a field that this row does not label.
        outside = [True, *(tag // 2 not in known for tag in range(2 * len(self._fields)))]
        right = torch.tensor(outside).repeat(len(passage.words), 1)
        places = [(field, at) for field, values in known.items() for v in values for at in v.places]
        taken: set[int] = set()
        # A word has one tag, so a value that stands only once has first claim on it.
        for field, (first, stop) in sorted(places, key=lambda p: len(known[p[0]][0].places)):
            if taken.isdisjoint(range(first, stop)):
                taken.update(range(first, stop))
                right[first:stop] = False
                right[first, 2 * field + 1] = right[first + 1 : stop, 2 * field + 2] = True
        return [Tagged(*self._input(passage), right)] if known else []

    def _input(self, passage: Passage) -> tuple[Ids, list[int]]:
        before, after = self.frame[:1], self.frame[1:]
        return (*before, *passage.ids, *after), [len(before) + at for at in passage.offsets[:-1]]

    def _read(self, request: Query, log_probs: Scores) -> list[list[Answer]]:
        transitions = self.network.crf.transitions.detach().cpu().numpy()
        passage, tags = request.passage, best_tags(log_probs, transitions)
        found: dict[int, list[Answer]] = {}
        for field, first, stop in tagged_spans(tags):
            for place in passage.between_gaps(first, stop):
                own = log_probs[range(first, stop), tags[first:stop]]
                sure = math.exp(own.mean()), (), math.exp(own.min())
                found.setdefault(field, []).append(Answer(passage.span(*place), None, *sure))
        # A field is as surely absent as its likeliest word is not of it.
        absence = 1 - np.exp(log_probs[:, 1:]).reshape(len(tags), -1, 2).sum(-1).max(0)

        def answers(spec: FieldSpec) -> list[Answer]:
            fields = [self._fields[name] for name in tag_names([spec])]
            own = {
                one.field.name: _within_options(one, passage.text, found.get(field, []))
                for one, field in zip(
                    sorted(spec.columns or [spec], key=lambda c: c.field.name), fields, strict=True
                )
            }
            values = _by_line(spec, passage.text, own) if spec.columns else own[spec.field.name]
            return values or [Answer(None, None, max(float(absence[fields].min()), 0))]

        return list(map(answers, request.specs))


def tag_names(specs: Sequence[FieldSpec]) -> list[str]:
    """A field has one pair of tags, and a record one for each of its columns."""
    return [name for spec in specs for name in _by_tag(spec, ())]


def _by_tag(spec: FieldSpec, values: Sequence[Target]) -> dict[str, Sequence[Target]]:
    rows = [value.cells for value in values if value.cells]
    return {
        f"{spec.field.name}\n{name}": [cells[name] for cells in rows if name in cells]
        for name in sorted(column.field.name for column in spec.columns)
    } or {spec.field.name: values}


def _by_line(spec: FieldSpec, text: str, columns: Mapping[str, list[Answer]]) -> list[Answer]:
    """A line's cells make a record. They join the one before if it lacks them all."""
    cells = sorted(
        (one.span, name, one) for name, own in columns.items() for one in own if one.span
    )
    records: list[dict[str, Answer]] = []
    for _, line in groupby(cells, lambda cell: text.rfind("\n", 0, cell[0][0])):
        own = {name: one for _, name, one in line}
        if records and (records[-1].keys().isdisjoint(own) or not spec.field.many):
            records[-1] = own | records[-1]
        else:
            records.append(own)
    return list(map(record, records))


def _within_options(spec: FieldSpec, text: str, answers: list[Answer]) -> list[Answer]:
    """A tagger can choose only by pointing at the name of a choice."""
    if not spec.options:
        return answers
    named = (a._replace(written=spec.option(text[slice(*a.span)])) for a in answers if a.span)
    return [answer for answer in named if answer.written]


def bilstm_tagger(vocabulary: Vocabulary, names: Sequence[str], window: int, width: int) -> Tagger:
    encoder = ScratchEncoder(vocabulary.tokenizer.get_vocab_size(), width)
    return Tagger(TaggerNetwork(encoder, width, len(names)), vocabulary, names, window)


def pretrained_tagger(
    encoder: Any, tokenizer: Tokenizer, names: Sequence[str], window: int
) -> Tagger:
    if hasattr(encoder, "pooler"):
        encoder.pooler = None
    vocabulary = EncoderVocabulary(tokenizer)
    network = TaggerNetwork(encoder, encoder.config.hidden_size, len(names))
    return Tagger(network, vocabulary, names, window, tuple(tokenizer.encode("").ids))
