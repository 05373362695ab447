"""A house style: the regular edits by which a field's labels differ from their quotes.

Where a table of edits turns `ALDER & SONS, Limited` into `Alder and Sons Ltd.`, a model need
only quote, and so cannot misspell the name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from genie.schema import Casing, Style

# An edit is a habit, and not one value's oddity, once it holds for so many distinct labels.
FEWEST_LABELS, MOST_EDITS = 2, 50
_CASINGS: dict[Casing, Callable[[str], str]] = {
    "kept": str,
    "title": lambda word: re.sub(r"[^\W_]+(?:['’]s\b)?", lambda run: run[0].capitalize(), word),
    "upper": str.upper,
    "lower": str.lower,
}

Pair = tuple[str, str]


def restyle(style: Style, quote: str) -> str:
    edits, case = dict(style.edits), _CASINGS[style.casing]
    styled = (edits.get(_key(word), case(word)) for word in _words(style, quote))
    return " ".join(filter(None, styled)) or " ".join(quote.split())


def learn_style(pairs: Sequence[Pair]) -> Style:
    """The style that reproduces the most labels from (quote, label) pairs."""
    present = Counter(sign for quote, _ in pairs for sign in set(quote))
    lost = Counter(sign for quote, label in pairs for sign in set(quote) - set(label))
    dropped = "".join(
        sorted(
            sign
            for sign, count in lost.items()
            if not (sign.isalnum() or sign.isspace() or sign == "&")
            and count >= max(0.9 * present[sign], 3)
        )
    )
    styles = [_with_edits(Style(casing, dropped), pairs) for casing in _CASINGS]
    styles.sort(key=lambda style: len(style.edits))
    return max(styles, key=lambda style: sum(restyle(style, q) == label for q, label in pairs))


def _with_edits(style: Style, pairs: Sequence[Pair]) -> Style:
    case = _CASINGS[style.casing]
    labels: dict[Pair, set[str]] = defaultdict(set)
    unedited: dict[str, set[str]] = defaultdict(set)
    for quote, label in pairs:
        words, wanted = _words(style, quote), label.split()
        for block in Levenshtein.opcodes(_folded(words), _folded(wanted)):
            old = words[block.src_start : block.src_end]
            new = wanted[block.dest_start : block.dest_end] or [""] * len(old)
            for before, after in zip(old, new, strict=False):
                labels[_key(before), after].add(label)
                if case(before) == after:
                    unedited[_key(before)].add(label)
    edits: dict[str, str] = {}
    for (before, after), found in sorted(labels.items(), key=lambda item: -len(item[1])):
        is_habit = len(found) >= FEWEST_LABELS and len(found) > len(unedited[before])
        if is_habit and len(edits) < MOST_EDITS:
            edits.setdefault(before, after)
    return replace(style, edits=tuple(edits.items()))


def _words(style: Style, quote: str) -> list[str]:
    return quote.translate(dict.fromkeys(map(ord, style.dropped))).split()


def _key(word: str) -> str:
    return word.casefold().strip(".")


def _folded(words: Sequence[str]) -> list[str]:
    return ["".join(filter(str.isalnum, word.casefold())) for word in words]
