"""Train an extractor's verifier: on the labels, on near misses, and on its real mistakes."""

import random
from collections.abc import Iterator, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from genie.confidence.nli import NliConfig, NliNetwork, Pair, standardised
from genie.confidence.verifier import CONTEXT, CONTRADICTED, ENTAILED, ValueVerifier
from genie.models.protocol import Model
from genie.normalize import kinds_of
from genie.pipeline.predictions import Predictions
from genie.text.words import Span, overlap, word_spans
from genie.trainer.alignment import AlignedRow, Alignment
from genie.trainer.context import TrainingContext
from genie.trainer.recipes import nli_recipe
from genie.trainer.stream import Stream

# Small enough to cost a hundredth of what the extractor does.
EMBEDDING, WIDTH = 48, 64
# Real mistakes are few, and they are what it will meet.
MISTAKE_REPEATS = 3
# Of a long list, only so many labels and rivals are drawn at a time.
SAMPLED = 10


def fit_verifier(
    model: Model, rows: Sequence[AlignedRow], found: Sequence[Predictions], context: TrainingContext
) -> ValueVerifier:
    """found: the extractor's answers on the first of the rows."""
    table = _word_vectors(model.network)
    network = NliNetwork(NliConfig(len(table), table.shape[1], WIDTH, classes=2), table)
    verifier = ValueVerifier(network, model.vocabulary, list(found[0].request.task.specs))
    mistakes = {id(row): list(_mistakes(row, own)) for row, own in zip(rows, found, strict=False)}

    def examples(row: AlignedRow) -> list[Pair]:
        """Each label's quote, beside one wrong quote for the same field."""
        pair = partial(verifier.pair, row.row.text)
        pairs = [pair(*one, CONTRADICTED) for one in mistakes.get(id(row), ())] * MISTAKE_REPEATS
        for name, labels in row.fields.items():
            quoted = [label for label in labels if label.spans]
            for label in stream.random.sample(quoted, min(len(quoted), SAMPLED)):
                pairs.append(pair(name, stream.random.choice(label.spans), ENTAILED))
                if miss := _near_miss(row, name, label, stream.random):
                    pairs.append(pair(name, miss, CONTRADICTED))
        return pairs

    stream = Stream(rows, examples, "verifier")
    context.fit(nli_recipe(verifier, None), stream, None, "Training a verifier")
    return verifier


def _word_vectors(network: nn.Module) -> Tensor:
    """The principal components of the extractor's own table of tokens."""
    tables = [module.weight for module in network.modules() if isinstance(module, nn.Embedding)]
    table = standardised(tables[0]).cpu()
    _, axes = torch.linalg.eigh(table.T @ table)
    return standardised(table @ axes[:, -EMBEDDING:])


def _mistakes(row: AlignedRow, found: Predictions) -> Iterator[tuple[str, Span]]:
    for name, evidence, *_ in found.items:
        if name in row.fields and evidence and evidence.start is not None and evidence.end:
            span, labels = (evidence.start, evidence.end), row.fields[name]
            if not any(span in one.spans or one.equals(evidence.value or "") for one in labels):
                yield name, span


def _near_miss(row: AlignedRow, name: str, label: Alignment, chance: random.Random) -> Span | None:
    """Another field's value, another value of the label's type, or its quote with a wrong end."""
    own = [span for one in row.fields[name] for span in one.spans]
    others = [span for labels in row.fields.values() for one in labels for span in one.spans]
    alike = [
        s for kind in kinds_of(label.value) for at in row.aligner.values(kind).values() for s in at
    ]
    sorts = [
        [span for span in some if not any(overlap(span, one) for one in own)]
        for spans in (others, alike)
        for some in [chance.sample(spans, min(len(spans), SAMPLED))]
    ]
    if not kinds_of(label.value):
        sorts.append([span for span in _shifted(row.row.text, label.spans[0]) if span not in own])
    return chance.choice(chance.choice(some)) if (some := list(filter(None, sorts))) else None


def _shifted(text: str, span: Span) -> Iterator[Span]:
    first = max(span[0] - CONTEXT // 2, 0)
    for start, end in word_spans(text[first : span[1] + CONTEXT // 2]):
        start, end = first + start, first + end
        if text[start].isalnum():
            yield from [(start, span[1])] * (start < span[1]) + [(span[0], end)] * (end > span[0])
