"""Sources that the adapter never sees, as rows: SLURP's requests and CORD's receipts."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from genie.result import Value
from genie.rows import Row
from training.public.queries import slurp
from training.public.records import cord
from training.samples import Sample

# The parts of each corpus on which to choose settings, and on which to report.
PARTS = {"dev": ("devel", "valid"), "test": ("test", "test")}
REQUESTS, ABSENT_FIELDS = 300, 2


def held_out(corpora: Path, part: str) -> dict[str, list[Row]]:
    """Each row labels its present fields, and two absent ones of its own topic."""
    requests, receipts = PARTS[part]
    chance = random.Random(0)
    sources = {
        "slurp": chance.sample(slurp(corpora / "slurp" / f"{requests}.jsonl"), REQUESTS),
        "cord": cord(corpora / "cord", receipts),
    }
    return {name: list(_rows(samples, chance)) for name, samples in sources.items()}


def _rows(samples: list[Sample], chance: random.Random) -> Iterator[Row]:
    for number, sample in enumerate(samples):
        absent = [slot for slot in sample.slots if not slot.present]
        slots = [slot for slot in sample.slots if slot.present and not slot.many]
        slots += chance.sample(absent, min(len(absent), ABSENT_FIELDS))
        fields = {s.names[0]: tuple(sample.text[a:b] for a, b in s.spans) for s in slots}
        if fields:
            yield Row(sample.text, fields, str(number))


def false_share(rows: Sequence[Row], given: Sequence[Mapping[str, Value]]) -> float | None:
    """The percentage of absent fields that were given a value; None if none is absent."""
    false = [
        bool(own.get(name))
        for row, own in zip(rows, given, strict=True)
        for name, labels in row.fields.items()
        if not labels
    ]
    return 100 * sum(false) / len(false) if false else None
