"""Wrong amounts with and without `net + tax = total`, on the written corpus's test part."""

import argparse
import re
from decimal import Decimal
from itertools import product

from tabulate import tabulate

from genie import Extractor, Field
from training.default.held_out import Case, cases
from training.markup import written

_NAMES = {
    "net": r"\bnet|subtotal|excl|before|taxable",
    "tax": r"tax|vat|gst",
    "total": r"total|due|gross",
}
FIELDS = [Field(name, "amount") for name in _NAMES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    extractor = Extractor.load(parser.parse_args().model)
    gold = {one.row.text: own for one in cases(written("test")) if (own := _amounts(one))}
    lines = []
    for checks in ([], ["net + tax = total"]):
        results = extractor.read_many(gold, FIELDS, checks=checks)
        wrong = [
            name in (result.needs_review or ())
            for result, amounts in zip(results, gold.values(), strict=True)
            for name, amount in zip(_NAMES, amounts, strict=True)
            if not (found := result.fields[name]) or _figure(str(found)) != amount
        ]
        lines.append((", ".join(checks) or "None", 3 * len(gold), len(wrong), sum(wrong)))
    print(tabulate(lines, ("Check", "Amounts", "Wrong or missed", "Of those, marked"), "github"))


def _amounts(case: Case) -> tuple[Decimal, ...] | None:
    """The labelled net, tax and total, if just one such set adds up."""
    labelled = {
        field.name: figure
        for field in case.fields
        if field.type == "amount" and len(own := case.row.fields[field.name]) == 1
        if (figure := _figure(str(own[0])))
    }
    named = (
        [v for name, v in labelled.items() if re.search(p, name, re.I)] for p in _NAMES.values()
    )
    sets = {
        (net, tax, total) for net, tax, total in product(*named) if net + tax == total and tax < net
    }
    return sets.pop() if len(sets) == 1 else None


def _figure(value: str) -> Decimal | None:
    return Decimal(value) if re.fullmatch(r"\d+(\.\d+)?", value) else None


if __name__ == "__main__":
    main()
