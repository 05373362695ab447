"""Schema-Guided Dialogue (Rastogi et al. 2020): what a user asks for, as canonical values.

Source: github.com/google-research-datasets/dstc8-schema-guided-dialogue, commit e852981. A row is
a user's turn after the system's turn before it, in a service that both train and dev have. Its
fields are that service's dates, times, counts, places and names. The publisher's dev part is the
test part here, and one training dialogue in ten is for development. "Today" is 2019-03-01.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from training.rows import Rows, main

TODAY = "2019-03-01"
# A slot is kept if the text can give this share of its training values.
DERIVABLE = 0.9

Turn = tuple[str, str, list[dict[str, Any]]]


def sgd(corpus: Path) -> dict[str, Rows]:
    shared = _schema(corpus / "train").keys() & _schema(corpus / "dev").keys()
    training = list(_turns(corpus / "train", shared))
    slots = _usable_slots(training, _schema(corpus / "train"))
    rows = list(_rows(training, slots))
    return {
        "train": [row for row in rows if not row["id"].split("/")[0].endswith("0")],
        "dev": [row for row in rows if row["id"].split("/")[0].endswith("0")],
        "test": _rows(list(_turns(corpus / "dev", shared)), slots),
    }


def _schema(part: Path) -> dict[str, dict[str, Any]]:
    services = json.loads((part / "schema.json").read_bytes())
    return {one["service_name"]: {slot["name"]: slot for slot in one["slots"]} for one in services}


def _turns(part: Path, services: set[str]) -> Iterator[Turn]:
    for file in sorted(part.glob("dialogues_*.json")):
        for dialogue in json.loads(file.read_bytes()):
            before = ""
            for number, turn in enumerate(dialogue["turns"]):
                line = f"{turn['speaker'].title()}: {turn['utterance']}"
                frames = [frame for frame in turn["frames"] if frame["service"] in services]
                if turn["speaker"] == "USER" and frames:
                    yield f"{dialogue['dialogue_id']}/{number}", before + line, frames
                before = line + "\n"


def _informed(frame: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each slot that the user fills, with the words said and the canonical value."""
    for action in frame["actions"]:
        if action["act"] == "INFORM" and action["canonical_values"] != ["dontcare"]:
            yield action["slot"], action["values"][0], action["canonical_values"][0]


def _usable_slots(turns: list[Turn], schema: dict[str, dict[str, Any]]) -> dict[str, list[str]]:
    """Slots whose value is the words said, a number, or what those words often stand for."""
    said = defaultdict(list)
    for _, _, frames in turns:
        for frame in frames:
            for slot, words, value in _informed(frame):
                said[frame["service"], slot].append((words.lower(), value.lower()))
    uses = Counter(pair for pairs in said.values() for pair in pairs)
    slots = defaultdict(list)
    for (service, slot), pairs in sorted(said.items()):
        about = schema[service][slot]
        if about["is_categorical"] and not all(map(str.isdigit, about["possible_values"])):
            continue
        derivable = [w == v or v[0].isdigit() or uses[w, v] >= 10 for w, v in pairs]
        if sum(derivable) >= DERIVABLE * len(pairs):
            slots[service].append(slot)
    return slots


def _rows(turns: list[Turn], slots: dict[str, list[str]]) -> Iterator[dict[str, Any]]:
    for name, text, frames in turns:
        fields: dict[str, str | None] = {s: None for f in frames for s in slots[f["service"]]}
        for frame in frames:
            fields |= {s: v for s, _, v in _informed(frame) if s in slots[frame["service"]]}
        if fields:
            yield {"id": name, "text": text, "fields": fields}


if __name__ == "__main__":
    main(sgd, __doc__)
