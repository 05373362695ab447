"""Synthetic business documents, with the fields that each gives and those it lacks."""

from collections.abc import Iterator
from random import Random

from training.samples import Sample
from training.synthetic.paper import layouts, noise
from training.synthetic.paper.bills import INVOICE, RECEIPT
from training.synthetic.paper.contracts import CONTRACTS
from training.synthetic.paper.forms import FORMS
from training.synthetic.paper.kind import Kind
from training.synthetic.paper.logs import LOGS
from training.synthetic.paper.messages import EMAIL, TICKET
from training.synthetic.paper.page import Page
from training.synthetic.paper.resumes import RESUME
from training.synthetic.paper.slots import slots_of
from training.synthetic.paper.values import ENGLISH, FOREIGN, Values

MIXTURE = (
    ([INVOICE], 12),
    ([RECEIPT], 15),
    (CONTRACTS, 23),
    ([EMAIL], 7),
    ([TICKET], 8),
    (FORMS, 26),
    ([RESUME], 5),
    (LOGS, 4),
)
FOREIGN_SHARES = {"invoice": 0.35, "receipt": 0.2, "form": 0.3, "resume": 0.2, "contract": 0.05}


def documents(seed: int) -> Iterator[Sample]:
    """An endless stream, the same for the same seed."""
    rng = Random(seed)
    while True:
        yield document(pick_kind(rng), rng)


def contracts(seed: int) -> Iterator[Sample]:
    rng = Random(seed)
    while True:
        yield document(rng.choice(CONTRACTS), rng)


def pick_kind(rng: Random) -> Kind:
    sorts, weights = zip(*MIXTURE, strict=True)
    return rng.choice(rng.choices(sorts, weights)[0])


def document(kind: Kind, rng: Random) -> Sample:
    foreign = rng.random() < FOREIGN_SHARES.get(kind.name, 0)
    page = Page(kind, Values(rng, rng.choice(FOREIGN if foreign else ENGLISH)))
    contract = kind.name == "contract"
    page.values.legal = contract and not foreign
    budget = rng.randint(160, 240) if rng.random() < 0.16 else rng.randint(30, 70)
    if "item" in kind.fields:
        layouts.settle(page, rng.randint(300, 20_000 if kind is RECEIPT else 900_000) / 100)

    bare = not foreign and rng.random() < (0.2 if contract else 0.04)
    running = not foreign and rng.random() < kind.prose
    if bare:
        layouts.boilerplate(page, budget)
    else:
        (layouts.prose if running else layouts.keyed)(page, min(budget, 150))
        if not foreign and (budget > 100 or page.words < 22 or rng.random() < 0.2):
            layouts.boilerplate(page, max(budget - 20, page.words + 1))

    text = page.text.rstrip()
    if (bare or running) and kind.name != "log" and rng.random() < (0.5 if contract else 0.15):
        text = noise.hard_wrap(text, rng.randint(50, 90))
    if rng.random() < (0.55 if kind is RECEIPT else 0.05):
        text = noise.capitals(text)
    if kind.name in ("receipt", "invoice", "form", "contract") and rng.random() < 0.1:
        text = noise.misread(text, rng)
    return Sample(text, tuple(slots_of(page)))
