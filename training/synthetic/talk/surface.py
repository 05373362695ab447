"""Write a draft out as typed text or as a speech transcript, and find its spans."""

import re
from random import Random

from training.samples import Span
from training.synthetic.talk.catalogue import Field
from training.synthetic.talk.sentences import Draft

_PUNCTUATION = re.compile(r"[,:.](?= |$)")
_VOWEL = re.compile(r"(?!uni|use|eu|one|uk|us)[aeiou]|8|1[18]\b|hour", re.IGNORECASE)
_QUESTIONS = ("is there", "can ", "could ", "where ", "do you")


def render(draft: Draft, random: Random) -> tuple[str, dict[Field, list[Span]]]:
    spoken = random.random() < (0.6 if draft.is_request else 0.25)
    text = ""
    spans: dict[Field, list[Span]] = {}
    for words, target in draft.pieces:
        if spoken:
            words = _PUNCTUATION.sub("", words).lower()
        if target is None:
            words = re.sub(" +", " ", words).replace(" ,", ",")
            if draft.is_request and random.random() < 0.02:
                words = _mistype(words, random)
        if not text or text.endswith(" "):
            words = words.lstrip()
        if words.startswith(","):
            text = text.rstrip(" ,")
        if text.split()[-1:] in (["a"], ["A"]) and text.endswith(" ") and _VOWEL.match(words):
            text = text[:-1] + "n "
        if target is not None:
            spans.setdefault(target, []).append((len(text), len(text) + len(words)))
        text += words
    text = text.rstrip(" ,")
    if not spoken:
        stop = "?" if text.startswith(_QUESTIONS) else "."
        text = text[0].upper() + text[1:] + (stop if random.random() < 0.85 else "")
    return text, spans


def _mistype(words: str, random: Random) -> str:
    """Drop a letter inside a long word; short ones such as "not" carry the meaning."""
    long_words = list(re.finditer(r"[a-z]{6,}", words))
    if not long_words:
        return words
    word = random.choice(long_words)
    at = random.randrange(word.start() + 1, word.end() - 1)
    return words[:at] + words[at + 1 :]
