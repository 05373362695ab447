"""Write the synthetic invoices of this folder: `python examples/make_invoices.py`."""

import datetime
import json
import random
from pathlib import Path
from typing import Any

STEMS = "Alder Borek Calvo Duvik Esker Fenwick Gorse Halden Isolde Jarrow Kestrel Łukacz Müller"
TRADES = ("Print", "Freight", "Timber", "Dairy", "Optics", "Tools", "Textiles", "Software")
FORMS = ("Ltd", "GmbH", "Inc.", "sp. z o.o.", "& Sons", "BV")
GOODS = (
    "copier paper, oak shelving, safety gloves, toner, window cleaning, pallet hire, site survey, "
    "desk lamps, coffee beans, network cable, label rolls, annual licence, courier service"
)
DATES = ("{d.day} {d:%B %Y}", "{d:%B} {d.day}, {d:%Y}", "{d:%d %b %Y}", "{d:%Y-%m-%d}")
LAYOUTS = (
    "{supplier}\nINVOICE {number}\nBill to: {buyer}\nIssued: {issued}\n{order}{lines}\n"
    "Subtotal {net}\nTax {tax}\nTotal {total}\nPayment is due by {due}.",
    "Dear {buyer},\nplease pay {total} ({net} plus tax) by {due} for our invoice {number} of "
    "{issued}. {order}It covers {goods}.\nKind regards,\n{supplier}",
    "Customer: {buyer}\nSeller: {supplier}\nDue {due}\nDate {issued}\nNo. {number}\n{order}"
    "{lines}\nAmount payable: {total}\nOf which tax: {tax}",
)


def invoice(name: str, chance: random.Random) -> dict[str, Any]:
    def company() -> str:
        return " ".join(map(chance.choice, (STEMS.split(), TRADES, FORMS)))

    def money(cents: int) -> str:
        english = f"{cents / 100:,.2f}"
        return f"{english.translate(str.maketrans(',.', '.,'))} EUR" if euros else f"${english}"

    euros, spelling = chance.random() < 0.4, chance.choice(DATES)
    issued = datetime.date(2026, 1, 1) + datetime.timedelta(chance.randrange(360))
    due = issued + datetime.timedelta(chance.choice((14, 30, 45)))
    goods = chance.sample(GOODS.split(", "), chance.randint(1, 3))
    prices = [chance.randrange(900, 150_000) for _ in goods]
    net, tax = sum(prices), sum(prices) // 5
    supplier = company()
    number = chance.choice(("{:06}", "INV-{}", "2026/{}")).format(chance.randrange(1, 9000))
    order = f"PO-{chance.randrange(100, 99999)}" if chance.random() < 0.5 else None
    text = chance.choice(LAYOUTS).format(
        supplier=supplier,
        buyer=company(),
        number=number,
        issued=spelling.format(d=issued),
        due=spelling.format(d=due),
        order=f"Your order: {order}\n" if order else "",
        lines="\n".join(f"{one}  {money(price)}" for one, price in zip(goods, prices, strict=True)),
        goods=" and ".join(goods),
        net=money(net),
        tax=money(tax),
        total=money(net + tax),
    )
    fields = {
        "supplier": supplier,
        "invoice number": number,
        "purchase order": order,
        "due date": due.isoformat(),
        "total": f"{(net + tax) / 100:.2f}",
        "item": goods,
    }
    return {"id": name, "text": text, "fields": fields}


if __name__ == "__main__":
    seeded = random.Random(1)
    for part, count in (("train", 80), ("test", 20)):
        rows = [invoice(f"{part}-{number}", seeded) for number in range(1, count + 1)]
        lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        Path(__file__).with_name(f"invoices-{part}.jsonl").write_text(lines, encoding="utf-8")
