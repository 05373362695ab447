"""Which sources teach the adapter, and how a slot becomes a question."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from genie.models.protocol import Example, Model, Target
from genie.schema import Field, FieldSpec
from genie.text.passages import Passage
from genie.trainer.stream import Stream
from training.public import prose, queries, records
from training.samples import YES_NO, Sample, Slot
from training.synthetic.documents import contracts, documents
from training.synthetic.requests import requests
from training.synthetic.sheets import listings, sheets
from training.synthetic.tills import tills

ABSENT_SHARE = 0.4
# Lists and choices are few among the slots, and hard, so they are asked more often.
RARE_WEIGHT = 2
EPOCH, LIST = 100, "a list"
# Where lists come from, and the fewest values asked of a document's, each with its chance.
LIST_SHARES = {"documents": 0.42, "requests": 0.28, "docred": 0.3}
LIST_LENGTHS = (2, 3, 8), (0.6, 0.28, 0.12)


class Source(NamedTuple):
    """share: of the examples. as_list: how often a single value is asked for as a list."""

    share: float
    as_list: float
    samples: Callable[[Path, int], Iterator[Sample]]


def _corpus(folder: str, read: Callable[[Path], list[Sample]]) -> Callable[..., Iterator[Sample]]:
    def samples(corpora: Path, seed: int) -> Iterator[Sample]:
        every = read(corpora / folder)
        return cycle(random.Random(seed).sample(every, len(every)))

    return samples


# SLURP and CORD are held out whole: see `held_out`.
SOURCES = {
    "documents": Source(0.26, 0.04, lambda _, seed: documents(seed)),
    "requests": Source(0.3, 0.35, lambda _, seed: requests(seed)),
    "snips": Source(0.13, 0.4, _corpus("snips", queries.snips)),
    "sgd": Source(0.08, 0.15, _corpus("sgd", queries.sgd)),
    "products": Source(0.08, 0.3, _corpus("products", records.products)),
    "dart": Source(0.05, 0.1, _corpus("dart", records.dart)),
    "docred": Source(0.07, 0.1, _corpus("re-docred", prose.docred)),
    "squad": Source(0.03, 0.0, _corpus("squad2", prose.squad)),
}
# What the last stage adds to them: the layouts and lengths that they seldom have.
PAGES = {
    "sheets": Source(0.2, 0.05, lambda _, seed: sheets(seed)),
    "listings": Source(0.12, 0.0, lambda _, seed: listings(seed)),
    "tills": Source(0.13, 0.02, lambda _, seed: tills(seed)),
    "contracts": Source(0.1, 0.02, lambda _, seed: contracts(seed)),
}
# Their absent fields are easy, so fewer are asked.
PRESENT_SHARES = {"listings": 0.92, "sheets": 0.7, "tills": 0.75}


class Mixture(Stream[str]):
    """An example is a text and one of its fields. lists: the share that have several values."""

    def __init__(
        self, model: Model, corpora: Path, sources: Mapping[str, Source], lists: float
    ) -> None:
        super().__init__(f"mixture {lists}")
        self.model, self.corpora, self.sources, self.lists = model, corpora, sources, lists
        self._shares = {name: source.share for name, source in sources.items()}
        self._list_shares = {n: share for n, share in LIST_SHARES.items() if n in sources}
        self._samples: dict[str, Iterator[Sample]] = {}

    def epoch(self) -> Sequence[str]:
        lists = round(self.lists * EPOCH)
        return [*self._draw(self._shares, EPOCH - lists), *[LIST] * lists]

    def examples(self, item: str) -> Sequence[Example]:
        [name] = self._draw(self._list_shares, 1) if item == LIST else [item]
        source = self.sources[name]
        if name not in self._samples:
            # Seeded here, so that a resumed run goes on with other samples.
            self._samples[name] = source.samples(self.corpora, self.random.getrandbits(32))
        chance = PRESENT_SHARES.get(name, 1 - ABSENT_SHARE / (1 - self.lists))
        present = item == LIST or self.random.random() < chance
        fewest = self.random.choices(*LIST_LENGTHS)[0] if item == LIST else 0
        fewest = fewest if name == "documents" else min(fewest, 2)
        for sample in self._samples[name]:
            if slots := [
                s for s in sample.slots if s.present == present and len(s.spans) >= fewest
            ]:
                rare = [slot.many or (present and slot.choices) for slot in slots]
                [slot] = self.random.choices(slots, [RARE_WEIGHT if one else 1 for one in rare])
                return self._examples(sample.text, slot, self.random.random() < source.as_list)
        return []

    def _draw(self, shares: dict[str, float], count: int) -> list[str]:
        return self.random.choices(list(shares), list(shares.values()), k=count)

    def _examples(self, text: str, slot: Slot, as_list: bool) -> Sequence[Example]:
        passage = Passage(text, self.model.vocabulary.words(text))
        places = [passage.locate(span) for span in slot.spans]
        quotes = [Target([quote]) for place in places if place and (quote := passage.trim(*place))]
        if len(quotes) < len(places) or len(passage.ids) > self.model.window:
            return []
        targets = [Target((), option) for option in slot.chosen] if slot.choices else quotes
        return self.model.examples(passage, {FieldSpec(self._field(slot, as_list)): targets})

    def _field(self, slot: Slot, as_list: bool) -> Field:
        """The slot as a user might ask for it. The prompt reads `due_date` as `due date` anyway."""
        chance = self.random
        name = chance.choice(slot.names)
        if slot.question and chance.random() < 0.15:
            name = slot.question
        elif not name.endswith("?"):
            spellings = [name, name.title(), name.capitalize(), name.upper()]
            [name] = chance.choices(spellings, [40, 5, 4, 1])
        description = slot.description if chance.random() < 0.25 else None
        if tuple(slot.choices) == YES_NO:
            return Field(name, "boolean", description=description)
        choices = chance.sample(slot.choices, len(slot.choices)) or None
        many = slot.many or (as_list and not choices)
        return Field(name, many=many, choices=choices, description=description)
