"""Decoding under a grammar, several tokens a step.

A value is mostly a copy of the source, so each step also feeds a draft of the words that follow.
The draft is kept as far as the model agrees with it, which gives the same answer as decoding one
token at a time. The search is greedy. It goes back to its likeliest untried turn only for a
choice, for a quote that does not fit its field, and where other candidates are wanted.
"""

import heapq
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from genie.decoding.grammar import Grammar, Item
from genie.decoding.hypothesis import Hypothesis, Turn
from genie.decoding.places import meant
from genie.decoding.protocol import Candidates, Decodable, Feed, Scores, Session
from genie.text.vocabulary import Ids

FIRST_DRAFT = 6
# A decoder loses its place in a long list or table, and then skips rows or stops. This is added to
# the logit of going on where the text goes on regularly.
REGULAR_BIAS = 8.0
# The most answers tried for one quoted field, and the untried turns kept at each token.
MOST_TRIES, TURNS = 6, 4
# Shares of the probability that there is a value: to be worth a try, and to be a candidate.
LEAST_TRIED, LEAST_CANDIDATE = math.log(1e-4), math.log(3e-3)


class Job(NamedTuple):
    """One field of one passage. Jobs with the same `source` share its encoding.

    offset: where the passage starts in the source.
    fits: whether an item may be a single field's answer.
    candidates: how many answers to a single field are wanted.
    """

    source: Ids
    prompt: Ids
    grammar: Grammar
    offset: int = 0
    fits: Callable[[Item], bool] | None = None
    candidates: int = 1


@dataclass
class Decoded:
    """answers: the likeliest first; none for an absent field.
    absence: the probability that the passage has no value.
    margin: the least by which any decision beat the next best.
    """

    answers: list[Hypothesis] = field(default_factory=list)
    absence: float = 0.0
    margin: float = math.inf


def decode(
    network: Decodable, jobs: Sequence[Job], noise: float, attention: bool = False
) -> list[Decoded]:
    """Decode jobs together, with the answer that each would get alone.

    noise: how far rounding can move a logit when the batch changes. A job that came closer than
    that to a tie is decoded again by itself.
    """
    decoded = _decode_together(network, jobs, attention)
    if len(jobs) == 1:
        return decoded
    return [
        _decode_together(network, [job], attention)[0] if answer.margin < noise else answer
        for job, answer in zip(jobs, decoded, strict=True)
    ]


def log_softmax(logits: Scores) -> Scores:
    shifted = logits - logits.max()
    return shifted - np.log(np.exp(shifted).sum())


def _decode_together(network: Decodable, jobs: Sequence[Job], attention: bool) -> list[Decoded]:
    sources = {source: index for index, source in enumerate(dict.fromkeys(j.source for j in jobs))}
    session = network.open(list(sources), [sources[job.source] for job in jobs])
    rows = [_Row(index, job) for index, job in enumerate(jobs)]
    active = rows
    while active:
        feeds = [row.feed() for row in active]
        for row, feed, scores in zip(active, feeds, session.step(feeds), strict=True):
            row.accept(feed, scores)
        active = [row for row in active if row.goes_on()]
    by_source: dict[int, list[tuple[Job, Hypothesis]]] = {}
    for row in rows:
        for answer in row.conclude().answers:
            if attention or any(len(item.places) > 1 for item in answer.items):
                by_source.setdefault(sources[row.job.source], []).append((row.job, answer))
    for index, answers in by_source.items():
        _locate(session, index, answers)
    return [row.decoded for row in rows]


def _locate(session: Session, source: int, answers: Sequence[tuple[Job, Hypothesis]]) -> None:
    fed = [(*job.prompt, *answer.tokens[:-1]) for job, answer in answers]
    for (job, answer), looks in zip(answers, session.attention(source, fed), strict=True):
        quotes = job.grammar.quotes
        answer.looks = looks[
            len(job.prompt) - 1 :, job.offset : job.offset + len(quotes.passage.ids)
        ]
        answer.items = meant(quotes, answer.items, answer.looks)


class _Row:
    def __init__(self, index: int, job: Job) -> None:
        self.index, self.job, self.rules = index, job, job.grammar.rules
        self.decoded, self.current = Decoded(), Hypothesis()
        self.position, self.draft_length = 0, FIRST_DRAFT
        wants_more = self.rules.options or job.fits or job.candidates > 1
        self._searches = bool(wants_more) and not self.rules.many
        self._turns: list[tuple[float, int, Hypothesis, Turn]] = []
        self._order, self._tries = count(), 0
        # The log-probability that there is a value, and the probability of those that do not fit.
        self._any, self._unfit = 0.0, 0.0

    def feed(self) -> Feed:
        grammar, state = self.job.grammar, self.current.state
        tokens = [*self.job.prompt, *self.current.tokens][self.position :]
        candidates = [grammar.allowed(state)]
        while len(candidates) <= self.draft_length and (guess := grammar.draft(state)) is not None:
            state = grammar.advance(state, guess)
            if state.finished:
                break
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
                    self.draft_length = max(FIRST_DRAFT, self.draft_length // 2)
                elif len(guesses) > 1:
                    self.draft_length = max(self.draft_length, 2 * len(guesses))
                return
            self.position += 1

    def goes_on(self) -> bool:
        """Take note of a finished answer, and start on the next if one is needed."""
        while self.current.state.finished:
            done, self._tries = self.current, self._tries + 1
            self._near_tie(done.settle())
            if not done.items:
                self.decoded.absence = max(self.decoded.absence, math.exp(done.log_prob))
                return False
            if self._searches and self.job.fits and not self.job.fits(done.items[0]):
                self._unfit += math.exp(done.log_prob)
            else:
                self.decoded.answers.append(done)
                self.decoded.answers.sort(key=lambda one: -one.log_prob)
            if not self._turns or not self._needs(-self._turns[0][0]):
                return False
            _, _, before, turn = heapq.heappop(self._turns)
            self.current = before.branch(turn, self.job.grammar)
            self.position = len(self.job.prompt)
        return True

    def conclude(self) -> Decoded:
        """What does not fit is no answer, so "absent" is weighed against the rest."""
        decoded = self.decoded
        if self._unfit:
            rest = max(1 - self._unfit, 1e-6)
            decoded.absence = (
                min(decoded.absence / rest, 1) if decoded.answers else self._unfit + decoded.absence
            )
            self._near_tie(abs(decoded.absence - 0.5))
            if decoded.absence >= 0.5 and not self.rules.required:
                decoded.answers = []
            for answer in decoded.answers:
                answer.scores[0] = min(answer.scores[0] - math.log(rest), 0)
        if len(decoded.answers) > 1:
            self._near_tie(decoded.answers[0].log_prob - decoded.answers[1].log_prob)
        del decoded.answers[self.job.candidates :]
        return decoded

    def _needs(self, log_prob: float) -> bool:
        """Whether an answer that is at most this likely is worth finishing."""
        found = self.decoded.answers
        if self.rules.options:
            return log_prob > found[0].log_prob
        is_wanted = len(found) < self.job.candidates and log_prob > self._any + LEAST_CANDIDATE
        return self._tries < MOST_TRIES and (not found or is_wanted)

    def _write(self, candidates: Candidates, logits: Scores) -> int:
        """Going on and closing are each weighed as a whole, so "absent" meets all the values."""
        current, markers = self.current, self.job.grammar.markers
        tokens = np.arange(len(logits)) if candidates is None else np.array(candidates)
        has_next = self.rules.many or current.state.column is not None
        closes = (tokens == markers.end) | ((tokens == markers.next) & has_next)
        is_first = not current.tokens
        if is_first:
            closes = tokens == markers.end
            logits = logits + np.float32(self.rules.null_bias) * closes
        elif self.rules.many and (expected := self.job.grammar.expected(current.state)) is not None:
            logits = logits + np.float32(REGULAR_BIAS) * (tokens == expected)
        log_probs = log_softmax(logits)
        closing, going = (float(np.logaddexp.reduce(log_probs[own])) for own in (closes, ~closes))
        if is_first:
            self.decoded.absence, self._any = math.exp(closing), going
        if is_first and self.rules.required and not closes.all():
            among = ~closes
        elif candidates is None or (markers.absent and not is_first):
            among = np.ones_like(closes)
        else:
            among = closes if closing >= going else ~closes
            self._near_tie(abs(closing - going))
        weighed = np.where(among, log_probs, -np.inf)
        best = int(weighed.argmax())
        if len(weighed) > 1:
            self._near_tie(float(weighed[best] - np.partition(weighed, -2)[-2]))
        if self._searches and candidates is not None:
            for at in np.argsort(-log_probs)[: len(tokens) if self.rules.options else TURNS]:
                if at != best and not (is_first and closes[at]):
                    self._keep(
                        Turn(
                            len(current.tokens),
                            current.state,
                            int(tokens[at]),
                            float(log_probs[at]),
                            closing,
                        )
                    )
        turn = Turn(
            len(current.tokens), current.state, int(tokens[best]), float(log_probs[best]), closing
        )
        current.take(turn, self.job.grammar)
        return turn.token

    def _keep(self, turn: Turn) -> None:
        total = self.current.log_prob + turn.log_prob
        if total > self._any + LEAST_TRIED:
            heapq.heappush(self._turns, (-total, next(self._order), self.current, turn))

    def _near_tie(self, gap: float) -> None:
        self.decoded.margin = min(self.decoded.margin, gap)
