"""SlavicNER (Piskorski et al. 2024), Polish part: the names in a paragraph, in their base forms.

Source: github.com/SlavicNLP/SlavicNER, commit 2c72947, with its cross-topic split. One training
document in twenty is for development. The `cyrillic-` files hold the same rows with each letter
replaced by a Cyrillic one: a synthetic test of the script, not of another language.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from training.rows import Rows, main

FIELDS = {
    "PER": "person",
    "ORG": "organisation",
    "LOC": "location",
    "PRO": "product",
    "EVT": "event",
}
# Many articles lost their line breaks, so a long line is cut at the end of a sentence.
_PARAGRAPH = re.compile(r"\S(?:.{300,}?[a-ząćęłńóśźż]{4}[.!?](?= +[A-ZĆŁŚŹŻ])|.*)")
_LATIN, _CYRILLIC = "aąbcćdeęfghijklłmnńoópqrsśtuvwxyzźż", "аябцчдеэфгхийклљмнњоюпќрсштуўвџызђж"
_TO_CYRILLIC = str.maketrans(_LATIN + _LATIN.upper(), _CYRILLIC + _CYRILLIC.upper())


def slavicner(corpus: Path) -> dict[str, Rows]:
    def documents(part: str) -> list[str]:
        names = (corpus / f"SPLIT_cross-topic_{part}.txt").read_text(encoding="utf-8").splitlines()
        return [name for name in names if "/pl/" in name]

    training = documents("train")
    parts = {
        "train": [name for number, name in enumerate(training) if number % 20],
        "dev": training[::20],
        "test": documents("test"),
    }
    rows = {
        part: [row for name in names for row in _paragraphs(corpus, name)]
        for part, names in parts.items()
    }
    return {**rows, **{f"cyrillic-{part}": map(_cyrillic, own) for part, own in rows.items()}}


def _paragraphs(corpus: Path, name: str) -> Iterator[dict[str, Any]]:
    text = (corpus / name).read_text(encoding="utf-8")
    notes = (corpus / "ner" / Path(name).relative_to("raw")).with_suffix(".tsv")
    mentions = [line.split("\t") for line in notes.read_text(encoding="utf-8").splitlines()]
    mentions.sort(key=lambda mention: int(mention[0]))
    for number, paragraph in enumerate(_PARAGRAPH.finditer(text)):
        fields: dict[str, list[str]] = {field: [] for field in FIELDS.values()}
        for start, _, _, base, kind, *_ in mentions:
            values = fields[FIELDS[kind]]
            if paragraph.start() <= int(start) < paragraph.end() and base not in values:
                values.append(base)
        yield {"id": f"{name}/{number}", "text": paragraph[0], "fields": fields}


def _cyrillic(row: dict[str, Any]) -> dict[str, Any]:
    fields = {
        name: [value.translate(_TO_CYRILLIC) for value in values]
        for name, values in row["fields"].items()
    }
    return {**row, "text": row["text"].translate(_TO_CYRILLIC), "fields": fields}


if __name__ == "__main__":
    main(slavicner, __doc__)
