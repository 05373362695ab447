"""Till rolls at their real length, as OCR gives them: a cell a line, and few keys."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from training.samples import Sample
from training.synthetic.paper import layouts, noise
from training.synthetic.paper.bills import RECEIPT
from training.synthetic.paper.page import Page
from training.synthetic.paper.slots import slots_of
from training.synthetic.paper.values import ENGLISH, Values

# What only its place or its neighbours make known is harder than what a key names.
UNKEYED = {"store": ("company", "vendor"), "address": (), "date": (), "total": ()}
UNKEYED_WEIGHT = 4


def tills(seed: int) -> Iterator[Sample]:
    rng = Random(seed)
    while True:
        page = Page(RECEIPT, Values(rng, rng.choice(ENGLISH)))
        page.values.signed = rng.random() < 0.3
        _roll(page)
        text = page.text.rstrip()
        text = noise.capitals(text) if rng.random() < 0.7 else text
        slots = []
        for slot in slots_of(page):
            if slot.present and slot.names[0] in UNKEYED:
                names = (*slot.names, *UNKEYED[slot.names[0]])
                slots += [replace(slot, names=names)] * UNKEYED_WEIGHT
            elif not slot.choices:
                slots.append(slot)
        yield Sample(text, slots)


def _roll(page: Page) -> None:
    rng, values = page.rng, page.values
    cell = rng.choice(["\n", "\n", " "])

    def keyed(*ids: str, chance: float) -> None:
        for id_ in ids:
            if rng.random() < chance:
                key = rng.choice(RECEIPT.fields[id_].keys)
                page.write(key + rng.choice([":", " :", ""]) + rng.choice([cell, " "]))
                page.field(id_)
                page.write("\n")

    if rng.random() < 0.25:
        page.write(rng.choice(["Welcome", "Copy", values.code(), *RECEIPT.titles]) + "\n")
    layouts.letterhead(page)
    keyed("taxid", chance=0.4)
    page.write(rng.choice(RECEIPT.titles) + "\n")
    keyed("slip", "cashier", "till", chance=0.5)
    dated_last = rng.random() < 0.3
    if not dated_last:
        page.sentence(rng.choice(["Date:", "Date :", "Date", ""]) + cell + "{day} {time}\n")

    page.write(cell.join(rng.sample(["Item", "Qty", "Price", "Disc", "Total"], 3)) + "\n")
    subtotal = 0.0
    for item in dict.fromkeys(values.make("goods") for _ in range(rng.randint(1, 5))):
        count, price = rng.choice([1, 1, 2, 3]), rng.randint(90, 4000) / 100
        page.write(values.pattern("#######") + cell if rng.random() < 0.4 else "")
        page.put("item", item)
        page.write(f"{cell}{count} x{cell}{price:.2f}{cell}")
        page.put("price", values.amount(count * price))
        page.write("\n")
        subtotal += count * price
    layouts.settle(page, subtotal)
    if rng.random() < 0.4:
        page.write(f"Total qty{cell}{rng.randint(1, 9)}\n")
    keyed("subtotal", "tax", "rounding", chance=0.6)
    keyed("total", chance=1)
    if rng.random() < 0.75:
        keyed("cash", "change", chance=1)
    if rng.random() < 0.5:
        page.write(cell.join(["Tax summary", "Net", "Tax"]) + "\n")
        page.sentence(cell.join([rng.choice(["Standard", "Total"]), "{subtotal}", "{tax}\n"]))
    if dated_last:
        page.sentence("{day} {time}\n")
    layouts.boilerplate(page, page.words + rng.randint(1, 12))
