"""What a decoder may write for one field of one passage.

    answer = absent END | item (NEXT item)* END
    item   = option | quote | quote (REWRITE | RESPELL) spelling | RESPELL spelling

A quote is a run of the passage's own words, and no word is quoted twice. States are immutable,
so a draft is just a chain of them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import mode
from typing import NamedTuple

from genie.text.passages import Passage
from genie.text.vocabulary import Ids, quote_ids
from genie.text.words import Span, glue

MAX_GENERATED_TOKENS = 256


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
    """

    many: bool = False
    options: Sequence[Ids] = ()
    rewrites: bool = False
    generates: bool = False
    null_bias: float = 0.0


class Item(NamedTuple):
    """One value: a range of words or an option, and any spelling after it, marker first.

    stop: the number of tokens written once the item was closed.
    endless: the spelling ran to its limit, so it cannot be trusted.
    """

    words: Span | None = None
    option: int | None = None
    spelling: Ids = ()
    stop: int = 0
    endless: bool = False


class State(NamedTuple):
    """A point in an answer.

    depth: the tokens written of the open quote or option.
    starts, phrases: the first words, and the options, that those tokens still fit.
    pending: the item whose spelling is being written.
    """

    items: tuple[Item, ...] = ()
    used: frozenset[int] = frozenset()
    length: int = 0
    depth: int = 0
    starts: Sequence[int] = ()
    phrases: Sequence[int] = ()
    pending: Item | None = None
    finished: bool = False


class Quotes:
    """Every quote that a passage offers, token by token. Its fields share one."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.words = passage.words
        self._offsets = [0, *accumulate(len(word.ids) for word in self.words)]
        self._owner = [index for index, word in enumerate(self.words) for _ in word.ids]
        self.openings: dict[int, list[int]] = defaultdict(list)
        self.line_break: int | None = None
        for index, word in enumerate(self.words):
            if word.lead:
                self.openings[word.lead[0]].append(index)
            elif not word.gap:
                self.line_break = word.ids[0]

    def token(self, start: int, depth: int, used: frozenset[int]) -> int | None:
        """The token that follows `depth` tokens of the quote from word `start`."""
        lead = self.words[start].lead
        if depth < len(lead):
            return lead[depth]
        position = self._offsets[start + 1] + depth - len(lead)
        if position >= len(self._owner) or self.words[self._owner[position]].gap:
            return None
        # No quote ends on a line break, so it may take one only with the word after it.
        word = self._owner[position] + (not self.words[self._owner[position]].lead)
        return None if word == len(self.words) or word in used else self.passage.ids[position]

    def stop(self, start: int, depth: int) -> int | None:
        """The word before which such a quote ends, if it may end there."""
        past_lead = depth - len(self.words[start].lead)
        if past_lead < 0:
            return None
        position = self._offsets[start + 1] + past_lead
        last = self._owner[position - 1]
        return last + 1 if self._offsets[last + 1] == position and self.words[last].lead else None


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
            if state.items or not self.markers.absent:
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
            quoted = [self.quotes.token(start, state.depth, state.used) for start in state.starts]
            likeliest = mode(quoted)
            return likeliest if 2 * quoted.count(likeliest) >= len(quoted) else None
        rests = (self._phrases[phrase][state.depth :] for phrase in state.phrases)
        return next((rest[0] for rest in rests if rest), None)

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
        openings = self.quotes.openings
        if not state.used:
            return openings
        return (token for token, starts in openings.items() if not state.used.issuperset(starts))

    def _open_phrases(self, state: State) -> Sequence[int]:
        if state.depth:
            return state.phrases
        taken = {item.option for item in state.items}
        return [phrase for phrase in range(self._absent + (not taken)) if phrase not in taken]

    def _extend(self, state: State, token: int) -> State:
        depth, used = state.depth, state.used
        if depth:
            starts = [s for s in state.starts if self.quotes.token(s, depth, used) == token]
        else:
            openings = () if self.rules.options else self.quotes.openings.get(token, ())
            starts = [start for start in openings if start not in used]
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
            return Item(words=ranges[0]) if ranges else None
        # The same words stand in several places: take the first whole one after the last item.
        passage, last = self.quotes.passage, max(state.used, default=-1)
        return Item(
            words=min(ranges, key=lambda r: (glue(passage.text, *passage.span(*r)), r[0] < last))
        )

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
            items = (*items, item._replace(stop=state.length))
            used = used.union(range(*item.words)) if item.words else used
        return State(items, used, state.length, finished=finished)


def _is_endless(item: Item, quote_tokens: int) -> bool:
    return len(item.spelling) > (48 + 4 * quote_tokens if item.words else MAX_GENERATED_TOKENS)
