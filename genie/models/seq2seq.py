"""Extraction as translation: a sequence-to-sequence network that quotes, then rewrites."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from itertools import accumulate, chain, groupby, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import torch

from genie.architectures import Layout
from genie.decoding.grammar import Grammar, Item, Markers, Quotes, Rules
from genie.decoding.greedy import Decoded, Job, decode
from genie.errors import ModelError
from genie.models import prompts
from genie.models.batching import batches
from genie.models.protocol import Answer, Query, Target
from genie.models.sequences import Pair, Pairs, Pointer
from genie.models.workers import side_by_side, worker_count
from genie.nn.hardware import device_of
from genie.result import Weight
from genie.schema import FieldSpec
from genie.text import spelling
from genie.text.passages import Passage
from genie.text.vocabulary import (
    END,
    LINE_BREAK,
    NEXT,
    RESPELL,
    REWRITE,
    START,
    Ids,
    Vocabulary,
    quote_ids,
)
from genie.text.words import Span

if TYPE_CHECKING:
    from genie.models.lstm import LstmNetwork
    from genie.models.t5.session import T5Network

# Bounds on how far the batch can move a logit, by precision.
FP32_NOISE, BF16_NOISE = 2e-3, 0.3


class _Form(NamedTuple):
    """All that is fixed for one field."""

    before: Ids
    after: Ids
    prompt: Ids
    rules: Rules


class Seq2SeqExtractor:
    """tuned: it has learnt the grammar's markers. If not, it answers as flan-T5 does.

    null_bias: as in `Rules`, for a model that gives values to absent fields too readily.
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
        self.network, self.vocabulary = network, vocabulary
        self.layout, self.window, self.tuned, self.null_bias = layout, window, tuned, null_bias
        self._start = self._id(START)
        self.markers = Markers(
            end=self._id(END),
            next=self._id(NEXT if tuned else ","),
            rewrite=self._id(REWRITE),
            respell=self._id(RESPELL),
            row=vocabulary.pieces(LINE_BREAK, spaced=True)[-1],
            absent=() if tuned else vocabulary.encode(prompts.UNANSWERABLE),
        )
        self._form = lru_cache(maxsize=4096)(self._make_form)

    def settings(self) -> dict[str, Any]:
        return {"layout": self.layout, "window": self.window, "shape": asdict(self.network.shape)}

    def check(self, specs: Sequence[FieldSpec]) -> None:
        for spec in specs:
            self._form(spec)

    def answer(self, requests: Sequence[Query], attention: bool) -> list[list[list[Answer]]]:
        asked = [(spec, job) for request in requests for spec, job in self.jobs(request)]
        noise = BF16_NOISE if self.network.bf16 else FP32_NOISE
        # A light network's steps hardly leave Python, so threads would only collide.
        workers = worker_count(device_of(self.network)) if self.network.is_heavy else 1
        groups = list(batches([job.source for _, job in asked], workers))

        @torch.inference_mode()
        def run(batch: Sequence[int]) -> dict[int, list[Answer]]:
            found = zip(
                batch, decode(self.network, [asked[i][1] for i in batch], noise), strict=True
            )
            return {index: self.read(*asked[index], one, attention) for index, one in found}

        answers = {i: own for part in side_by_side(run, groups, workers) for i, own in part.items()}
        remaining = (answers[index] for index in range(len(asked)))
        return [list(islice(remaining, len(request.specs))) for request in requests]

    def jobs(self, request: Query) -> Iterator[tuple[FieldSpec, Job]]:
        quotes = Quotes(request.passage)
        for spec in request.specs:
            form = self._form(spec)
            grammar = Grammar(quotes, self.markers, form.rules)
            yield spec, Job(self._source(form, request.passage), form.prompt, grammar)

    def read(self, spec: FieldSpec, job: Job, decoded: Decoded, attention: bool) -> list[Answer]:
        """The values in what the decoder wrote."""
        passage = job.grammar.quotes.passage
        looks = self._looks(spec, job, decoded) if attention and decoded.values else None
        answers = []
        for item, tokens, log_prob in decoded.values:
            written = self._written(spec, passage, item)
            weights = () if looks is None else _weights(passage, looks[tokens])
            spans: Sequence[Span | None] = [None] if written else []
            if item.words:
                is_prose = spec.field.many and not self.tuned
                spans = _listed(passage, item.words) if is_prose else [passage.span(*item.words)]
            sure = math.exp(log_prob), weights, math.exp(min(decoded.log_probs[tokens]))
            answers += [Answer(span, written, *sure) for span in spans]
        return answers or [Answer(None, None, 0 if decoded.values else math.exp(decoded.absence))]

    def examples(
        self, passage: Passage, targets: Mapping[FieldSpec, Sequence[Target]]
    ) -> list[Pairs]:
        markers = self.markers
        offered = {markers.end, markers.next, markers.rewrite, markers.respell, *passage.ids}
        offered.update(token for word in passage.words for token in word.lead)
        offered.add(markers.row)
        by_source: dict[Ids, list[Pair]] = {}
        questions = sorted(self._form(spec).after for spec in targets)
        shared = (
            *passage.ids,
            *self.vocabulary.encode(prompts.QUESTIONS),
            *chain(*questions),
            markers.end,
        )
        for spec, values in targets.items():
            form = self._form(spec)
            offered.update(token for option in form.rules.options for token in option)
            pair = self._pair(spec, passage, values)
            offered.update(
                t for c in spec.columns for t in self.vocabulary.encode(prompts.column_label(c))
            )
            source = shared if self.layout == "joint" else self._source(form, passage)
            by_source.setdefault(source, []).append(pair)
        return [Pairs(source, pairs, frozenset(offered)) for source, pairs in by_source.items()]

    def _pair(self, spec: FieldSpec, passage: Passage, values: Sequence[Target]) -> Pair:
        markers = self.markers
        target: list[int] = []
        free: list[bool] = []
        pointers = []
        offsets = [0, *accumulate(len(word.ids) for word in passage.words)]
        columns = {column.field.name: column for column in spec.columns}
        for value in values:
            cells = [((), spec, value)]
            if value.cells:
                order = sorted(
                    value.cells.items(), key=lambda c: (not c[1].places, c[1].places[:1], c[0])
                )
                cells = [
                    (self.vocabulary.encode(prompts.column_label(columns[n])), columns[n], c)
                    for n, c in order
                ]
                if target:
                    target.append(markers.row)
                    free.append(False)
            for label, own, cell in cells:
                quote, spelt = self._item(own, passage, cell)
                if cell.rivals:
                    first = len(target) + len(label)
                    places = [(offsets[a], offsets[b]) for a, b in (cell.places[0], *cell.rivals)]
                    pointers.append(Pointer((first, first + len(quote) + 1), places))
                target += [*label, *quote, *spelt, markers.next]
                free += [False] * (len(label) + len(quote) + 1) + [True] * len(spelt)
        return Pair(self._form(spec).prompt, (*target[:-1], markers.end), free or [False], pointers)

    def _item(self, spec: FieldSpec, passage: Passage, target: Target) -> tuple[Ids, Ids]:
        """The tokens of a value: its quote or option, and any spelling with its marker."""
        if spec.options:
            return self._form(spec).rules.options[spec.options.index(target.written)], ()
        words = passage.words[slice(*target.places[0])] if target.places else ()
        quote = quote_ids(words) if words else ()
        if target.written is None:
            return quote, ()
        seen = spelling.seen(self.vocabulary, passage.text, words)
        marker, spelt = spelling.spell(self.vocabulary, target.written, seen)
        return quote, (self._id(marker), *self.vocabulary.encode_exactly(spelt))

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

    def _looks(self, spec: FieldSpec, job: Job, decoded: Decoded) -> np.ndarray:
        """(tokens written, tokens of the passage): the attention as each token was chosen."""
        looks = self.network.attention(job.source, (*job.prompt, *decoded.tokens[:-1]))
        form = self._form(spec)
        passage = slice(len(form.before), len(job.source) - len(form.after) - 1)
        return looks[len(job.prompt) - 1 :, passage].float().cpu().numpy()

    def _source(self, form: _Form, passage: Passage) -> Ids:
        return (*form.before, *passage.ids, *form.after, self.markers.end)

    def _make_form(self, spec: FieldSpec) -> _Form:
        before, after, prompt = prompts.frame(self.vocabulary, self.layout, spec, self.tuned)
        words = prompts.option_words(spec)
        options = [self.vocabulary.encode(word) for word in words]
        if len(set(options)) < len(options) or not all(options):
            # The view can make two choices look the same; their exact spellings cannot be.
            spelt = (spelling.spell(self.vocabulary, word, ())[1] for word in words)
            options = [self.vocabulary.encode_exactly(word) for word in spelt]
        generates = spec.generates and not options
        rules = Rules(spec.field.many, options, spec.rewrites, generates, self.null_bias)
        return _Form(before, after, (self._start, *prompt), rules)

    def _id(self, piece: str) -> int:
        token = self.vocabulary.id(piece)
        if token is None:
            raise ModelError(f'the vocabulary has no token "{piece}". Use a T5 or mT5 checkpoint.')
        return token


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
    firsts = np.cumsum([0, *(len(word.ids) for word in passage.words[:-1])])
    by_word = np.add.reduceat(by_token, firsts) / by_token.sum()
    return tuple(
        Weight(word.start, word.end, round(float(weight), 4))
        for word, weight in zip(passage.words, by_word, strict=True)
    )
