"""Extraction as translation: a sequence-to-sequence network that quotes, then rewrites."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from genie.architectures import Layout
from genie.decoding.grammar import Grammar, Item
from genie.decoding.hypothesis import Hypothesis
from genie.decoding.protocol import Decodable
from genie.decoding.quotes import Quotes
from genie.decoding.records import RecordGrammar, records_of
from genie.decoding.search import Decoded, Job, decode
from genie.errors import ModelError
from genie.models.batching import batches
from genie.models.frames import Frames
from genie.models.protocol import Answer, Query, Target, record
from genie.models.sequences import Pairs
from genie.models.targets import examples_of
from genie.models.workers import side_by_side, worker_count
from genie.nn.hardware import device_of
from genie.result import Weight
from genie.schema import FieldSpec
from genie.text import spelling
from genie.text.passages import Passage
from genie.text.vocabulary import RESPELL, REWRITE, Vocabulary
from genie.text.words import Span

if TYPE_CHECKING:
    from genie.models.lstm import LstmNetwork
    from genie.models.t5.session import T5Network

# Bounds on how far the batch can move a logit, by precision.
INT8_NOISE, FP32_NOISE, BF16_NOISE = 1e-4, 2e-3, 0.3
# The answers given for a field whose others are wanted too.
CANDIDATES = 4


class Seq2SeqExtractor:
    """tuned: it has learnt the grammar's markers. If not, it answers as flan-T5 does.

    null_bias: what is added to the logit of giving no value.
    """

    def __init__(
        self,
        network: "T5Network | LstmNetwork",
        vocabulary: Vocabulary,
        layout: Layout,
        window: int,
        tuned: bool = True,
        null_bias: float = 0.0,
    ) -> None:
        self.network, self.vocabulary, self.window = network, vocabulary, window
        self.frames = Frames(vocabulary, layout, tuned, null_bias)
        self.markers = self.frames.markers
        self.shares_encoding = layout != "per-field"

    def settings(self) -> dict[str, Any]:
        return {
            "layout": self.frames.layout,
            "window": self.window,
            "null_bias": self.frames.null_bias,
            "cells": self.vocabulary.cells,
            "shape": asdict(self.network.shape),
        }

    def check(self, specs: Sequence[FieldSpec]) -> None:
        for spec in specs:
            self.frames.of(spec)

    def examples(
        self, passage: Passage, targets: Mapping[FieldSpec, Sequence[Target]]
    ) -> list[Pairs]:
        return examples_of(self.frames, passage, targets)

    def answer(self, queries: Sequence[Query], attention: bool) -> list[list[list[Answer]]]:
        asked = [(spec, job) for query in queries for spec, job in self.jobs(query)]
        network = self.network
        noise = BF16_NOISE if network.bf16 else INT8_NOISE if network.int8 else FP32_NOISE
        # A light network's steps hardly leave Python, so threads would only collide.
        workers = worker_count(device_of(network)) if network.is_heavy else 1
        groups = list(batches([job.source for _, job in asked], workers, network.batch_tokens))

        @torch.inference_mode()
        def run(batch: Sequence[int]) -> dict[int, list[Answer]]:
            found = _decoded(network, [asked[index][1] for index in batch], noise, attention)
            pairs = zip(batch, found, strict=True)
            return {index: self.read(*asked[index], one, attention) for index, one in pairs}

        answers = {i: own for part in side_by_side(run, groups, workers) for i, own in part.items()}
        remaining = (answers[index] for index in range(len(asked)))
        return [list(islice(remaining, len(query.specs))) for query in queries]

    def jobs(self, query: Query) -> Iterator[tuple[FieldSpec, Job]]:
        passage, quotes = query.passage, Quotes(query.passage)
        sources = self.frames.sources(passage, query.specs)
        for spec in query.specs:
            frame = self.frames.of(spec)
            grammar = Grammar(quotes, self.markers, frame.rules)
            if frame.columns:
                grammar = RecordGrammar(quotes, self.markers, frame.rules, frame.columns)
            job = Job(sources[spec], frame.prompt, grammar, len(frame.before))
            if spec.kind and (fits := query.fits):

                def is_fit(item: Item, spec: FieldSpec = spec) -> bool:
                    return (
                        not item.words
                        or bool(item.spelling)
                        or fits(spec, passage.span(*item.words))
                    )

                job = job._replace(fits=is_fit)
            yield spec, job._replace(candidates=CANDIDATES) if spec in query.open else job

    def read(self, spec: FieldSpec, job: Job, decoded: Decoded, attention: bool) -> list[Answer]:
        """The values in what the decoder wrote."""
        passage = job.grammar.quotes.passage
        found = [self._values(spec, passage, one, attention) for one in decoded.answers]
        if not found or not found[0]:
            return [Answer(None, None, 0 if found else decoded.absence)]
        others = tuple(answer for own in found[1:] for answer in own)
        return [one._replace(others=others, absence=decoded.absence) for one in found[0]]

    def _values(
        self, spec: FieldSpec, passage: Passage, written: Hypothesis, attention: bool
    ) -> list[Answer]:
        columns = self.frames.of(spec).specs
        by_item = []
        for item, score in zip(written.items, written.scores, strict=True):
            tokens = slice(item.start, item.stop)
            value = self._written(columns[item.column] if columns else spec, passage, item)
            looks = written.looks if attention else None
            weights = () if looks is None else _weights(passage, looks[tokens])
            spans: Sequence[Span | None] = [None] if value else []
            if item.words:
                is_prose = spec.field.many and not self.frames.tuned
                spans = _listed(passage, item.words) if is_prose else [passage.span(*item.words)]
            sure = math.exp(score), weights, math.exp(min(written.log_probs[tokens]))
            by_item.append([Answer(span, value, *sure) for span in spans])
        if not columns:
            return [answer for own in by_item for answer in own]
        names = [columns[item.column].field.name for item in written.items]
        rows = (
            {names[at]: one for at in own for one in by_item[at]}
            for own in records_of(written.items)
        )
        return [record(cells) for cells in rows if cells]

    def _written(self, spec: FieldSpec, passage: Passage, item: Item) -> str | None:
        if item.option is not None:
            return spec.options[item.option]
        marker, *tokens = item.spelling or (None,)
        if item.endless or not tokens:
            return None
        words = passage.words[slice(*item.words)] if item.words else ()
        return spelling.read(
            REWRITE if marker == self.markers.rewrite else RESPELL,
            self.vocabulary.decode(tokens),
            spelling.seen(self.vocabulary, passage.text, words),
        )


def _decoded(
    network: Decodable, jobs: Sequence[Job], noise: float, attention: bool
) -> list[Decoded]:
    """A batch that an accelerator has no memory for is halved."""
    try:
        return decode(network, jobs, noise, attention)
    except torch.OutOfMemoryError:
        if len(jobs) == 1:
            raise ModelError(
                "the GPU is out of memory. Free some, or use the device cpu."
            ) from None
    halves = jobs[: len(jobs) // 2], jobs[len(jobs) // 2 :]
    return [one for half in halves for one in _decoded(network, half, noise, attention)]


def _listed(passage: Passage, quote: Span) -> list[Span]:
    """The items in a quote of an untuned model, which ends a list as prose does: "b and c"."""
    words = passage.words[slice(*quote)]
    runs = groupby(
        words, lambda word: not word.lead or passage.text[word.start : word.end] == "and"
    )
    items = (list(run) for is_gap, run in runs if not is_gap)
    return [(item[0].start, item[-1].end) for item in items]


def _weights(passage: Passage, looks: np.ndarray) -> tuple[Weight, ...]:
    """An item's attention as shares of the passage's words."""
    by_token = looks.sum(0)
    if not by_token.sum():
        return ()
    by_word = np.add.reduceat(by_token, passage.offsets[:-1]) / by_token.sum()
    return tuple(
        Weight(word.start, word.end, round(float(weight), 4))
        for word, weight in zip(passage.words, by_word, strict=True)
    )
