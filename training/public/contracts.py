"""Pages of real contracts: CUAD v1 (Hendrycks et al. 2021, The Atticus Project; CC BY 4.0)."""

import ast
import csv
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from genie.text.words import Span, overlap
from training.samples import YES_NO, Sample, Slot

PAGE = 1500
_PERIOD = r"(?:[a-z-]+ (?:\(\d+\) )?|\d+ )(?:calendar |business )?(?:day|month|year)s?\b"
_DATE = r"[A-Z][a-z]+\.? \d{1,2}, ?\d{4}|\d{1,2}\w* (?:day of )?[A-Z][a-z]+,? \d{4}|\d+/\d+/\d+"
_COMPANY = (
    r"(?i)\b(inc|corp|corporation|ltd|limited|llc|l\.?p|plc|gmbh|ag|s\.?a|co|company|bank)\.?$"
)
# Each column's names, its type, and the pattern of its value within the labelled passage.
_VALUES = {
    "Document Name": (("title", "agreement name", "contract title"), "auto", r"(?s)\A.{4,90}\Z"),
    "Agreement Date": (("agreement date", "contract date", "date"), "date", _DATE),
    "Effective Date": (
        ("effective date", "start date", "When does it take effect?"),
        "date",
        _DATE,
    ),
    "Renewal Term": (("renewal term", "renewal period"), "duration", None),
    "Notice Period to Terminate Renewal": (("notice to stop renewal",), "duration", None),
    "Expiration Date": (("term", "contract duration", "initial term"), "duration", _PERIOD),
    "Governing Law": (("governing law", "jurisdiction", "applicable law"), "auto", None),
}
_CLAUSES = {
    "Anti-Assignment": "restricts assignment",
    "Audit Rights": "gives audit rights",
    "Cap on Liability": "limits liability",
    "Insurance": "requires insurance",
    "License Grant": "grants a licence",
    "Termination for Convenience": "can be terminated without cause",
}


def cuad(corpus: Path) -> list[Sample]:
    """Each contract's first page, the pages of its term and its law, and one page by chance.

    Agreements about confidentiality alone are left out, since Kleister NDA may have them.
    """
    with (corpus / "master_clauses.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    chance = random.Random(0)
    files = ((corpus / "full_contract_txt" / f"{row['Filename'][:-4]}.txt", row) for row in rows)
    return [
        page
        for file, row in files
        if file.exists() and not re.search(r"(?i)confidential|disclosure", row["Document Name"])
        for page in _pages(_tidy(file.read_text(encoding="utf-8")), row, chance)
    ]


def _tidy(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", re.sub(r"\s*\n\s*", "\n", text)).strip()


def _pages(text: str, row: Mapping[str, str], chance: random.Random) -> Iterator[Sample]:
    passages = {name: _passages(text, row[name]) for name in [*_VALUES, *_CLAUSES]}
    later = [*passages["Governing Law"][:1], *passages["Expiration Date"][:1]]
    starts = [0, 0, *(max(end - chance.randint(500, PAGE - 100), 0) for _, end in later)]
    for start in [*starts, chance.randrange(len(text))]:
        start = text.find(" ", start) + 1 if start else 0
        end = text.rfind(" ", start, start + PAGE)
        if end - start < PAGE // 3:
            continue
        page = text[start:end]
        slots = [_value(text, (start, end), name, row, passages[name]) for name in _VALUES]
        slots.append(_parties(page, row, is_first=start == 0))
        slots += [
            Slot([said], choices=YES_NO, chosen=["true"])
            for name, said in _CLAUSES.items()
            if any(start <= a and b <= end for a, b in passages[name]) and chance.random() < 0.5
        ]
        yield Sample(page, [slot for slot in slots if slot], "contract")


def _passages(text: str, cell: str) -> list[Span]:
    parts = [part for one in ast.literal_eval(cell or "[]") for part in one.split("<omitted>")]
    patterns = (r"\s+".join(map(re.escape, part.split())) for part in parts if part.strip())
    return [found.span() for pattern in patterns if (found := re.search(pattern, text))]


def _value(
    text: str, page: Span, column: str, row: Mapping[str, str], passages: Sequence[Span]
) -> Slot | None:
    """None where the page may hold the value, and the labels do not say in which words."""
    names, kind, pattern = _VALUES[column]
    here = [span for span in passages if overlap(span, page)]
    if not here:
        is_lost = not passages and row[column] not in ("", "[]")
        is_repeated = any(text[a:b].lower() in text[slice(*page)].lower() for a, b in passages)
        # Where no date is called effective, the agreement's own date would be a fair answer.
        is_open = kind == "date" and page[0] == 0
        return None if is_lost or is_repeated or is_open else Slot(names, type=kind)
    answer = row[f"{column}-Answer"].strip()
    if column == "Governing Law":
        pattern = re.escape(answer) if answer else None
    elif pattern is None and (unit := re.search(r"day|month|year", answer)):
        pattern = _PERIOD.replace("day|month|year", unit[0])
    start, end = here[0]
    found = list(re.finditer(pattern, text[start:end])) if pattern else []
    if len({one[0] for one in found}) != 1 or start < page[0] or end > page[1]:
        return None
    if kind == "duration" and not re.match(
        r"\d|\S+ \(|one|two|three|f[oi]|six|ten|tw", found[0][0]
    ):
        return None
    shift = start - page[0]
    return Slot(names, [(shift + found[0].start(), shift + found[0].end())], type=kind)


def _parties(page: str, row: Mapping[str, str], is_first: bool) -> Slot | None:
    names = ("parties", "party", "contracting parties")
    full = [re.sub(r"\s*\(.*", "", one).strip() for one in row["Parties-Answer"].split(";")]
    found = [re.search(r"\s+".join(map(re.escape, one.split())), page, re.I) for one in full if one]
    if found and all(found) and all(re.search(_COMPANY, one) or " " in one for one in full):
        return Slot(names, sorted({one.span() for one in found if one}), many=True)
    return None if is_first or any(found) else Slot(names, many=True)
