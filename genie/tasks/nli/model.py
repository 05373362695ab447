"""The NLI network with its words: from two sentences to a judgement."""

import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import torch
from pydantic import TypeAdapter
from tokenizers import Tokenizer

from genie.confidence.nli import BATCH, NliConfig, NliNetwork, Pair
from genie.documents.reading import chunks
from genie.errors import ModelError
from genie.models import manifest as files
from genie.models.manifest import MODEL, Manifest
from genie.tasks.nli.judgement import RELATIONS, Judgement
from genie.text.sentences import encodable
from genie.text.vocabulary import Ids


class NliModel:
    """The table has a row for each token, then one for a sentence with no words left, and then
    the random rows among which unknown words are spread.

    unknown: the id that the tokenizer gives a word that it lacks.
    remove_shared: the words that both sentences have are left out of both.
    """

    def __init__(
        self, network: NliNetwork, tokenizer: Tokenizer, unknown: int | None, remove_shared: bool
    ) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self.network, self.tokenizer = network, tokenizer
        self.unknown, self.remove_shared = unknown, remove_shared
        self._empty = tokenizer.get_vocab_size()

    def settings(self) -> dict[str, Any]:
        shape = asdict(self.network.shape)
        return {"shape": shape, "unknown": self.unknown, "remove_shared": self.remove_shared}

    def pair(self, premise: str, hypothesis: str, label: int = -1) -> Pair:
        sides = self._words(premise), self._words(hypothesis)
        shared = set(sides[0]) & set(sides[1]) if self.remove_shared else set()
        p, h = (tuple(chain.from_iterable(w for w in side if w not in shared)) for side in sides)
        return Pair(p or (self._empty,), h or (self._empty,), label)

    def judge(self, sentences: Iterable[tuple[str, str]]) -> Iterator[Judgement]:
        """A judgement of each (premise, hypothesis): lazy, batched and in order."""
        pairs = (self.pair(*both) for both in sentences)
        for batch in filter(None, chunks(pairs, lambda pair: pair.size, BATCH)):
            with torch.inference_mode():
                probabilities = self.network.logits(batch).cpu().double().softmax(-1).tolist()
            for own in probabilities:
                yield Judgement(
                    RELATIONS[own.index(max(own))], dict(zip(RELATIONS, own, strict=True))
                )

    def _words(self, sentence: str) -> list[Ids]:
        """Each word's tokens. Words are shared whole, so "unhappy" keeps its "happy"."""
        text = encodable(unicodedata.normalize("NFC", sentence))
        found = self.tokenizer.encode(text, add_special_tokens=False)
        ids = (
            self._random_row(text[start:end]) if token == self.unknown else token
            for token, (start, end) in zip(found.ids, found.offsets, strict=True)
        )
        words = groupby(zip(found.word_ids, ids, strict=True), key=lambda both: both[0])
        return [tuple(token for _, token in word) for _, word in words]

    def _random_row(self, word: str) -> int:
        first = self._empty + 1
        return first + zlib.crc32(word.casefold().encode()) % (
            self.network.shape.vocabulary - first
        )


def save_nli(model: NliModel, folder: Path, card: str) -> None:
    manifest = Manifest(architecture="nli", settings=model.settings())
    files.write(folder, manifest, {MODEL: (model.network, model.tokenizer)}, card)


def load_nli(folder: Path) -> NliModel:
    manifest = files.read_manifest(folder)
    if manifest.architecture != "nli":
        raise ModelError(f"{folder} is not an NLI model. Train one with `genie train --arch nli`.")
    return files.read_part(folder, manifest, MODEL, partial(build_nli, manifest.settings))


def build_nli(settings: dict[str, Any], read_tokenizer: Callable[[], Tokenizer]) -> NliModel:
    shape = TypeAdapter(NliConfig).validate_python(settings["shape"])
    with torch.device("meta"):
        network = NliNetwork(shape)
    return NliModel(network, read_tokenizer(), settings["unknown"], settings["remove_shared"])
