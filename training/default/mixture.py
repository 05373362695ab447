"""Which sources teach the default model, and in what shares."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from genie.models.protocol import Example, Model
from genie.rows import fingerprint
from genie.text.passages import Passage
from training.default.requests import request
from training.default.variation import Variation
from training.markup import written
from training.public import contracts, prose, queries, records, tables
from training.samples import Sample, Slot

WINDOW = 1280


class Source(NamedTuple):
    """share: of the tokens. folder: within the corpora."""

    share: float
    folder: str
    read: Callable[[Path], list[Sample]]


# CORD may be shipped, but is a benchmark, and so stays out.
SOURCES = {
    "written": Source(0.8, "", lambda _: written("train")),
    "cuad": Source(0.065, "cuad", contracts.cuad),
    "wikitables": Source(0.02, "wikitables", tables.wikitables),
    "tat-qa": Source(0.015, "tat-qa", tables.tat_qa),
    "snips": Source(0.015, "snips", queries.snips),
    "slurp": Source(0.01, "slurp", queries.slurp),
    "sgd": Source(0.01, "sgd", queries.sgd),
    "products": Source(0.015, "products", records.products),
    "multiconer": Source(0.01, "multiconer", prose.multiconer),
    "docred": Source(0.01, "re-docred", prose.docred),
    "dart": Source(0.005, "dart", records.dart),
    "squad": Source(0.015, "squad2", prose.squad),
    "xquad": Source(0.01, "xquad", prose.xquad),
}


class Mixture:
    """An example is a text with several of its fields.

    uses: how often each text has been drawn, by its hash. The least used come first.
    """

    def __init__(self, model: Model, corpora: Path, uses: Counter[str], seed: int) -> None:
        self.model, self.uses, self.chance = model, uses, random.Random(seed)
        self._samples = {name: one.read(corpora / one.folder) for name, one in SOURCES.items()}
        self._vary = Variation(self._samples["written"], self.chance)
        self._slots = [slot for one in self._samples["written"] for slot in one.slots]
        self._queues: dict[str, list[Sample]] = {name: [] for name in SOURCES}
        self._tokens = dict.fromkeys(SOURCES, 0)

    def __iter__(self) -> Iterator[Example]:
        while True:
            name = min(SOURCES, key=lambda name: self._tokens[name] / SOURCES[name].share)
            sample = self._next(name)
            if name == "written":
                sample = self._with_unrelated(self._vary(sample))
            passage = Passage(sample.text, self.model.vocabulary.words(sample.text))
            if 0 < len(passage.ids) <= self.model.window:
                for example in self.model.examples(passage, request(sample, passage, self.chance)):
                    self._tokens[name] += example.size
                    yield example

    def _next(self, name: str) -> Sample:
        if not self._queues[name]:
            shuffled = self.chance.sample(every := self._samples[name], len(every))
            self._queues[name] = sorted(shuffled, key=lambda one: -self.uses[fingerprint(one.text)])
        sample = self._queues[name].pop()
        self.uses[fingerprint(sample.text)] += 1
        return sample

    def _with_unrelated(self, sample: Sample) -> Sample:
        """One schema is often put to files of many kinds, so add a field of another document."""
        other = self.chance.choice(self._slots)
        own = _stems([sample.text, *(name for slot in sample.slots for name in slot.names)])
        is_apart = sample.language == "en" and own.isdisjoint(_stems(other.names))
        if not is_apart or other.choices or not all(" " in name for name in other.names[:1]):
            return sample
        return replace(sample, slots=[*sample.slots, _emptied(other)])


def _stems(texts: Sequence[str]) -> set[str]:
    return {word[:4] for text in texts for word in re.findall(r"[a-z]{3,}", text.lower())}


def _emptied(slot: Slot) -> Slot:
    columns = list(map(_emptied, slot.columns))
    return replace(slot, names=slot.names[:1], spans=(), rows=(), columns=columns)
