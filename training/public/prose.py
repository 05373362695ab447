"""Wikipedia passages.

SQuAD 2.0 (Rajpurkar et al. 2018; CC BY-SA 4.0), half of its dev part, as in
github.com/chrischute/squad. Re-DocRED (Tan et al. 2022; MIT), github.com/tonytan48/Re-DocRED.
XQuAD (Artetxe et al. 2020; CC BY-SA 4.0), github.com/google-deepmind/xquad.
MultiCoNER 2 (Fetahu et al. 2023; CC BY 4.0), as in github.com/OMGarad/MultiCoNER-2.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from training.public.queries import tagged_words
from training.samples import Sample, Slot, Span

_LONGEST_PARAGRAPH = 800
_ENTITY_NAMES = {
    "PER": ("person", "people", "person name"),
    "ORG": ("organisation", "organization"),
    "LOC": ("location", "place"),
    "TIME": ("date",),
}
_ENTITY_KINDS = {
    "Artist Athlete Cleric OtherPER Politician Scientist SportsManager": ("person", "people"),
    "AerospaceManufacturer CarManufacturer MusicalGRP ORG PrivateCorp PublicCorp SportsGRP": (
        "organisation",
        "organization",
    ),
    "Facility HumanSettlement OtherLOC Station": ("location", "place"),
    "ArtWork MusicalWork VisualWork WrittenWork": ("creative work", "title of a work"),
    "Disease Symptom": ("medical condition", "disease or symptom"),
    "Drink Food": ("food or drink",),
    "Medication/Vaccine": ("medication", "drug"),
    "Software": ("software", "program or game"),
    "Vehicle": ("vehicle",),
    "Clothing": ("clothing",),
    "AnatomicalStructure": ("body part",),
}
# Facts about a passage's subject, by their Wikidata property.
_PERSON = {
    "P569": ("date of birth", "birth date", "born"),
    "P570": ("date of death", "death date"),
    "P19": ("place of birth", "birthplace"),
    "P20": ("place of death",),
    "P69": ("educated at", "alma mater"),
    "P26": ("spouse",),
    "P102": ("political party",),
    "P54": ("sports team",),
}
_WORK = {
    "P577": ("publication date", "release date"),
    "P175": ("performer", "artist"),
    "P264": ("record label",),
    "P50": ("author",),
    "P57": ("director",),
    "P161": ("cast member", "actor"),
    "P178": ("developer",),
}
_ORGANISATION = {
    "P571": ("inception", "founding date", "year founded"),
    "P159": ("headquarters", "headquarters location"),
    "P112": ("founder",),
    "P749": ("parent organisation", "parent company"),
}
_FACTS = {"PER": _PERSON, "MISC": _WORK, "ORG": _ORGANISATION}


def squad(corpus: Path) -> list[Sample]:
    return [
        Sample(paragraph["context"], [_answered(a["question"], a) for a in paragraph["qas"]])
        for article in json.loads((corpus / "dev-v2.0.json").read_bytes())["data"]
        for paragraph in article["paragraphs"]
        if len(paragraph["context"]) <= _LONGEST_PARAGRAPH
    ]


def docred(corpus: Path) -> list[Sample]:
    """The first two sentences of a passage: its names by kind, and facts about its subject."""
    files = (corpus / f"{part}_revised.json" for part in ("dev", "test"))
    return [_opening(passage) for file in files for passage in json.loads(file.read_bytes())]


def _opening(passage: dict) -> Sample:
    text, places = "", {}
    for number, sentence in enumerate(passage["sents"][:2]):
        for index, word in enumerate(sentence):
            is_joined = not text or text[-1] == "(" or re.fullmatch(r"[.,;:)]|'s", word)
            text += word if is_joined else f" {word}"
            places[number, index] = len(text) - len(word), len(text)
    firsts: dict[int, Span] = {}
    kinds = defaultdict(set)
    for entity, mentions in enumerate(passage["vertexSet"]):
        spans = [
            (places[one["sent_id"], one["pos"][0]][0], places[one["sent_id"], one["pos"][1] - 1][1])
            for one in mentions
            if one["sent_id"] < 2
        ]
        if spans:
            firsts[entity] = min(spans)
            kinds[mentions[0]["type"]].add(min(spans))
    # Nationalities count as places there, and would teach that "German" is one.
    slots = [
        Slot(names, sorted(kinds[kind]), many=True)
        for kind, names in _ENTITY_NAMES.items()
        if kind != "LOC"
        or not any(re.search(r"(an|ish|ese|ch)$", text[a:b]) for a, b in kinds[kind])
    ]
    return Sample(text, [*slots, *_facts(passage, firsts)])


def _facts(passage: dict, firsts: dict[int, Span]) -> Iterator[Slot]:
    if not firsts:
        return
    subject = min(firsts, key=firsts.__getitem__)
    for relation, names in _FACTS.get(passage["vertexSet"][subject][0]["type"], {}).items():
        tails = [
            one["t"] for one in passage["labels"] if (one["h"], one["r"]) == (subject, relation)
        ]
        spans = sorted({firsts[tail] for tail in tails if tail in firsts})
        if spans or not tails:
            yield Slot(names, spans, many=len(spans) > 1)


def xquad(corpus: Path) -> list[Sample]:
    """English questions on the translated paragraphs."""

    def paragraphs(language: str) -> list[dict]:
        articles = json.loads((corpus / f"xquad.{language}.json").read_bytes())["data"]
        return [paragraph for article in articles for paragraph in article["paragraphs"]]

    english = {asked["id"]: asked["question"] for one in paragraphs("en") for asked in one["qas"]}
    return [
        Sample(one["context"], [_answered(english[a["id"]], a) for a in one["qas"]], "", language)
        for language in ("de", "es", "ro")
        for one in paragraphs(language)
        if len(one["context"]) <= _LONGEST_PARAGRAPH
    ]


def multiconer(corpus: Path) -> list[Sample]:
    """A sentence's entities as lists, and two kinds that it does not have."""
    chance = random.Random(0)
    samples = []
    for block in (corpus / "en-train10.conll").read_text(encoding="utf-8").split("\n\n"):
        lines = [
            line.split() for line in block.splitlines() if line and not line.startswith("# id")
        ]
        text, spans = tagged_words((line[0], line[-1]) for line in lines)
        found = {
            names: sorted(span for tag in tags.split() for span in spans.get(tag, ()))
            for tags, names in _ENTITY_KINDS.items()
        }
        slots = [Slot(names, own, many=True) for names, own in found.items() if own]
        absent = chance.sample([names for names, own in found.items() if not own], 2)
        if slots:
            samples.append(Sample(text, [*slots, *(Slot(names, many=True) for names in absent)]))
    return samples


def _answered(question: str, asked: dict) -> Slot:
    answers = sorted(asked["answers"], key=lambda answer: len(answer["text"]))[:1]
    spans = [(a["answer_start"], a["answer_start"] + len(a["text"])) for a in answers]
    return Slot([question.strip().rstrip("?.") + "?"], spans)
