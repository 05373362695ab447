"""Where the words of a quote stand several times, find the place that the model meant.

Each place scores by the attention that it drew. Items also follow one another, and a record's
cells stand close together, so the best path through all of an answer's items is taken (Viterbi).
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from genie.decoding.grammar import Item
from genie.decoding.quotes import Quotes
from genie.text.words import Span, glue, overlap

# Costs, on the scale of a log-probability.
GLUED, BACK_IN_LINE, BACKWARDS, SAME_WORDS = 0.7, 1.0, 6.0, 1e3
LINE_IN_RECORD, LINE_BETWEEN, MOST_LINES = 2.0, 0.3, 3


def meant(quotes: Quotes, items: Sequence[Item], looks: np.ndarray) -> list[Item]:
    """looks: (tokens written, tokens of the passage), the attention as each token was chosen."""
    quoted = [item for item in items if item.places]
    if not quoted:
        return list(items)
    own = [_own_costs(quotes, item, looks) for item in quoted]
    places = _best_path(quotes, quoted, own, BACK_IN_LINE)
    if _clashes(places):  # a path that turns back can come to a word twice
        places = _best_path(quotes, quoted, own, BACKWARDS)
    # Where two items would still share a word, both keep the places that the grammar gave them.
    while moved := [at for at in _clashes(places) if places[at] != quoted[at].words]:
        for at in moved:
            places[at] = quoted[at].words or places[at]
    chosen = iter(places)
    return [item._replace(words=next(chosen)) if item.places else item for item in items]


def _best_path(
    quotes: Quotes, items: Sequence[Item], own: Sequence[np.ndarray], turn: float
) -> list[Span]:
    """turn: the cost of going back within a record's line."""
    costs, steps = own[0], []
    for (before, item), added in zip(pairwise(items), own[1:], strict=True):
        paths = costs[:, None] + _moves(quotes, before, item, turn)
        steps.append(paths.argmin(0))
        costs = paths.min(0) + added
    path = [int(costs.argmin())]
    for step in reversed(steps):
        path.append(int(step[path[-1]]))
    return [item.places[at] for item, at in zip(items, path[::-1], strict=True)]


def _clashes(places: Sequence[Span]) -> set[int]:
    neighbours = pairwise(sorted(range(len(places)), key=places.__getitem__))
    return {at for pair in neighbours if overlap(*(places[at] for at in pair)) for at in pair}


def _own_costs(quotes: Quotes, item: Item, looks: np.ndarray) -> np.ndarray:
    by_token, passage = looks[item.start : item.stop].sum(0), quotes.passage
    offsets = passage.offsets
    masses = np.array(
        [by_token[offsets[first] : offsets[stop]].sum() for first, stop in item.places]
    )
    glued = np.array([glue(passage.text, *passage.span(*place)) for place in item.places])
    # Rounded, so that a tie goes to the earlier place and not to rounding noise.
    return (GLUED * glued - np.log(masses + 1e-6)).round(2)


def _moves(quotes: Quotes, before: Item, item: Item, turn: float) -> np.ndarray:
    """(places of the item before, places of this one)."""
    (firsts, stops), (starts, ends) = np.array(before.places).T[:, :, None], np.array(item.places).T
    lines = np.array(quotes.lines)
    apart = np.abs(lines[starts] - lines[stops - 1]).clip(max=MOST_LINES)
    is_fellow = before.record == item.record and before.column != item.column
    is_back, is_level = starts < stops, apart == 0
    must_turn = is_fellow & is_level & ~(is_level & ~is_back).any(1, keepdims=True)
    back = np.where(must_turn, turn, BACKWARDS) * is_back
    costs = apart * (LINE_IN_RECORD if is_fellow else LINE_BETWEEN) + back
    return costs + SAME_WORDS * (is_back & (firsts < ends))
