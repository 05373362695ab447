"""One answer as it is written, token by token."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from genie.decoding.grammar import Grammar, Item, State


class Turn(NamedTuple):
    """A token that may be written at a position, from the state there.

    closing: the log-probability that the open item ends there.
    """

    position: int
    state: State
    token: int
    log_prob: float
    closing: float


@dataclass
class Hypothesis:
    """log_probs, closings: those of each token's turn.
    items, scores: once it is settled, each item that stands and its log-probability.
    looks: (tokens, tokens of the passage), the attention, where it was needed.
    """

    tokens: list[int] = field(default_factory=list)
    log_probs: list[float] = field(default_factory=list)
    closings: list[float] = field(default_factory=list)
    state: State = field(default_factory=State)
    items: list[Item] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    looks: np.ndarray | None = field(default=None, compare=False)

    @property
    def log_prob(self) -> float:
        return sum(self.log_probs)

    def take(self, turn: Turn, grammar: Grammar) -> None:
        self.state = grammar.advance(turn.state, turn.token)
        # Doubt about whether another item follows is no doubt about this one.
        has_closed = len(self.state.items) > len(turn.state.items)
        self.log_probs.append(min(turn.closing, 0.0) if has_closed else turn.log_prob)
        self.closings.append(min(turn.closing, 0.0))
        self.tokens.append(turn.token)

    def branch(self, turn: Turn, grammar: Grammar) -> "Hypothesis":
        """The same up to the turn, which it then takes."""
        stop = turn.position
        other = Hypothesis(self.tokens[:stop], self.log_probs[:stop], self.closings[:stop])
        other.take(turn, grammar)
        return other

    def settle(self) -> float:
        """Fill in the items of a finished answer, and give the narrowest margin in doing so.

        A rewrite is begun on the strength of one token, and may turn out less likely than the
        quote alone. Then the quote stands.
        """
        margin = math.inf
        for item in self.state.items:
            score = -math.inf if item.endless else sum(self.log_probs[item.start : item.stop])
            if item.words and item.spelling:
                marker = item.stop - 1 - len(item.spelling)
                plain = sum(self.log_probs[item.start : marker]) + self.closings[marker]
                margin = min(margin, abs(plain - score))
                if plain > score:
                    item, score = item._replace(spelling=()), plain
            self.items.append(item)
            self.scores.append(score)
        return margin
