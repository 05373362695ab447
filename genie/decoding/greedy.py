"""Greedy decoding under a grammar, several tokens a step.

A value is mostly a copy of the source, so each step also feeds a draft of the words that follow.
The draft is kept as far as the model agrees with it, which gives the same answer as decoding one
token at a time.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from genie.decoding.grammar import Grammar, Item, State
from genie.decoding.protocol import Candidates, Decodable, Feed, Scores
from genie.text.vocabulary import Ids

FIRST_DRAFT = 6


class Job(NamedTuple):
    """One field of one passage. Jobs with the same `source` share its encoding."""

    source: Ids
    prompt: Ids
    grammar: Grammar


@dataclass
class Decoded:
    """The tokens written, the log-probability of each, and the state that they led to.

    closings: at each token, the log-probability that the open item would have ended instead.
    margin: the least by which any token beat the next best.
    values: each item that stands, with its tokens and its log-probability.
    """

    tokens: list[int] = field(default_factory=list)
    log_probs: list[float] = field(default_factory=list)
    closings: list[float] = field(default_factory=list)
    state: State = field(default_factory=State)
    margin: float = math.inf
    values: list[tuple[Item, slice, float]] = field(default_factory=list)

    @property
    def absence(self) -> float:
        """Where no value was written: the log-probability of saying so."""
        return sum(self.log_probs)


def settle(decoded: Decoded) -> None:
    """Fill in the values of a finished answer.

    A rewrite is begun on the strength of one token, and may turn out less likely than the quote
    alone. Then the quote stands.
    """
    start = 0
    for item in decoded.state.items:
        tokens = slice(start, item.stop)
        log_prob = -math.inf if item.endless else sum(decoded.log_probs[tokens])
        if item.words and item.spelling:
            marker = item.stop - 1 - len(item.spelling)
            plain = sum(decoded.log_probs[start:marker]) + decoded.closings[marker]
            decoded.margin = min(decoded.margin, abs(plain - log_prob))
            if plain > log_prob:
                item, log_prob = item._replace(spelling=()), plain
        decoded.values.append((item, tokens, log_prob))
        start = item.stop


def decode(network: Decodable, jobs: Sequence[Job], noise: float) -> list[Decoded]:
    """Decode jobs together, with the answer that each would get alone.

    noise: how far rounding can move a logit when the batch changes. A job that came closer than
    that to a tie is decoded again by itself.
    """
    decoded = _decode_together(network, jobs)
    if len(jobs) == 1:
        return decoded
    return [
        _decode_together(network, [job])[0] if answer.margin < noise else answer
        for job, answer in zip(jobs, decoded, strict=True)
    ]


def log_softmax(logits: Scores) -> Scores:
    shifted = logits - logits.max()
    return shifted - np.log(np.exp(shifted).sum())


def _decode_together(network: Decodable, jobs: Sequence[Job]) -> list[Decoded]:
    sources = {source: index for index, source in enumerate(dict.fromkeys(j.source for j in jobs))}
    session = network.open(list(sources), [sources[job.source] for job in jobs])
    rows = [_Row(index, job) for index, job in enumerate(jobs)]
    active = rows
    while active:
        feeds = [row.feed() for row in active]
        for row, feed, scores in zip(active, feeds, session.step(feeds), strict=True):
            row.accept(feed, scores)
        active = [row for row in active if not row.decoded.state.finished]
    for row in rows:
        settle(row.decoded)
    return [row.decoded for row in rows]


class _Row:
    def __init__(self, index: int, job: Job) -> None:
        self.index, self.job = index, job
        self.decoded = Decoded()
        self.position = 0
        self.draft_length = FIRST_DRAFT

    def feed(self) -> Feed:
        grammar, state = self.job.grammar, self.decoded.state
        tokens = self.decoded.tokens[-1:] or list(self.job.prompt)
        candidates = [grammar.allowed(state)]
        while len(candidates) <= self.draft_length and (guess := grammar.draft(state)) is not None:
            if guess == grammar.quotes.line_break:
                break  # Most values end with their line, so what lies beyond would be wasted.
            state = grammar.advance(state, guess)
            tokens.append(guess)
            candidates.append(grammar.allowed(state))
        return Feed(self.index, self.position, tokens, candidates)

    def accept(self, feed: Feed, scores: Sequence[Scores]) -> None:
        known = len(feed.tokens) - len(feed.candidates) + 1
        guesses = [*feed.tokens[known:], None]
        self.position += known
        for candidates, logits, guess in zip(feed.candidates, scores, guesses, strict=True):
            if self._write(candidates, logits) != guess:
                if guess is not None:
                    self.draft_length = FIRST_DRAFT
                elif len(guesses) > 1:
                    self.draft_length = max(self.draft_length, 2 * len(guesses))
                return
            self.position += 1

    def _write(self, candidates: Candidates, logits: Scores) -> int:
        decoded, grammar = self.decoded, self.job.grammar
        if grammar.rules.null_bias and candidates and not decoded.tokens:
            is_end = np.equal(candidates, grammar.markers.end)
            logits = logits + np.float32(grammar.rules.null_bias) * is_end
        log_probs = log_softmax(logits)
        best = int(log_probs.argmax())
        token = best if candidates is None else candidates[best]
        log_prob = float(log_probs[best])
        if len(log_probs) > 1:
            decoded.margin = min(decoded.margin, log_prob - float(np.partition(log_probs, -2)[-2]))
        closers = (grammar.markers.end, grammar.markers.next)[: 1 + grammar.rules.many]
        offered = range(len(logits)) if candidates is None else candidates
        places = [offered.index(closer) for closer in closers if closer in offered]
        closing = min(float(np.logaddexp.reduce(log_probs[places])), 0.0)
        before, decoded.state = decoded.state, grammar.advance(decoded.state, token)
        if len(decoded.state.items) > len(before.items):
            # Doubt about whether another item follows is no doubt about this one.
            log_prob = closing
        decoded.closings.append(closing)
        decoded.tokens.append(token)
        decoded.log_probs.append(log_prob)
        return token
