"""Spoken requests with slots.

SNIPS (Coucke et al. 2018; CC0), as in github.com/sz128/slot_filling_and_intent_detection_of_SLU.
SLURP (Bastianelli et al. 2020; CC BY 4.0), github.com/pswietojanski/slurp.
Schema-Guided Dialogue (Rastogi et al. 2020; CC BY-SA 4.0), its train part.
"""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from training.samples import Sample, Slot, Span

# A text, its topic, and the spans of each slot.
Tagged = tuple[str, str, Mapping[str, Sequence[Span]]]

# Plain words for the slots whose own names mean little. Those with none are not asked.
_SNIPS_NAMES: dict[str, tuple[str, ...]] = {
    "object_type": ("type of work", "media type"),
    "object_name": ("title", "name of the work"),
    "timeRange": ("time", "when", "time range"),
    "rating_value": ("rating", "score given"),
    "best_rating": ("best possible rating", "top of the scale"),
    "music_item": ("kind of music item",),
    "party_size_number": ("party size", "number of people"),
    "party_size_description": ("people coming", "guests"),
    "spatial_relation": ("distance", "proximity", "spatial relation"),
    "service": ("streaming service", "music service"),
    "location_name": ("cinema", "theatre name"),
    "condition_temperature": ("temperature",),
    "condition_description": ("weather condition",),
    "geographic_poi": ("landmark", "point of interest"),
    "entity_name": ("song or album",),
    "sort": ("ranking", "sort order"),
    "poi": (),
    "object_select": (),
    "object_location_type": (),
    "object_part_of_series_type": (),
    "movie_type": (),
    "current_location": (),
}
# A slot belongs to a topic once it is met there so often.
_FEWEST_USES = 5


def tagged_words(pairs: Iterable[Sequence[str]]) -> tuple[str, dict[str, list[Span]]]:
    """The text of (word, BIO tag) pairs, and the spans of each kind."""
    text, spans = "", defaultdict[str, list[Span]](list)
    for word, tag in pairs:
        if tag != "O":
            own = spans[tag[2:]]
            start = own.pop()[0] if tag[0] == "I" and own else len(text)
            own.append((start, len(text) + len(word)))
        text += f"{word} "
    return text.strip(), spans


def snips(corpus: Path) -> list[Sample]:
    def tagged(line: str) -> Tagged:
        words, intent = line.split(" <=> ")
        text, spans = tagged_words(pair.rsplit(":", 1) for pair in words.split())
        return text, intent, spans

    lines = (corpus / "train").read_text(encoding="utf-8").splitlines()
    return _by_topic(map(tagged, lines), _SNIPS_NAMES)


def slurp(corpus: Path) -> list[Sample]:
    def tagged(line: str) -> Tagged:
        row = json.loads(line)
        text, spans = "", defaultdict(list)
        for part in re.split(r"[\[\]]", row["sentence_annotation"]):
            slot, _, words = part.rpartition(" : ")
            if slot:
                spans[slot].append((len(text), len(text) + len(words)))
            text += words
        return text, row["scenario"], spans

    lines = (corpus / "devel.jsonl").read_text(encoding="utf-8").splitlines()
    return _by_topic(map(tagged, lines), {})


def sgd(corpus: Path) -> list[Sample]:
    """A user's turn that fills some slot. Only quotes are learnt, not the canonical values."""
    services = json.loads((corpus / "train" / "schema.json").read_bytes())
    schema = {service["service_name"]: service["slots"] for service in services}
    return [
        Sample(text, list(_sgd_slots(frame, schema[frame["service"]])))
        for file in sorted((corpus / "train").glob("dialogues_*.json"))
        for dialogue in json.loads(file.read_bytes())[::3]
        for turn in dialogue["turns"]
        for text, frame in [(turn["utterance"], turn["frames"][0])]
        # A short answer can only be understood after its question.
        if turn["speaker"] == "USER" and frame["slots"] and len(text.split()) > 9
    ]


def _sgd_slots(frame: dict, about: Sequence[dict]) -> Iterator[Slot]:
    spans = {slot["slot"]: [(slot["start"], slot["exclusive_end"])] for slot in frame["slots"]}
    said = {act["slot"]: act["values"] for act in frame["actions"] if act["act"] == "INFORM"}
    for slot in about:
        name, options = slot["name"], slot["possible_values"]
        names, description = [name.replace("_", " ")], slot["description"]
        if not slot["is_categorical"]:
            if name in spans or name not in said:
                yield Slot(names, spans.get(name, ()), description)
        elif all(option.replace(" ", "").isalpha() for option in options) and "True" not in options:
            chosen = said.get(name, [])
            if set(chosen) <= set(options):
                yield Slot(names, (), description, choices=options, chosen=chosen)


def _by_topic(texts: Iterable[Tagged], names: Mapping[str, Sequence[str]]) -> list[Sample]:
    """The slots of a text's topic that it does not fill are its absent fields."""
    rows, chance = list(texts), random.Random(0)
    uses = Counter((topic, slot) for _, topic, spans in rows for slot in spans)
    slots = defaultdict(list)
    for (topic, slot), count in sorted(uses.items()):
        if count >= _FEWEST_USES and (own := names.get(slot, [slot.replace("_", " ")])):
            slots[topic].append((slot, own))
    return [
        Sample(text, [_slot(own, spans.get(slot, ()), chance) for slot, own in slots[topic]])
        for text, topic, spans in rows
        if spans
    ]


def _slot(names: Sequence[str], spans: Sequence[Span], chance: random.Random) -> Slot:
    """Whether it is asked for as a list must not give away how many values it has."""
    return Slot(names, spans, many=len(spans) > 1 or chance.random() < 0.4)
