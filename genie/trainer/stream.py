"""An endless stream of training batches, whatever the lessons are made from."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from genie.models.protocol import Lesson

Item = TypeVar("Item")

# Batches are cut from this many batches' worth of lessons, sorted by size to waste no padding.
POOL = 8


class Stream(ABC, Generic[Item]):
    """thinning: the greatest share of a text's idle parts that may be left out, which makes a
    lesson cheaper and no two alike. The loop lowers it to nothing, to end on whole texts."""

    def __init__(self, seed: str) -> None:
        self.seed, self.random = seed, random.Random(seed)
        self.thinning = 0.0

    @abstractmethod
    def epoch(self) -> Sequence[Item]:
        """The items of one pass."""

    @abstractmethod
    def lessons(self, item: Item) -> Sequence[Lesson]: ...

    def batches(self, tokens: int) -> Iterator[tuple[list[Lesson], float]]:
        """Batches of about so many tokens, each with the share of an epoch that it stands for."""
        pool: list[Lesson] = []
        size = items = 0
        while True:
            epoch = self.epoch()
            for item in self.random.sample(epoch, len(epoch)):
                lessons = self.lessons(item)
                pool += lessons
                size += sum(lesson.size for lesson in lessons)
                items += 1
                if pool and (size >= POOL * tokens or items >= len(epoch)):
                    batches = _cut(pool, max(round(size / tokens), 1))
                    self.random.shuffle(batches)
                    for batch in batches:
                        yield batch, items / len(epoch) / len(batches)
                    pool, size, items = [], 0, 0


def _cut(lessons: list[Lesson], count: int) -> list[list[Lesson]]:
    lessons = sorted(lessons, key=lambda lesson: lesson.size)
    ends = list(accumulate(lesson.size for lesson in lessons))
    batches: list[list[Lesson]] = [[] for _ in range(count)]
    for lesson, end in zip(lessons, ends, strict=True):
        batches[(end - 1 - lesson.size // 2) * count // ends[-1]].append(lesson)
    return [batch for batch in batches if batch]
