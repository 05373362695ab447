"""An endless stream of training batches, whatever the examples are made from."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from genie.models.protocol import Example

Item = TypeVar("Item")

# Batches are cut from this many batches' worth of examples, sorted by size to waste no padding.
POOL = 8


class Stream(Generic[Item]):
    """examples: makes an item's examples, each time that it is drawn.

    line_dropout: the greatest share of a text's idle parts that may be left out, which makes an
    example cheaper and no two alike. The loop lowers it to nothing, to end on whole texts.
    """

    def __init__(
        self, items: Sequence[Item], examples: Callable[[Item], Sequence[Example]], seed: object
    ) -> None:
        self.items, self.examples, self.seed = items, examples, seed
        self.random, self.line_dropout = random.Random(str(seed)), 0.0

    def epoch(self) -> Sequence[Item]:
        return self.items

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
