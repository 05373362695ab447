"""What the two sequence-to-sequence networks, T5 and the LSTM, have in common."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from genie.decoding.protocol import Feed, Scores
from genie.text.vocabulary import Ids
from genie.text.words import Span


class Pointer(NamedTuple):
    """Some tokens of a target, and the ranges of the source that they could quote: the right one
    first."""

    tokens: Span
    places: Sequence[Span]


class Pair(NamedTuple):
    """One field's decoder prompt and target. free: which target tokens are of a spelling."""

    prompt: Ids
    target: Ids
    free: Sequence[bool]
    pointers: Sequence[Pointer] = ()

    @property
    def fed(self) -> Ids:
        return (*self.prompt, *self.target[:-1])


class Pairs(NamedTuple):
    """An example: one encoder input, and the fields that read it.

    offered: every token that the grammar can offer outside a spelling.
    """

    source: Ids
    pairs: Sequence[Pair]
    offered: frozenset[int]

    @property
    def size(self) -> int:
        return len(self.source) + sum(len(pair.fed) for pair in self.pairs)


def regroup(scores: Iterable[Scores], feeds: Sequence[Feed]) -> list[list[Scores]]:
    """Scores in the order of all the feeds' candidates, as one list a feed."""
    remaining = iter(scores)
    return [list(islice(remaining, len(feed.candidates))) for feed in feeds]
