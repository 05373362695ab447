"""How the sentence rankers are fitted: the same for selecting and for summarising."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers
from torch import nn

from genie.errors import OptionError
from genie.nn.pretrained import load_encoder
from genie.selection.bertsumext import BertSumExt
from genie.selection.neural import MarkedRun, NeuralRanker
from genie.selection.positions import POSITIONS, positions
from genie.selection.protocol import Marked, Table
from genie.selection.summarunner import SummaRunner
from genie.selection.tfidf import NEIGHBOUR, POSITION, TfidfRanker, hashed
from genie.text.sentences import encodable
from genie.trainer.options import TrainOptions
from genie.trainer.recipes import ENCODER_BASE, Recipe, encoder_rate, encoder_window, even_rates
from genie.trainer.stream import Stream

VOCABULARY, WIDTH = 12_000, 128
# For weights that start from nothing, and for the few that have far to go.
RATE, POSITION_RATE = 2e-3, 1e-2
RUN_TOKENS, STEPS = 320, 300
# The chance that a run with no wanted sentence is an example. It then counts for the others too.
IDLE_RUNS = 0.3
MOST_TERMS = 200_000
# Wanted sentences are rare, so each counts for several; and the inverse of the weight decay.
WANTED_WEIGHT, FIT_STRENGTH = 5.0, 4.0


def marked_stream(
    ranker: NeuralRanker, marked: Callable[[int], Marked], count: int, seed: int
) -> Stream[int]:
    """marked: gives the document with an index below `count`, only if it is reached."""

    def examples(index: int) -> list[MarkedRun]:
        return [
            run if run.labels.any() else run._replace(weights=run.weights / IDLE_RUNS)
            for run in ranker.examples(marked(index))
            if run.labels.any() or stream.random.random() < IDLE_RUNS
        ]

    stream = Stream(range(count), examples, seed)
    return stream


def prepare_ranker(
    kind: str, texts: Iterable[str], outputs: int, options: TrainOptions
) -> Recipe[NeuralRanker]:
    if kind != "summarunner":
        return _bertsumext(outputs, options)
    tokenizer = Tokenizer(models.BPE(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(strip_accents=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY, min_frequency=3, special_tokens=["[UNK]"], show_progress=False
    )
    tokenizer.train_from_iterator(map(encodable, texts), trainer)
    network = SummaRunner(outputs, tokenizer.get_vocab_size(), WIDTH)
    rate = options.learning_rate or RATE
    rates = even_rates(network, rate) | {"position.weight": POSITION_RATE}
    return Recipe(NeuralRanker(network, tokenizer), None, rates, 12_000, epochs=2, steps=STEPS)


def _bertsumext(outputs: int, options: TrainOptions) -> Recipe[NeuralRanker]:
    base = options.base or ENCODER_BASE
    encoder, tokenizer = load_encoder(base)
    if options.segments and getattr(encoder.config, "type_vocab_size", 0) < 2:
        raise OptionError(f'"{base}" has no segment embeddings. Leave out --segments.')
    _lighten(encoder, options.segments)
    network = BertSumExt(
        encoder,
        outputs,
        min(RUN_TOKENS, encoder_window(encoder)),
        tokenizer.encode("").ids,
        options.segments,
        options.sentence_layers,
    )
    rate = options.learning_rate or encoder_rate(encoder) / 2
    rates = even_rates(network, rate) | {"position.weight": POSITION_RATE}
    rates |= {name: RATE for name in rates if name.startswith("score.")}
    return Recipe(NeuralRanker(network, tokenizer), base, rates, 2000, epochs=2, steps=STEPS)


def _lighten(encoder: Any, segments: bool) -> None:
    """A CPU has time for only a part of the rows, and so sees about twice as many."""
    encoder.get_input_embeddings().requires_grad_(False)
    # Segment embeddings must be learnt, through every layer.
    for name, weight in () if segments else encoder.named_parameters():
        layer = re.search(r"\.(\d+)\.", name)
        if "embeddings" in name or (
            layer and int(layer[1]) < encoder.config.num_hidden_layers // 2
        ):
            weight.requires_grad_(False)
    # Dropout on the attention weights would rule out the fused kernel.
    for name, module in encoder.named_modules():
        if isinstance(module, nn.Dropout) and re.search(r"attention\.(self\.)?dropout", name):
            module.p = 0.0


class LinearFit:
    """The features of some documents, made once for any number of fits."""

    def __init__(self, documents: Sequence[Sequence[str]], outputs: int) -> None:
        entries = [hashed(sentences) for sentences in documents]
        keys, uses = np.unique(np.concatenate([own for _, own in entries]), return_counts=True)
        spread = np.unique(
            np.concatenate([np.unique(own) for _, own in entries]), return_counts=True
        )[1]
        # A term of one document says nothing about the next, and could give that document away.
        shared = max(int((spread > 1).sum()), 1)
        kept = np.sort(np.argsort(-spread, kind="stable")[: min(shared, MOST_TERMS)])
        self.ranker = TfidfRanker(len(kept), outputs)
        self.ranker.keys = torch.from_numpy(keys[kept])
        self.ranker.idf = torch.from_numpy(
            1 + np.log(sum(map(len, documents)) / uses[kept])
        ).float()
        self._matrices = [
            self._matrix(len(sentences), *self.ranker.features(*own))
            for sentences, own in zip(documents, entries, strict=True)
        ]

    def fit(self, marked: Sequence[Marked], among: Sequence[int]) -> None:
        """Fit the ranker to the documents with these indices."""
        features = sparse.vstack([self._matrices[index] for index in among], format="csr")
        labels = np.concatenate([marked[index].labels for index in among])
        weights = np.concatenate([marked[index].weights for index in among])
        for output, (wanted, weight) in enumerate(zip(labels.T > 0, weights.T, strict=True)):
            known = weight > 0
            coefficients, bias = np.zeros(features.shape[1]), 0.0
            if wanted[known].any() and not wanted[known].all():
                fitted = LogisticRegression(
                    C=FIT_STRENGTH, solver="liblinear", dual=True, tol=0.1, random_state=0
                ).fit(features, wanted, weight * np.where(wanted, WANTED_WEIGHT, 1) + 1e-9)
                coefficients, bias = fitted.coef_[0], fitted.intercept_[0]
            terms, places = torch.from_numpy(coefficients).split(
                [len(coefficients) - POSITIONS, POSITIONS]
            )
            self.ranker.weight[..., output] = terms.reshape(3, -1)
            self.ranker.place[:, output], self.ranker.bias[output] = places, bias

    def scores(self, among: Sequence[int]) -> list[Table]:
        """What the ranker gives for these documents, without hashing them again."""
        ranker = self.ranker
        weights = torch.cat([ranker.weight.flatten(0, 1), ranker.place]).numpy()
        return [self._matrices[index] @ weights + ranker.bias.numpy() for index in among]

    def _matrix(
        self, count: int, rows: np.ndarray, columns: np.ndarray, values: Table
    ) -> sparse.csr_matrix:
        own = sparse.csr_matrix((values, (rows, columns)), (count, len(self.ranker.keys)))
        before, after = (sparse.eye(count, k=k, format="csr") * NEIGHBOUR @ own for k in (-1, 1))
        places = np.zeros((count, POSITIONS))
        np.put_along_axis(places, positions(range(count), count), POSITION, axis=1)
        parts = [own, before, after, sparse.csr_matrix(places)]
        return sparse.hstack(parts, format="csr", dtype=np.float32)
