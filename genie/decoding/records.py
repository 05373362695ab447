"""What a decoder may write for a field of records.

    answer = END | record (NEXT ROW record)* END
    record = label item (NEXT label item)*

The model names each cell's column before its value, in the order of the page, and skips the empty
ones. So the order in which the columns were asked for does not matter. In a table, a cell
stands close to the one before it, and never lies beyond another record.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from genie.decoding.grammar import Grammar, Item, Markers, Rules, State
from genie.decoding.quotes import Quotes
from genie.text.vocabulary import Ids

# The most line breaks between two cells of a row. Some readers give each cell a line.
MOST_LINES = 6
TOTAL_LINES = 7


class Column(NamedTuple):
    """label: none is the start of another."""

    label: Ids
    rules: Rules


class RecordGrammar(Grammar):
    """While a label is written, a state's `phrases` are the columns that it still fits."""

    def __init__(
        self, quotes: Quotes, markers: Markers, rules: Rules, columns: Sequence[Column]
    ) -> None:
        super().__init__(quotes, markers, rules)
        self._labels = [column.label for column in columns]
        self._cells = [_Cell(quotes, markers, replace(one.rules, many=True)) for one in columns]

    def allowed(self, state: State) -> list[int] | None:
        if state.column is not None:
            return self._cells[state.column].allowed(state)
        tokens = {self._labels[column][state.depth] for column in self._open(state)}
        if not state.depth:
            # A choice uses up no words, so only their count can end such a table.
            if self.rules.many and self._filled(state) and state.record < len(self.quotes.words):
                tokens.add(self.markers.row)
            if not state.items or not tokens:
                tokens.add(self.markers.end)
        return sorted(tokens)

    def advance(self, state: State, token: int) -> State:
        if state.column is not None:
            after = self._cells[state.column].advance(state, token)
            has_closed = after.column is None and not after.finished
            return after._replace(within=self._near(after)) if has_closed else after
        depth, moved = state.depth, state._replace(length=state.length + 1)
        if fitting := [c for c in self._open(state) if self._labels[c][depth] == token]:
            if len(self._labels[fitting[0]]) == depth + 1:
                return moved._replace(column=fitting[0], depth=0, phrases=())
            return moved._replace(depth=depth + 1, phrases=fitting)
        if token == self.markers.row:
            return moved._replace(record=state.record + 1, within=None)
        return moved._replace(finished=True)

    def draft(self, state: State) -> int | None:
        """That this record is laid out as the one before it."""
        like = self._like(state)
        if state.column is not None:
            return self._draft_cell(state, self._cells[state.column], like)
        allowed = self.allowed(state) or ()
        if len(allowed) == 1:
            return allowed[0]
        if like is None:
            return None
        item = state.items[like]
        if item.record == state.record:
            return self.markers.row if self.markers.row in allowed else None
        return self._labels[item.column][state.depth] if item.column in self._open(state) else None

    def expected(self, state: State) -> int | None:
        """The draft, where the last two records and the next lines all have one shape."""
        done = [
            item for item in state.items[-3 * len(self._labels) :] if item.record < state.record
        ]
        lines = {
            (i.record, self.quotes.lines[at])
            for i in done
            if i.words
            for at in (i.words[0], i.words[1] - 1)
        }
        last = sorted(line for record, line in lines if record >= state.record - 2)
        if len(last) != 2 or last[0] + 1 != last[1] or state.pending:
            return None
        token, shape = self.draft(state), self.quotes.shape(last[1])
        is_row_end = token == self.markers.row or (
            token == self.markers.next and state.column == done[-1].column
        )
        # A total may have the shape of a row, so the last such line is left to the model. Below a
        # table of two columns, several totals do.
        ahead = 1 + is_row_end + (TOTAL_LINES if len(shape) < 3 else 1)
        is_regular = all(self.quotes.shape(last[0] + n) == shape for n in range(2 + ahead))
        return token if is_regular and len(shape) > 1 else None

    def _draft_cell(self, state: State, cell: Grammar, like: int | None) -> int | None:
        if like and not state.pending and state.items[like].column == state.column:
            before, model, last = (state.items[at].words for at in (like - 1, like, -1))
            place = before and model and last and self.quotes.likewise(before, model, last)
            if place and (place[0] in state.starts if state.depth else state.may_start(place[0])):
                if self.quotes.stop(place[0], state.depth) == place[1]:
                    return self.markers.next
                return self.quotes.token(place[0], state.depth, state.used)
        return cell.draft(state)

    def _like(self, state: State) -> int | None:
        """The index of the cell that came next when the decoder last stood where it does now."""
        columns = [item.column for item in state.items[-len(self._labels) - 1 :]]
        if columns[-1:] and columns[-1] in columns[:-1]:
            return len(state.items) - 1 - columns[-2::-1].index(columns[-1])
        return None

    def _near(self, state: State) -> frozenset[int] | None:
        """Where the record's next cell may start: after its last, or on a line that it is on.

        A model often starts with a row's name, and goes back for the quantity before it.
        """
        recent = state.items[-len(self._labels) :]
        quoted = [item for item in recent if item.record == state.record and item.places]
        if not self.rules.many or not quoted:
            return None
        words, lines, near = self.quotes.words, self.quotes.lines, set()
        own_words = {word for item in quoted if item.words for word in range(*item.words)}
        earlier = state.used - own_words
        for _, stop in quoted[-1].places:
            for word in range(stop, len(words)):
                is_far = lines[word] > lines[stop - 1] + MOST_LINES
                if is_far or word in earlier:
                    break
                near.add(word)
        for line in {lines[item.words[0]] for item in quoted if item.words}:
            own = range(bisect_left(lines, line), bisect_right(lines, line))
            near.update(takewhile(lambda word: word not in earlier, reversed(own)))
        return frozenset(word for word in near - own_words if words[word].lead)

    def _filled(self, state: State) -> set[int]:
        recent = state.items[-len(self._labels) :]
        return {item.column for item in recent if item.record == state.record}

    def _open(self, state: State) -> Sequence[int]:
        if state.depth:
            return state.phrases
        filled, has_words = self._filled(state), state.within is None or bool(state.within)
        cells = enumerate(self._cells)
        return [at for at, one in cells if at not in filled and (has_words or one.rules.options)]


class _Cell(Grammar):
    """One item. Any cell may choose an option that another has."""

    def allowed(self, state: State) -> list[int] | None:
        tokens = super().allowed(state)
        if tokens is None or state.depth or state.pending or len(tokens) == 1:
            return tokens
        return [token for token in tokens if token != self.markers.end]

    def _open_phrases(self, state: State) -> Sequence[int]:
        return state.phrases if state.depth else range(len(self.rules.options))

    def _in_stride(self, state: State) -> int | None:
        return None


def records_of(items: Sequence[Item]) -> list[list[int]]:
    """The indices of each record's items."""
    records: dict[int, list[int]] = {}
    for index, item in enumerate(items):
        records.setdefault(item.record, []).append(index)
    return list(records.values())
