"""Hold the answers to the checks, and take other candidates where they fail."""

import datetime
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest

from genie.checks import Check, Figure, Figures, Term
from genie.normalize import Normaliser
from genie.pipeline.predictions import Prediction, Predictions

# The chance that a document does fail its checks, against that of passing them. A set of other
# candidates that passes is taken if it is likelier than the model's own answers are at those odds.
FAILING_ODDS = 1e-3
MOST_SETS = 2000
_UNREAD = Figure(math.nan)

Candidate = tuple[Prediction, Figure]


def check(found: Predictions, normaliser: Normaliser) -> Predictions:
    checks = found.request.task.checks
    if not checks:
        return found
    items = list(found.items)
    for group in _connected(checks):
        items = _repaired(group, items, normaliser)
    figures = _figures(checks, items, normaliser)
    doubted = {
        (term, row if term in one.each else None)
        for one in checks
        for row, holds in enumerate(one.verdicts(figures))
        if holds is False
        for term in one.terms.values()
    }
    items = [
        one._replace(doubted=True)
        if doubted & {(one.term, None), (one.term, one.place), (Term(one.name), None)}
        else one
        for one in items
    ]
    return replace(found, items=items, checks={one.text: one.verdict(figures) for one in checks})


def _connected(checks: Sequence[Check]) -> list[list[Check]]:
    """Checks that share a field must be repaired together."""
    groups: list[list[Check]] = []
    for one in checks:
        own = set(one.terms.values())
        near = [g for g in groups if any(own.intersection(c.terms.values()) for c in g)]
        groups = [g for g in groups if g not in near] + [[one, *(c for g in near for c in g)]]
    return groups


def _repaired(
    checks: Sequence[Check], items: list[Prediction], normaliser: Normaliser
) -> list[Prediction]:
    figures = _figures(checks, items, normaliser)
    opened = [at for at, one in enumerate(items) if one.others and one.term in figures]
    # A check on cells alone has no other candidates, and must not hold up the rest.
    terms = {items[at].term for at in opened}
    checks = [one for one in checks if terms.intersection(one.terms.values())]
    if all(one.verdict(figures) is not False for one in checks):
        return items
    choices = [
        [(one, _figure(one, normaliser)) for one in (items[at], *items[at].others)] for at in opened
    ]
    passing = []
    for chosen in _likeliest(choices):
        tried = {**figures, **{one.term: [figure] for one, figure in chosen}}
        spans = {one.span for one, _ in chosen}
        # One printed figure is seldom two fields, but would pass many a check.
        is_apart = len(spans) >= len({items[at].span for at in opened})
        if is_apart and all(one.verdict(tried) or one.verdict(figures) is None for one in checks):
            passing.append((math.prod(one.features.confidence for one, _ in chosen), chosen))
    failing = FAILING_ODDS * math.prod(items[at].features.confidence for at in opened)
    best, chosen = max(passing, key=lambda pair: pair[0], default=(0.0, ()))
    if best <= failing:
        return items
    sure = best / (failing + sum(chance for chance, _ in passing))
    items = items.copy()
    for at, (one, _) in zip(opened, chosen, strict=True):
        if one is not items[at]:
            items[at] = one._replace(features=one.features._replace(confidence=sure, lowest=sure))
    return items


def _likeliest(choices: Sequence[Sequence[Candidate]]) -> list[tuple[Candidate, ...]]:
    """Sets of one candidate for each field."""
    sets: list[tuple[float, tuple[Candidate, ...]]] = [(1.0, ())]
    for own in choices:
        longer = (
            (p * one[0].features.confidence, (*chosen, one)) for p, chosen in sets for one in own
        )
        sets = nlargest(MOST_SETS, longer, key=lambda pair: pair[0])
    return [chosen for _, chosen in sets]


def _figures(
    checks: Sequence[Check], items: Sequence[Prediction], normaliser: Normaliser
) -> Figures:
    figures: dict[Term, Sequence[Figure | None]] = {}
    for term in {term for one in checks for term in one.terms.values()}:
        own = [one for one in items if one.name == term.field and one.evidence]
        read = {one.place: _figure(one, normaliser) for one in own if one.term == term}
        rows = range(max((one.place + 1 for one in own), default=0))
        figures[term] = [read.get(row) for row in rows]
    return figures


def _figure(one: Prediction, normaliser: Normaliser) -> Figure:
    """A value that was left as text, since nothing gave its type, is read from its quote."""
    evidence = one.evidence
    if not evidence or evidence.value is None or evidence.method == "ambiguous":
        return _UNREAD
    if evidence.method != "copied" or not one.span:
        return _parsed(evidence.value)
    for kind in ("date", "amount", "number"):
        mention = normaliser.read(*one.span, kind)
        if (
            mention
            and len(mention.readings) == 1
            and len(mention.readings[0]) > 7 * (kind == "date")
        ):
            return _parsed(mention.readings[0])
    return _UNREAD


def _parsed(value: str) -> Figure:
    """A date counts in days, and a time in minutes."""
    if number := re.fullmatch(r"(-?\d{1,30}(?:\.(\d{1,30}))?)(?: days?)?", value):
        # A quantity such as 1.5 is exact, and a price of 2.5 has only lost its last zero.
        return Figure(float(number[1]), 0.5 / 10 ** max(len(number[2]), 2) if number[2] else 0)
    if time := re.fullmatch(r"(\d\d):(\d\d)(?::(\d\d))?", value):
        return Figure(60 * int(time[1]) + int(time[2]) + int(time[3] or 0) / 60)
    try:
        return Figure(datetime.date.fromisoformat(value).toordinal())
    except ValueError:
        return _UNREAD
