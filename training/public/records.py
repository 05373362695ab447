"""Texts with attributes.

OA-Mine (Zhang et al. 2022; Apache-2.0), as in github.com/wbsg-uni-mannheim/ExtractGPT.
DART (Nan et al. 2021; MIT), only its sources named Wiki*.
CORD (Park et al. 2019; CC BY 4.0), as in github.com/chongzhangFDU/Token-Path-Prediction-Datasets.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from training.samples import Sample, Slot, Span

_CORD_NAMES = {
    "total.total_price": "total",
    "sub_total.subtotal_price": "subtotal",
    "sub_total.tax_price": "tax",
    "sub_total.discount_price": "discount",
    "sub_total.service_price": "service charge",
    "total.cashprice": "cash paid",
    "total.changeprice": "change",
    "total.creditcardprice": "amount paid by card",
}
_NUMBER = re.compile(r"\d(?:[\d.,]*\d)?(?=\D*$)")


def products(corpus: Path) -> list[Sample]:
    rows = [
        json.loads(line)
        for name in ("train", "test")
        for line in (corpus / "oa-mine" / f"{name}.jsonl").read_bytes().splitlines()
    ]
    attributes = defaultdict(set)
    for row in rows:
        attributes[row["category"]].update(row["target_scores"])
    samples = []
    for row in rows:
        slots = []
        for name in sorted(attributes[row["category"]]):
            values = [value for value in row["target_scores"].get(name, ()) if value != "n/a"]
            spans = _find(row["input"], values)
            if len(spans) == len(values):
                slots.append(Slot([name.lower()], spans, many=len(spans) > 1))
        samples.append(Sample(row["input"], slots))
    return samples


def dart(corpus: Path) -> list[Sample]:
    """A sentence's absent fields are a few column names of other tables."""
    rows = list(_dart_rows(corpus))
    every = sorted({name for _, values in rows for name in values})
    chance = random.Random(0)
    samples = []
    for text, values in rows:
        found = [(name, _find(text, [value])) for name, value in values.items()]
        slots = [Slot([name], spans) for name, spans in found if spans]
        said = {word[:4] for word in re.findall(r"\w+", " ".join([text, *values]).lower())}
        others = (name for name in chance.sample(every, 6) if " " in name)
        slots += [Slot([name]) for name in others if said.isdisjoint(w[:4] for w in name.split())]
        samples.append(Sample(text, slots))
    return samples


def cord(corpus: Path, part: str) -> list[Sample]:
    """part: train, valid or test. The text is put in reading order from the boxes."""
    files = sorted((corpus / "jsons").glob(f"{part}_*.json"))
    return [_receipt(json.loads(file.read_bytes())) for file in files]


def _dart_rows(corpus: Path) -> Iterator[tuple[str, dict[str, str]]]:
    entries = [
        (note["source"], note["text"], entry["tripleset"])
        for entry in json.loads((corpus / "dart-v1.1.1-full-dev.json").read_bytes())
        for note in entry["annotations"]
    ]
    entries += [
        (lex.get("comment"), lex.text, [(t.text or "").split(" | ", 2) for t in e.iter("mtriple")])
        for e in ElementTree.parse(corpus / "dart-v1.1.1-full-test.xml").iter("entry")
        for lex in e.iter("lex")
    ]
    for source, text, triples in entries:
        if text and source.startswith("Wiki"):
            named = {name.lower().replace("_", " "): value for _, name, value in triples}
            yield text, {n: v for n, v in named.items() if re.fullmatch("[a-z ]{3,}", n)}


def _receipt(receipt: dict) -> Sample:
    lines: list[list[dict]] = []
    for segment in sorted(receipt["document"], key=lambda one: one["box"][1] + one["box"][3]):
        _, top, _, bottom = segment["box"]
        if not lines or (top + bottom) / 2 > lines[-1][0]["box"][3]:
            lines.append([])
        lines[-1].append(segment)
    text, offsets = "", {}
    for line in lines:
        for segment in sorted(line, key=lambda one: one["box"][0]):
            for character in segment["words"]:
                offsets[character["id"]] = len(text)
                text += character["text"]
            text += " "
        text = f"{text[:-1]}\n"
    labelled = defaultdict(list)
    for entity in receipt["label_entities"]:
        places = [offsets[index] for index in entity["word_idx"]]
        labelled[entity["label"]].append(_NUMBER.search(text, min(places), max(places) + 1))
    slots = [
        Slot([name], [number.span() for number in labelled[label] if number])
        for label, name in _CORD_NAMES.items()
        if len(labelled[label]) < 2 and all(labelled[label])
    ]
    return Sample(text, slots)


def _find(text: str, values: Iterable[str]) -> list[Span]:
    found = (re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.I) for value in values)
    return sorted(match.span() for match in found if match and match[0])
