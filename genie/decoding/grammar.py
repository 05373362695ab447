"""What a decoder may write for one field of one passage.

    answer = absent END | item (NEXT item)* END
    item   = option | quote | quote (REWRITE | RESPELL) spelling | RESPELL spelling

A quote is a run of the passage's own words, and no word is quoted twice. States are immutable,
so a draft is just a chain of them.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from genie.decoding.quotes import Quotes
from genie.text.vocabulary import Ids, quote_ids
from genie.text.words import Span, glue

MAX_GENERATED_TOKENS = 256
# So many items that are written alike make a list regular.
LEAST_RUN = 6


@dataclass(frozen=True)
class Markers:
    """The tokens with a meaning in the grammar. `absent` is what a model says before END."""

    end: int
    next: int
    rewrite: int
    respell: int
    row: int
    absent: Ids = ()


@dataclass(frozen=True)
class Rules:
    """What one field allows. With options, nothing is quoted.

    null_bias: what is added to the logit of giving no value at all.
    required: a value is written however unlikely it is.
    """

    many: bool = False
    options: Sequence[Ids] = ()
    rewrites: bool = False
    generates: bool = False
    null_bias: float = 0.0
    required: bool = False


class Item(NamedTuple):
    """One value: a range of words or an option, and any spelling after it, marker first.

    start, stop: the tokens that it was written with, the one that closed it included.
    places: all the ranges of words that read as its quote does.
    column, record: for a cell, which it is.
    endless: the spelling ran to its limit, so it cannot be trusted.
    """

    words: Span | None = None
    option: int | None = None
    spelling: Ids = ()
    stop: int = 0
    endless: bool = False
    start: int = 0
    places: Sequence[Span] = ()
    column: int = 0
    record: int = 0


class State(NamedTuple):
    """A point in an answer.

    depth: the tokens written of the open quote or option.
    starts, phrases: the first words, and the options, that those tokens still fit.
    pending: the item whose spelling is being written.
    column, record: the cell that is being written. within: the words at which it may start.
    """

    items: tuple[Item, ...] = ()
    used: frozenset[int] = frozenset()
    length: int = 0
    depth: int = 0
    starts: Sequence[int] = ()
    phrases: Sequence[int] = ()
    pending: Item | None = None
    finished: bool = False
    column: int | None = None
    record: int = 0
    within: frozenset[int] | None = None

    def may_start(self, word: int) -> bool:
        return word not in self.used if self.within is None else word in self.within


class Grammar:
    def __init__(self, quotes: Quotes, markers: Markers, rules: Rules) -> None:
        self.quotes, self.markers, self.rules = quotes, markers, rules
        # The absent phrase is one more option, numbered last.
        self._phrases = [*rules.options, markers.absent]
        self._absent = len(rules.options)

    def allowed(self, state: State) -> list[int] | None:
        """The tokens that may come next; None inside a spelling, where any may."""
        if state.pending:
            closers = [self.markers.end, *[self.markers.next] * self.rules.many]
            return closers if _is_endless(state.pending, state.depth) else None
        tokens = {
            self._phrases[phrase][state.depth]
            for phrase in self._open_phrases(state)
            if state.depth < len(self._phrases[phrase])
        }
        if state.depth == 0:
            tokens.update(self._openings(state))
            if state.items or not self.markers.absent or not tokens:
                tokens.add(self.markers.end)
            if self.rules.generates:
                tokens.add(self.markers.respell)
            return sorted(tokens)
        following = (self.quotes.token(start, state.depth, state.used) for start in state.starts)
        tokens.update(token for token in following if token is not None)
        if item := self._complete(state):
            tokens.add(self.markers.end)
            if self.rules.many and item.option != self._absent:
                tokens.add(self.markers.next)
            if self.rules.rewrites and item.words:
                tokens.update((self.markers.rewrite, self.markers.respell))
        return sorted(tokens)

    def advance(self, state: State, token: int) -> State:
        state = state._replace(length=state.length + 1)
        markers = self.markers
        if state.pending:
            return self._spell(state, state.pending, token)
        if token == markers.end:
            return self._close(state, self._complete(state), finished=True)
        if token in (markers.rewrite, markers.respell):
            item = self._complete(state) or Item()
            return state._replace(pending=item._replace(spelling=(token,)))
        if token == markers.next and (listed := self._separated(state)):
            return self._close(state, listed, finished=False)
        return self._extend(state, token)

    def draft(self, state: State) -> int | None:
        """A guess at the next token: that the open quote or option goes on, that a list keeps its
        stride, or that a spelling follows its quote."""
        if state.pending:
            is_over = _is_endless(state.pending, state.depth)
            return None if is_over else self._respelt(state.pending)
        if (listed := self._in_stride(state)) is not None:
            return listed
        if state.starts:
            quoted = [self._onward(start, state) for start in state.starts]
            likeliest = mode(quoted)
            return likeliest if 2 * quoted.count(likeliest) >= len(quoted) else None
        rests = (self._phrases[phrase][state.depth :] for phrase in state.phrases)
        return next((rest[0] for rest in rests if rest), None)

    def expected(self, state: State) -> int | None:
        """The token with which a long, regular list goes on, if the text goes on as regularly."""
        places = [item.words for item in state.items[-LEAST_RUN:] if item.words]
        if len(places) < LEAST_RUN or state.pending:
            return None
        token, passage = self._in_stride(state), self.quotes.passage
        spans = [passage.span(*place) for place in places]
        # Each item with the gap before it. To end this one with NEXT, one more must follow.
        units = {_pattern(passage.text[a[1] : b[1]]) for a, b in pairwise(spans)}
        ahead = _pattern(
            passage.text[spans[-1][1] : spans[-1][1] + 3 * (spans[-1][1] - spans[-2][1])]
        )
        times = 2 if token == self.markers.next else 1
        return token if len(units) == 1 and ahead.startswith(units.pop() * times) else None

    def _onward(self, start: int, state: State) -> int | None:
        """Most values end with their cell, so to draft what lies beyond it would be a waste."""
        if self.quotes.at_border(start, state.depth):
            return self.markers.next if self.rules.many else None
        return self.quotes.token(start, state.depth, state.used)

    def _in_stride(self, state: State) -> int | None:
        """The next token if this item is as far from the last, and as long, as that one was."""
        places = [item.words for item in state.items[-2:] if item.words]
        if len(places) < 2:
            return None
        (_, earlier_stop), (last_start, last_stop) = places
        start, words = last_stop + last_start - earlier_stop, self.quotes.words
        if not last_stop <= start < len(words) or not words[start].lead or start in state.used:
            return None
        if state.depth and start not in state.starts:
            return None
        is_whole = self.quotes.stop(start, state.depth) == start + last_stop - last_start
        return self.markers.next if is_whole else self.quotes.token(start, state.depth, state.used)

    def _respelt(self, item: Item) -> int | None:
        """What follows in the quote where it ends most like the spelling so far."""
        if not item.words:
            return None
        words = [word for word in self.quotes.words[slice(*item.words)] if word.lead]
        quote = (item.spelling[0], *quote_ids(words))
        for length in (4, 2, 1):
            tail = item.spelling[-length:]
            for stop in range(len(tail), len(quote)):
                if quote[stop - len(tail) : stop] == tail:
                    return quote[stop]
        return None

    def _openings(self, state: State) -> Iterable[int]:
        if self.rules.options:
            return ()
        if state.within is not None:
            return {self.quotes.words[start].lead[0] for start in state.within}
        openings = self.quotes.openings
        if not state.used:
            return openings
        return (token for token, starts in openings.items() if not state.used.issuperset(starts))

    def _open_phrases(self, state: State) -> Sequence[int]:
        if state.depth:
            return state.phrases
        taken = {item.option for item in state.items}
        may_lack = not taken and not self.rules.required
        return [phrase for phrase in range(self._absent + may_lack) if phrase not in taken]

    def _extend(self, state: State, token: int) -> State:
        depth, used = state.depth, state.used
        if depth:
            starts = [s for s in state.starts if self.quotes.token(s, depth, used) == token]
        else:
            openings = () if self.rules.options else self.quotes.openings.get(token, ())
            starts = [start for start in openings if state.may_start(start)]
        phrases = [
            phrase
            for phrase in self._open_phrases(state)
            if self._phrases[phrase][depth : depth + 1] == (token,)
        ]
        return state._replace(depth=depth + 1, starts=starts, phrases=phrases)

    def _complete(self, state: State) -> Item | None:
        """The item that would result from closing now."""
        for phrase in state.phrases:
            if len(self._phrases[phrase]) == state.depth:
                return Item(option=phrase)
        stops = ((start, self.quotes.stop(start, state.depth)) for start in state.starts)
        ranges = [(start, stop) for start, stop in stops if stop is not None]
        if len(ranges) < 2:
            return Item(words=ranges[0], places=ranges) if ranges else None
        # A part of a longer number is no place. Until the attention is known, take the first whole
        # place after the last item.
        passage, last = self.quotes.passage, max(state.used, default=-1)
        glued = {place: glue(passage.text, *passage.span(*place)) for place in ranges}
        places = [place for place in ranges if glued[place] < 2] or ranges
        return Item(words=min(places, key=lambda r: (glued[r], r[0] < last)), places=places)

    def _separated(self, state: State) -> Item | None:
        """The item that NEXT closes. An untuned model's NEXT is a comma, as in 1,200."""
        item = self._complete(state) if self.rules.many else None
        if item and item.words:
            end = self.quotes.passage.span(*item.words)[1]
            after = self.quotes.passage.text[end - 1 : end + 2]
            in_source = self.quotes.token(item.words[0], state.depth, state.used)
            if in_source == self.markers.next and after[::2].isdigit():
                return None
        return item

    def _spell(self, state: State, item: Item, token: int) -> State:
        if token not in (self.markers.end, self.markers.next):
            return state._replace(pending=item._replace(spelling=(*item.spelling, token)))
        # An item with no quote uses up no words, so only their count can end such a list.
        has_room = sum(not done.words for done in state.items) < len(self.quotes.words)
        more = self.rules.many and token == self.markers.next and has_room
        item = item._replace(endless=_is_endless(item, state.depth))
        return self._close(state, item, finished=not more)

    def _close(self, state: State, item: Item | None, finished: bool) -> State:
        items, used = state.items, state.used
        if item and item.option != self._absent:
            start = state.length - 1 - len(item.spelling) - state.depth
            cell = item._replace(column=state.column or 0, record=state.record)
            items = (*items, cell._replace(start=start, stop=state.length))
            used = used.union(range(*item.words)) if item.words else used
        return State(items, used, state.length, finished=finished, record=state.record)


def _is_endless(item: Item, quote_tokens: int) -> bool:
    return len(item.spelling) > (48 + 4 * quote_tokens if item.words else MAX_GENERATED_TOKENS)


def _pattern(text: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text))
