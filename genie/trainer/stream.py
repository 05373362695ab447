"""An endless stream of training batches, whatever the examples are made from."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from genie.models.protocol import Example

Item = TypeVar("Item")

# Batches are cut from this many batches' worth of examples, sorted by size to waste no padding.
POOL = 8


class Stream(ABC, Generic[Item]):
    """line_dropout: the greatest share of a text's idle parts that may be left out, which makes a
    example cheaper and no two alike. The loop lowers it to nothing, to end on whole texts."""

    def __init__(self, seed: str) -> None:
        self.seed, self.random = seed, random.Random(seed)
        self.line_dropout = 0.0

    @abstractmethod
    def epoch(self) -> Sequence[Item]:
        """The items of one pass."""

    @abstractmethod
    def examples(self, item: Item) -> Sequence[Example]: ...

    def batches(self, tokens: int) -> Iterator[tuple[list[Example], float]]:
        """Batches of about so many tokens, each with the share of an epoch that it stands for."""
        pool: list[Example] = []
        size = items = 0
        while True:
            epoch = self.epoch()
            for item in self.random.sample(epoch, len(epoch)):
                examples = self.examples(item)
                pool += examples
                size += sum(example.size for example in examples)
                items += 1
                if pool and (size >= POOL * tokens or items >= len(epoch)):
                    batches = _cut(pool, max(round(size / tokens), 1))
                    self.random.shuffle(batches)
                    for batch in batches:
                        yield batch, items / len(epoch) / len(batches)
                    pool, size, items = [], 0, 0


def _cut(examples: list[Example], count: int) -> list[list[Example]]:
    examples = sorted(examples, key=lambda example: example.size)
    ends = list(accumulate(example.size for example in examples))
    batches: list[list[Example]] = [[] for _ in range(count)]
    for example, end in zip(examples, ends, strict=True):
        batches[(end - 1 - example.size // 2) * count // ends[-1]].append(example)
    return [batch for batch in batches if batch]
