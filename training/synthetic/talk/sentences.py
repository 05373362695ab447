"""Compose one sentence of a domain, remembering which words answer which field."""

import re
from dataclasses import dataclass, field
from random import Random

from training.synthetic.talk.catalogue import Choice, Domain, Field
from training.synthetic.talk.values import Values

Piece = tuple[str, Field | None]

_SEARCHES = (
    "find me a|I need a|I'm looking for a|is there a|can you find a|show me a|where can I find a|"
    "help me find a|do you know of a|we want a|search for a|looking for a|can anyone suggest a|"
    "I'd like a|hi, I'm after a|um I was hoping to find a|||"
)
_ADVERTS = "For sale:|Selling a|Wanted:|Just listed:|I want to buy a|do you sell a|"
_COMMANDS = "please|can you|I need to|could you|I'd like to|hey,|ok|Note to self:|I want to||||"
_OPENERS = {
    "find": _SEARCHES.split("|"),
    "buy": (_SEARCHES + _ADVERTS * 2).split("|"),
    "do": _COMMANDS.split("|"),
    "tell": [""],
}
_LEAD = re.compile(r"(?:(?:in|on|at) )?(?:(?:the|an?|my|our) )?")
_PREPOSITION = re.compile(r"(?:in|on|at|with|for|from|by|to|near|via|using) (?:the |a |my )?_$")
_REFERENCE = re.compile(r"\{(\d)\}")


@dataclass
class Draft:
    is_request: bool
    pieces: list[Piece] = field(default_factory=list)
    values: dict[Field, list[str]] = field(default_factory=dict)
    rejected: dict[Field, str] = field(default_factory=dict)
    chosen: dict[Choice, str] = field(default_factory=dict)


class Composer:
    def __init__(self, random: Random, values: Values) -> None:
        self.random = random
        self.values = values

    def compose(self, domain: Domain) -> Draft:
        random = self.random
        draft = Draft(domain.is_request)
        stem = random.choice(domain.stems)
        fixed = [domain.fields[int(number) - 1] for number in _REFERENCE.findall(stem)]
        free = [each for each in domain.fields if each.carriers and each not in fixed]
        count = max(random.choice((1, 2, 2, 3, 3, 3, 4, 4)) - len(fixed), 1)
        extra = random.sample(free, min(count, len(free)))
        if not domain.is_request or random.random() < 0.6:
            extra.sort(key=free.index)
        carriers = [(each, random.choice(each.carriers)) for each in extra]
        # A clause after a comma ends the sentence, or what follows would attach to it.
        carriers.sort(key=lambda pair: (pair[1][0] == ",", pair[1].startswith(("that ", "who "))))

        draft.pieces.append((random.choice(_OPENERS[domain.kind]) + " ", None))
        for each, carrier in carriers:
            if carrier.startswith("<"):
                self._carry(draft, each, carrier[1:])
        for index, part in enumerate(_REFERENCE.split(stem)):
            if index % 2:
                self._say(draft, domain.fields[int(part) - 1])
            else:
                draft.pieces.append((part, None))
        for each, carrier in carriers:
            if not carrier.startswith("<"):
                self._follow(draft, each, carrier)
        for choice in domain.choices:
            if random.random() < 0.35:
                draft.chosen[choice] = random.choice(list(choice.phrases))
                phrase = random.choice(choice.phrases[draft.chosen[choice]])
                draft.pieces.append((", " + phrase, None))
        if domain.is_request and random.random() < 0.12:
            draft.pieces.append((random.choice((", thanks", " please", " if possible")), None))
        return draft

    def _follow(self, draft: Draft, target: Field, carrier: str) -> None:
        """Add a post-modifier, at times with a value that the speaker rejects."""
        if not (draft.is_request and _PREPOSITION.match(carrier) and self.random.random() < 0.16):
            self._carry(draft, target, carrier)
            return
        wrong = self._draw(target)
        draft.rejected[target] = bare(wrong)
        phrase = carrier.replace("_", wrong)
        before, after = self.random.choice(
            (
                (f", not {phrase} but", ""),
                (f" {phrase}, sorry, I mean", ""),
                (f" {phrase}, no wait,", ""),
                ("", f", not {wrong},"),
                ("", f" rather than {wrong}"),
                ("", f" instead of {wrong}"),
                (f", but not {phrase},", None),
                (f" {carrier.split()[0]} anything but {wrong},", None),
                (f", just not {phrase},", None),
            )
        )
        draft.pieces.append((before, None))
        if after is not None:
            self._carry(draft, target, carrier)
            draft.pieces.append((after, None))

    def _carry(self, draft: Draft, target: Field, carrier: str) -> None:
        before, after = carrier.split("_")
        draft.pieces.append((" " + before, None))
        self._say(draft, target)
        draft.pieces.append((after + " ", None))

    def _say(self, draft: Draft, target: Field) -> None:
        count = self.random.choice((1, 1, 1, 2, 2, 3, 4)) if target.many else 1
        drawn = {bare(value): value for value in (self._draw(target) for _ in range(count))}
        while not (drawn := {k: v for k, v in drawn.items() if k != draft.rejected.get(target)}):
            value = self._draw(target)
            drawn = {bare(value): value}
        draft.values[target] = list(drawn)
        # A transcript has no commas, and people's names in a row could be cut anywhere.
        comma = " and " if {"@first", "@person"} & set(target.values) else ", "
        for index, (core, value) in enumerate(drawn.items()):
            joint = "" if index == 0 else " and " if index == len(drawn) - 1 else comma
            draft.pieces += [(joint + value.removesuffix(core), None), (core, target)]

    def _draw(self, target: Field) -> str:
        return self.values.fill(self.random.choice(target.values))


def bare(value: str) -> str:
    """The value without its leading preposition and article."""
    return _LEAD.sub("", value, count=1)
