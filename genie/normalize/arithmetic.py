"""What a row of terms is worth: "two and three fifths", "1 over 8", "3 hundred and one".

Each rule gives every value that the terms could have, so a wording with two is seen to have two.
"""

import re
from collections.abc import Sequence
from fractions import Fraction

from genie.normalize.masking import add_up
from genie.normalize.terms import Term

Terms = Sequence[Term]
_CARDINAL = re.compile("(?:IS|[NSG])(?:S|(?<!G)N|(?<=S)(?:G|A[NG]|FS))*")
_SCORES = (5, 10, 100)


def values(terms: Terms, folded: str) -> set[Fraction]:
    if _roles(terms).startswith("M"):
        return {-value for value in _unsigned(terms[1:], folded)}
    # "8/10" and "four out of five" are scores as often as they are fractions.
    for top, bottom in _splits(terms, "LR"):
        above, below = _cardinal(top), _cardinal(bottom)
        if above is not None and below in _SCORES and above <= (below or 0):
            return set()
    # The article of "a two-thirds share" counts nothing.
    is_article = _roles(terms) == "INQ" and folded[terms[-1].end - 1] == "s"
    return _unsigned(terms[is_article:], folded)


def _unsigned(terms: Terms, folded: str) -> set[Fraction]:
    if (whole := _decimal(terms)) is not None:
        return {whole}
    mixed, plain = _mixed(terms, folded), _scaled(terms, folded)
    # "A hundred and three quarters" is never 103/4.
    return mixed | {value for value in plain if value < 1 or not mixed}


def _roles(terms: Terms) -> str:
    return "".join(term.role for term in terms)


def _splits(terms: Terms, roles: str) -> list[tuple[Terms, Terms]]:
    return [(terms[:i], terms[i + 1 :]) for i, term in enumerate(terms) if term.role in roles]


def _cardinal(terms: Terms) -> Fraction | None:
    if not _CARDINAL.fullmatch(_roles(terms)):
        return None
    total = add_up([("S" if t.role == "S" else "N", t.value) for t in terms if t.role not in "AF"])
    return None if total is None else Fraction(total)


def _decimal(terms: Terms) -> Fraction | None:
    """A cardinal, with any decimals spelt after it."""
    for head, tail in _splits(terms, "PW"):
        is_point = terms[len(head)].role == "P"
        if is_point and tail and tail[-1].role == "S" and tail[-1].value != 10:
            # "Two point five hundred" is 250 or 2.500.
            count = None if tail[-1].value == 100 else _decimal(terms[:-1])
            return count and count * tail[-1].value
        whole = _cardinal(head) if head else Fraction(0)
        if whole is None or whole % 1:
            return None
        digits = "".join(str(term.value) for term in tail)
        if (spelt := _cardinal(tail)) is not None and "G" not in _roles(tail):
            digits = str(spelt)
        elif not re.fullmatch("N+", _roles(tail)):
            return None
        # "Siete con cinco" is 7.5 of anything but money, and 7.05 of that.
        is_settled = is_point or len(digits) > 1
        return whole + Fraction(f"0.{digits}") if is_settled and len(digits) < 7 else None
    return _cardinal(terms)


def _fractions(terms: Terms, folded: str) -> set[Fraction]:
    for first, second in _splits(terms, "VRKL"):
        role = terms[len(first)].role
        top, bottom = (second, first) if role == "K" else (first, second)
        sign = -1 if role == "K" and _roles(top).startswith("M") else 1
        above, below = _cardinal(top[sign < 0 :]), _cardinal(bottom)
        if above is None or not below:
            return set()
        if above >= below and (role == "R" or (role == "L" and below > 9)):  # "120/80"
            return set()
        if role == "K" and "A" in _roles(bottom):  # the whole part comes first
            return set()
        is_code = role == "L" and any(folded[term.start] == "0" for term in terms)
        is_year = _roles(bottom) == "G" and 1900 < below < 2100 and below != 2000
        return set() if is_code or is_year else {sign * above / below}
    if not _roles(terms).endswith("Q"):
        return set()
    word = folded[terms[-1].start : terms[-1].end]
    if word == "반" and len(terms) > 1 and terms[0].role != "I":  # it adds a half to a count
        return set()
    is_plural = word.endswith("s") and word != "tiers"
    # With no count before it, "third" is a place in a row, and so is "twenty-third".
    needs_count = word not in ("half", "quarter") and (terms[-1].value != 2 or is_plural)
    found = {}
    for cut in range(needs_count, len(terms)):
        top = terms[:cut]
        above = Fraction(1) if _roles(top) in ("", "I") else _cardinal(top)
        below = _denominator(terms[cut:], word)
        is_ordinal = above != 1 and re.search("(?:th|st|nd|rd)$", word)
        # "One hundred third" is a place too.
        is_split = cut < len(terms) - 1 and terms[cut].role == "S" and _roles(top) != "I"
        if above and below and not is_ordinal and not (is_split and terms[-1].value < 100):
            found[above / below] = above
    # The plural of "one hundred fifths" is of a hundred, and not of one part in 105.
    return {value for value, above in found.items() if above != 1 or not is_plural} or set(found)


def _denominator(terms: Terms, word: str) -> Fraction | None:
    """The value of "fifths", or of "twenty-fifths" where the language builds them so."""
    *lead, last = terms
    if not lead:
        is_place = last.value < 3 and re.match("first|second|prim|segund|prem|deux|перв", word)
        return None if is_place else Fraction(last.value)
    if not re.search("(?:th|st|nd|rd|av[oa])s?$", word):
        return None
    if last.value < 10 and lead[-1].role == "N" and lead[-1].value in range(20, 100, 10):
        return _cardinal([*lead[:-1], lead[-1]._replace(value=lead[-1].value + last.value)])
    if last.value < 100:
        return _cardinal([*lead, last._replace(role="N")])
    is_power = len(lead) == 1 and lead[0].value in (10, 100) and last.value >= 1000
    return Fraction(lead[0].value * last.value) if is_power else None


def _scaled(terms: Terms, folded: str) -> set[Fraction]:
    """A fraction, perhaps of a scale word: "three quarters of a million"."""
    if not (match := re.search("(?<=[QG])F?[IN]?S+$", _roles(terms))):
        return _fractions(terms, folded)
    scale = _cardinal([term for term in terms[match.start() :] if term.role != "F"])
    return {part * scale for part in _fractions(terms[: match.start()], folded) if scale}


def _mixed(terms: Terms, folded: str) -> set[Fraction]:
    """A whole number and a fraction."""
    splits = _splits(terms, "AW")
    if _roles(terms).startswith(("GGL", "GGV")):
        splits.append((terms[:1], terms[1:]))
    if _roles(terms).endswith(("SQ", "NQ")) and folded[terms[-1].start] == "반":
        splits.append((terms[:-1], terms[-1:]))
    found = set()
    for head, tail in splits:
        if not (whole := _cardinal(head)) or whole % 1:
            continue
        if _roles(tail) == "Q":  # "dos y cuarto"
            tail = [tail[0]._replace(role="I"), *tail]
        size = head[-1].value if head[-1].role == "S" else 1
        for part in _scaled(tail, folded):
            if tail[-1].role == "S":
                # "Two and a half million" counts millions; "a billion and a half million" adds.
                scale = tail[-1].value
                found |= {whole + part if whole > scale else whole * scale + part}
            elif 0 < part < 1:
                # Half of what, in "a million and a half"? After "thousand", it may be either.
                units = {1} if size == 100 else {1, size} if size == 1000 else {size}
                found |= {whole + part * unit for unit in units}
    return found
