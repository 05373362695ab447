"""Notes of a few `Key: value` lines over many domains, and lists far longer than a sentence's."""

from collections.abc import Iterator
from random import Random

from training.samples import Sample, Slot, Span
from training.synthetic.paper.values import ENGLISH, Values
from training.synthetic.requests import requests

# Fields whose value is the rest of the line, whatever words and signs it holds.
FREE_TEXT = ("subject", "title", "note", "summary", "comment", "reason", "topic", "headline")
ENDINGS = ("", "", "", "?", "!", " (draft)", " - urgent", " ...", " v2.1", " / follow-up", " !")
# Fields whose value is a bare number, which the next line may seem to go on with.
NUMBERED = ("floor", "gate", "table", "desk", "page", "bay", "unit", "seat", "level", "batch")
COUNTED = ("boxes are on the way", "people replied", "chairs will be needed", "items in stock")
LISTS = {
    "serial": ("serial number", "item code", "ticket id", "sku", "reference", "lot number"),
    "code": ("order number", "account number", "code", "case id"),
    "person": ("attendee", "member", "person", "name", "author"),
    "company": ("company", "supplier", "exhibitor"),
    "city": ("city", "stop", "branch"),
    "country": ("country", "market"),
    "goods": ("item", "product"),
    "date": ("date", "session date"),
    "time": ("time", "departure time"),
    "money": ("price", "amount", "payment", "charge"),
}


def sheets(seed: int) -> Iterator[Sample]:
    """The fields of a request, set out as lines. Those that it lacks stay absent."""
    rng, asked = Random(seed), requests(seed)
    for request in asked:
        given = [slot for slot in request.slots if len(slot.spans) == 1 and not slot.choices]
        lines = [(slot.names, request.text[slice(*slot.spans[0])]) for slot in given]
        lines = lines[: rng.randint(1, 4)]
        if rng.random() < 0.35:
            words = next(asked).text.rstrip(".?! ").split()[: rng.randint(3, 8)]
            said = " ".join(words).rstrip(",:").capitalize() + rng.choice(ENDINGS)
            lines.append(((rng.choice(FREE_TEXT),), said))
        if rng.random() < 0.35:
            lines.append(((rng.choice(NUMBERED),), str(rng.randint(1, 60))))
        rng.shuffle(lines)
        sign = rng.choice([": "] * 6 + [" : ", " = ", "\t", " - "])
        text, slots = "", []
        for names, value in lines:
            text += rng.choice(names).capitalize() + sign
            slots.append(Slot(names, [(len(text), len(text) + len(value))]))
            text += value + "\n"
        if rng.random() < 0.35:
            text += f"{rng.randint(2, 900)} {rng.choice(COUNTED)}."
        absent = [slot for slot in request.slots if not slot.present and not slot.choices]
        if slots:
            yield Sample(text.rstrip(), (*slots, *absent))


def listings(seed: int) -> Iterator[Sample]:
    """One list, run on or a value a line. Amounts come again, and each time counts."""
    rng = Random(seed)
    while True:
        values = Values(rng, rng.choice(ENGLISH))
        maker = rng.choice([*LISTS, "serial", "money", "money"])
        count = rng.randint(2, 7) if rng.random() < 0.55 else rng.randint(8, 28)
        items = _items(values, maker, count)
        name = rng.choice(LISTS[maker])
        as_table = maker == "money" or rng.random() < 0.2
        joint = "\n" if as_table else rng.choice([", ", ", ", "; ", "\n", "\n- "])
        if any("," in item for item in items) and joint == ", ":
            joint = "; "
        heading = rng.choice([f"{name.capitalize()} list:", "Listed below:", "On record:"])
        text = "" if as_table else heading + (joint if "\n" in joint else " ")
        spans: list[Span] = []
        beside: dict[str, str] = {}
        for place, item in enumerate(items):
            text += joint * bool(place)
            if as_table:
                text += beside.setdefault(item, _row_name(values, maker)) + " "
            spans.append((len(text), len(text) + len(item)))
            text += item
        text += rng.choice(["", ".", "\nEnd of list.", "\nPlease confirm by return."])
        others = [LISTS[other][0] for other in ("country", "time") if other != maker]
        absent = [Slot((other,), many=True) for other in others]
        yield Sample(text, (Slot((name, f"{name}s"), spans, many=True), *absent))


def _items(values: Values, maker: str, count: int) -> list[str]:
    rng = values.rng
    if maker == "serial":
        stem, first = values.pattern(rng.choice(["???-", "?", "??/", "?#_"])), rng.randint(1, 9000)
        step = rng.choice([1, 1, 2, 10])
        return [f"{stem}{first + step * n}" for n in range(count)]
    if maker == "money":
        prices = [f"{rng.randint(50, 4000) / 100:.2f}" for _ in range(count)]
        return [prices[n - (n > 0 and rng.random() < 0.3)] for n in range(count)]
    return list(dict.fromkeys(values.make(maker).text for _ in range(count)))


def _row_name(values: Values, maker: str) -> str:
    return values.make("goods" if maker == "money" else "department").text
