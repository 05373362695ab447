"""Ways to lay a kind's fields out on a page, each within a budget of words."""

from training.synthetic.paper.page import HOLE, Page
from training.synthetic.paper.translations import KEYS


def boilerplate(page: Page, budget: int) -> None:
    for sentence in page.rng.sample(page.kind.boilerplate, len(page.kind.boilerplate)):
        if page.words >= budget:
            break
        if sentence[:25] not in page.text:
            page.sentence(sentence + page.rng.choice("  \n"))


def prose(page: Page, budget: int) -> None:
    rng, kind = page.rng, page.kind
    page.values.signed = True
    joint = "\n" if kind.name == "log" else rng.choice("   \n")
    picked, used, size = [], set[str](), page.words
    # The first sentences say what the document is about, so they are favoured.
    for index in sorted(range(len(kind.sentences)), key=lambda i: rng.random() - 0.25 * (i < 3)):
        ids = {id_ for id_ in HOLE.findall(kind.sentences[index]) if id_[0] != "@"}
        if size < budget - 12 and not ids & used:
            picked.append(index)
            used |= ids
            size += len(kind.sentences[index].split()) + len(ids)
    spare = rng.sample(kind.boilerplate, min(2, len(kind.boilerplate)))
    for index in sorted(picked):
        if spare and rng.random() < 0.15:
            page.sentence(spare.pop() + joint)
        page.sentence(kind.sentences[index] + joint)
    for index, choice in enumerate(kind.choices):
        if rng.random() < 1.1 / (len(kind.choices) + 1):
            page.chosen[index] = rng.choice(list(choice.options))
            page.sentence(rng.choice(choice.options[page.chosen[index]]) + joint)


def keyed(page: Page, budget: int) -> None:
    rng, kind, english = page.rng, page.kind, page.values.english
    style = rng.choice([": ", ": ", ": ", " : ", "\n", ":\n", " ", "\t", " .... ", " | ", " - "])
    end = rng.choice(["\n"] * 6 + ["  ", "; "]) if style == ": " else "\n"
    page.values.lines = end == "\n" and rng.random() < 0.7
    if kind.head and rng.random() < 0.8:
        letterhead(page)
    if english and kind.titles and rng.random() < 0.6:
        page.write(rng.choice(kind.titles) + "\n")
    ids = [
        id_
        for id_, field in kind.fields.items()
        if id_ not in page.spans and field.keys != ["-"] and (english or id_ in KEYS)
    ]
    count = min(max(3, (budget - page.words) // 5), max(2, len(ids) * 3 // 4), len(ids))
    liked = {
        "total": 0.6,
        "day": 0.6,
        "seller": 0.4,
        "a": 0.4,
        "b": 0.4,
        "issued": 0.3,
        "name": 0.3,
    }
    picked = sorted(ids, key=lambda id_: rng.random() - liked.get(id_, 0))[:count]
    picked.sort(key=ids.index)
    table = "item" in kind.fields and rng.random() < 0.55
    if "item" not in kind.fields and rng.random() < 0.1:
        _columns(page, [id_ for id_ in picked if not kind.fields[id_].many][:6])
        return
    for id_ in picked:
        if table and kind.fields[id_].maker == "money":
            _items(page)
            table = False
        if id_ == "day" and "item" in kind.fields and rng.random() < 0.4:
            page.sentence("{day} {time}\n" if "time" not in picked else "{day}\n")
            continue
        page.write(_key(page, id_) + style)
        page.field(id_, rng.choice([", ", ", ", " / ", "\n- " if "\n" in style else ", "]))
        page.write(end)
    for index, choice in enumerate(kind.choices):
        if english and choice.keys != ["-"] and rng.random() < 0.35:
            _tick(page, index, style)
            page.write(end)


def _key(page: Page, id_: str) -> str:
    field = page.kind.fields[id_]
    if not page.values.english:
        return KEYS[id_][page.values.locale]
    return field.names[0].capitalize() if page.rng.random() < 0.2 else page.rng.choice(field.keys)


def _tick(page: Page, index: int, style: str) -> None:
    choice, rng = page.kind.choices[index], page.rng
    chosen = page.chosen[index] = rng.choice(list(choice.options))
    printed = {o: {"true": "Yes", "false": "No"}.get(o, o.capitalize()) for o in choice.options}
    boxes = " ".join(f"[{'x' if o == chosen else ' '}] {word}" for o, word in printed.items())
    page.write(rng.choice(choice.keys) + style + (boxes if rng.random() < 0.2 else printed[chosen]))


def letterhead(page: Page) -> None:
    page.values.lines = True
    for place, id_ in enumerate(page.kind.head):
        if place == 0 or page.rng.random() < (0.85 if id_ == "address" else 0.45):
            shapes = {"registration": ["(_)", "Co. Reg. No. _"], "phone": ["Tel: _", "Ph _", "_"]}
            page.sentence(page.rng.choice(shapes.get(id_, ["_"])).replace("_", f"{{{id_}}}") + "\n")


def _columns(page: Page, ids: list[str]) -> None:
    page.values.lines = False
    bar = page.rng.choice([" | ", "\t"])
    page.write(bar.join(_key(page, id_) for id_ in ids) + "\n")
    page.sentence(bar.join(f"{{{id_}}}" for id_ in ids) + "\n")


def _items(page: Page) -> None:
    rng, values = page.rng, page.values
    count = rng.randint(10, 18) if rng.random() < 0.05 else rng.randint(1, 4)
    goods = list(dict.fromkeys(values.make("goods") for _ in range(count)))
    bar = rng.choice([" ", "  ", " | ", "\n", "\t"])
    counted = rng.random() < 0.5
    if values.english and rng.random() < 0.5:
        page.write(bar.join(["Qty"] * counted + ["Description", "Amount"]) + "\n")
    prices = [rng.randint(90, 6000) / 100 for _ in range(len(goods) + 2)]
    bought = [rng.choice(prices) for _ in goods]
    for item, price in zip(goods, bought, strict=True):
        page.write(f"{rng.randint(1, 4)}{bar}" if counted else "")
        page.put("item", item)
        page.write(bar)
        page.put("price", values.amount(price))
        page.write("\n")
    settle(page, sum(bought))


def settle(page: Page, subtotal: float) -> None:
    """Fix a bill's amounts so that they stand in a believable relation."""
    tax = round(subtotal * page.rng.choice([0.05, 0.07, 0.1, 0.2]), 2)
    total = round(subtotal + tax, 1)
    cash = (total // 10 + page.rng.randint(1, 3)) * 10
    amounts = {
        "subtotal": subtotal, "tax": tax, "total": total, "cash": cash, "change": cash - total,
        "rounding": abs(total - subtotal - tax), "discount": subtotal / 25, "tip": subtotal / 8,
        "freight": subtotal / 15,
    }  # fmt: skip
    page.fixed |= {id_: page.values.amount(number) for id_, number in amounts.items()}
