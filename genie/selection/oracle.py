"""Turn a target into sentence labels: keep adding the sentence that helps most."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from genie.text.sentences import terms

Score = Callable[[Sequence[int]], float]
# The sentences over which one mention of a value runs. Most often there is one.
Place = tuple[int, ...]


def greedy(candidates: Iterable[int], score: Score) -> list[int]:
    """The sentences chosen, until none improves the score. A tie goes to the first candidate."""
    left = list(candidates)
    chosen: list[int] = []
    best = score(chosen)
    while left:
        scores = [score([*chosen, candidate]) for candidate in left]
        if max(scores) <= best:
            break
        best = max(scores)
        chosen.append(left.pop(scores.index(best)))
    return chosen


def coverage(values: Sequence[Sequence[Place]]) -> Score:
    """How many values the sentences hold, given each value's places. A part counts as its share."""

    def score(chosen: Sequence[int]) -> float:
        held = set(chosen)
        return sum(
            max((len(held.intersection(place)) / len(place) for place in places), default=0)
            for places in values
        )

    return score


def rouge(sentences: Sequence[str], summary: str) -> Score:
    """The mean of ROUGE-1 and ROUGE-2 F1 against a summary, with the counting done once."""
    wanted = _grams(summary)
    grams = [_grams(sentence) for sentence in sentences]
    sizes = [[order.total() for order in own] for own in grams]
    shared = [[list((own[n] & wanted[n]).items()) for n in (0, 1)] for own in grams]
    totals = [order.total() for order in wanted]

    def f1(chosen: Sequence[int], order: int) -> float:
        found: dict[object, int] = {}
        for index in chosen:
            for gram, count in shared[index][order]:
                found[gram] = min(found.get(gram, 0) + count, wanted[order][gram])
        size = sum(sizes[index][order] for index in chosen)
        return 2 * sum(found.values()) / max(size + totals[order], 1)

    return lambda chosen: (f1(chosen, 0) + f1(chosen, 1)) / 2


def _grams(text: str) -> tuple[Counter[object], Counter[object]]:
    words = terms(text)
    return Counter(words), Counter(pairwise(words))
