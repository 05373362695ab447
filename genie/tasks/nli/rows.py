"""Premises with their hypotheses and labels, for natural language inference."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from genie.data.datasets import Data, as_raw_row, convert, raw_rows
from genie.data.names import find_name, listed
from genie.data.readers.labels import read_label
from genie.data.readers.lines import RawRow
from genie.data.readers.parts import Parts
from genie.errors import DataError
from genie.rows import Row
from genie.tasks.nli.judgement import RELATIONS, Judgement, Relation, checked_sentence

# Each key, and its name in the files of SNLI and MultiNLI.
KEYS = {"premise": "sentence1", "hypothesis": "sentence2", "label": "gold_label"}
LABEL = "label"


@dataclass(frozen=True)
class PairRow:
    """label: None where there is none. error: why the row cannot be read, with its origin."""

    premise: str
    hypothesis: str
    label: Relation | None = None
    id: str | None = None
    origin: str = ""
    error: str | None = None

    @property
    def text(self) -> str:
        return f"{self.premise}\n{self.hypothesis}"


def read_labelled_pairs(data: Data) -> list[PairRow]:
    """Rows of which at least one has a label. The first bad row raises DataError."""
    rows = convert(_raw_rows(data), _labelled)
    if not any(row.label for row in rows):
        name = data if isinstance(data, str | os.PathLike) else "the data"
        raise DataError(f"{name}: no labelled pairs. Add a premise, a hypothesis and a label.")
    return rows


def read_pairs_to_judge(data: Data) -> Iterator[PairRow]:
    """Rows one at a time, whatever their labels. A bad one does not stop the rest."""
    for raw in _raw_rows(data):
        row_id = None
        try:
            parts = Parts(raw, None)
            row_id = parts.row_id()
            yield PairRow(*_sentences(parts), id=row_id, origin=raw.origin)
        except DataError as error:
            yield PairRow("", "", None, row_id, raw.origin, f"{raw.origin}: {error}")


def read_predicted_labels(data: Any) -> list[Row]:
    """Rows whose one field is the label, with any "confidence" as extra. They need no sentences."""
    if isinstance(data, list | tuple):
        data = [asdict(item) if isinstance(item, Judgement) else item for item in data]
    return convert(_raw_rows(data, "id", LABEL), _predicted)


def holds_sentence_pairs(data: Data) -> bool:
    """Data that cannot be read holds none: the reader that comes next says why."""
    if isinstance(data, str | os.PathLike) and Path(data).exists() and not Path(data).is_file():
        return False  # a look would use up a pipe
    with suppress(DataError):
        for raw in _raw_rows(data):
            keys = [_key(key, raw.values) for key in ("premise", "hypothesis")]
            return all(keys) and find_name("text", raw.values) is None
    return False


def judged_row(row: PairRow, judgement: Judgement | None) -> dict[str, Any]:
    """One row of output, which reads back as training data and as a prediction."""
    if judgement is None:
        return {"id": row.id, "error": row.error}
    probabilities = {name: round(value, 4) for name, value in judgement.probabilities.items()}
    sentences = {"premise": row.premise, "hypothesis": row.hypothesis}
    return {"id": row.id, **sentences, LABEL: judgement.label, "probabilities": probabilities}


def _raw_rows(data: Data, *anchors: str) -> Iterator[RawRow]:
    return map(as_raw_row, raw_rows(data, ["premise", KEYS["premise"], *anchors]))


def _key(name: str, values: Mapping[str, Any]) -> str | None:
    return find_name(name, values) or find_name(KEYS[name], values)


def _take(name: str, parts: Parts) -> Any:
    if (key := _key(name, parts.rest)) is None:
        raise DataError(
            f'no column "{name}". Found: {listed(parts.found)}. '
            'A pair has a "premise", a "hypothesis" and, to train or score on, a "label".'
        )
    return parts.rest[key]


def _sentences(parts: Parts) -> tuple[str, str]:
    premise, hypothesis = (checked_sentence(k, _take(k, parts)) for k in ("premise", "hypothesis"))
    return premise, hypothesis


def _labelled(raw: RawRow) -> PairRow:
    parts = Parts(raw, None)
    if parts.take("error") and not any(parts.rest.values()):  # `genie verify` failed on it
        return PairRow("", "", None, parts.row_id(), raw.origin)
    sentences = _sentences(parts)
    return PairRow(*sentences, _relation(_take(LABEL, parts)), parts.row_id(), raw.origin)


def _predicted(raw: RawRow) -> Row:
    parts = Parts(raw, None)
    label = None if parts.take("error") else _relation(_take(LABEL, parts))
    if label is None:
        return Row("", {}, parts.row_id(), origin=raw.origin, error="not judged")
    text = ""
    with suppress(DataError):
        text = PairRow(*_sentences(parts)).text
    probabilities = parts.take("probabilities")
    extra = {"confidence": probabilities.get(label)} if isinstance(probabilities, Mapping) else {}
    return Row(text, {LABEL: (label,)}, parts.row_id(), origin=raw.origin, extra=extra)


def _relation(value: object) -> Relation | None:
    label = read_label(value)
    name = "-" if label is None else str(label).casefold().removesuffix(".0")
    if name in ("-", "-1"):
        return None
    for number, relation in enumerate(RELATIONS):
        if name in (relation, str(number)):
            return relation
    raise DataError(
        f'the label is "{name[:40]}". Use entailment, neutral or contradiction (or 0, 1 or 2, in '
        'that order), or "-" for none.'
    )
