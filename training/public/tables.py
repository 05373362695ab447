"""Real tables.

WikiTableQuestions (Pasupat and Liang 2015; CC BY-SA 4.0), github.com/ppasupat/WikiTableQuestions.
TAT-QA (Zhu et al. 2021; CC BY 4.0), github.com/NExTplusplus/TAT-QA.
"""

import csv
import json
import random
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from genie.text.words import Span
from training.samples import Sample, Slot

_LONGEST = 1300


def wikitables(corpus: Path) -> list[Sample]:
    """Some rows of a table, as records and as cells found by their row's name."""
    chance = random.Random(0)
    samples = []
    for file in sorted(corpus.glob("csv/*/*.csv")):
        with file.open(encoding="utf-8", newline="") as lines:
            head, *body = ([" ".join(c.split()) for c in row] for row in csv.reader(lines))
        body = body[: chance.choice([3, 4, 5, 6, 8, 16])]
        is_plain = all(re.fullmatch(r"[A-Za-z][A-Za-z ]{2,24}", name) for name in head)
        if is_plain and len(set(head)) == len(head) and {len(row) for row in body} == {len(head)}:
            text, places = _laid_out([head, *body])
            if len(text) < _LONGEST and not re.search(r"(?i)\btotal", text):
                samples.append(Sample(text, list(_table_slots(head, body, places[1:], chance))))
    return samples


def tat_qa(corpus: Path) -> list[Sample]:
    """A table of a financial report, with its questions and its figures by row and year."""
    samples = []
    for file in sorted(corpus.glob("dataset_raw/*.json")):
        for entry in json.loads(file.read_bytes()):
            rows = [[" ".join(cell.split()) for cell in row] for row in entry["table"]["table"]]
            text, places = _laid_out(rows)
            slots = [
                Slot([asked["question"]], [found[0].span()])
                for asked in entry["questions"]
                if asked["answer_type"] == "span" and not asked["req_comparison"]
                if len(found := list(re.finditer(re.escape(asked["answer"][0]), text))) == 1
                if asked["answer_from"] != "text" and found[0][0][:1].isalnum()
            ]
            slots += random.Random(text).sample(own := list(_figures(rows, places)), len(own))[:8]
            if len(slots) > 2 and len(text) < _LONGEST:
                samples.append(Sample(text, slots))
    return samples


def _laid_out(rows: Sequence[Sequence[str]]) -> tuple[str, list[list[Span]]]:
    text, places = "", []
    for row in rows:
        own = []
        for cell in row:
            own.append((len(text), len(text) + len(cell)))
            text += f"{cell}\t"
        text = f"{text[:-1]}\n"
        places.append(own)
    return text, places


def _table_slots(
    head: Sequence[str],
    body: Sequence[Sequence[str]],
    places: list[list[Span]],
    chance: random.Random,
) -> Iterator[Slot]:
    columns = []
    for at in chance.sample(range(len(head)), min(len(head), 3)):
        rows = [number for number, row in enumerate(body) if re.search(r"\w", row[at])]
        columns.append(Slot([head[at].lower()], [places[row][at] for row in rows], rows=rows))
    yield Slot(["rows", "entries", "table"], many=True, columns=columns)
    keys = zip(*body, strict=True)
    named = [
        at for at, key in enumerate(keys) if len({c for c in key if c[:1].isalpha()}) == len(body)
    ]
    for key in named[:1]:
        for _ in range(3):
            row, at = chance.randrange(len(body)), chance.randrange(len(head))
            if at != key and re.search(r"\w", body[row][at]):
                yield Slot([f"{head[at].lower()} of {body[row][key]}"], [places[row][at]])


def _figures(rows: Sequence[Sequence[str]], places: list[list[Span]]) -> Iterator[Slot]:
    years = {at: c for row in rows[:3] for at, c in enumerate(row) if re.fullmatch(r"20\d\d", c)}
    if len(set(years.values())) < len(years):
        return
    for name, same in groupby(
        sorted((row[0].lower(), n) for n, row in enumerate(rows)), lambda p: p[0]
    ):
        [(_, number), *others] = same
        if not others and re.fullmatch(r"[a-z ]{5,40}", name):
            for at, year in years.items():
                if figure := re.fullmatch(r"\$? ?(\d[\d,.]*)", rows[number][at]):
                    end = places[number][at][1]
                    names = [f"{name} in {year}", f"{year} {name}"]
                    yield Slot(names, [(end - len(figure[1]), end)], type="amount")
