"""The normalisers on Microsoft's Recognizers-Text test cases, given each value's span.

docs/values.md says which cases count and how they are scored. This prints its table and writes
the part's counts to results/normalisers.json.
"""

import argparse
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabulate import tabulate

from genie.normalize import KINDS, NUMERIC, Conventions, Normaliser
from genie.normalize.languages import LANGUAGES
from genie.normalize.phrases import fold
from genie.normalize.vocabulary import phrases

RESULTS = Path(__file__).parent / "results" / "normalisers.json"
LOCALES = {"English": "en_US", "Spanish": "es_ES", "Korean": "ko_KR"}
FILES = ("DateTime/{}/DateTimeModel", "Number/{}/NumberModel", "NumberWithUnit/{}/CurrencyModel")
PARTS = ("even", "odd")
VERDICTS = ("right", "as written", "wrong")
# The corpus counts 30 days to a month and 365 to a year.
DAYS = {"century": 36500, "decade": 3650, "year": 365, "month": 30, "fortnight": 14, "week": 7}
DAYS |= {"weekend": 2, "night": 1, "day": 1}
SECONDS = {"hour": 3600, "minute": 60, "second": 1} | {u: n * 86400 for u, n in DAYS.items()}


@dataclass(frozen=True)
class Case:
    """gold: each reading that the corpus lists. yearless: `--05-04`, if it gives no year."""

    kind: str
    text: str
    span: tuple[int, int]
    conventions: Conventions
    gold: tuple[str, ...]
    yearless: str | None

    def readings(self) -> tuple[str, ...]:
        mention = Normaliser(self.text, self.conventions).read(*self.span, self.kind)
        return mention.readings if mention else ()

    def verdict(self, readings: tuple[str, ...]) -> str:
        are_listed = all(self._is_listed(reading) for reading in readings)
        if len(readings) == 1:
            return "right" if are_listed else "wrong"
        return "right" if are_listed and len(readings) == len(self.gold) else "as written"

    def _is_listed(self, reading: str) -> bool:
        if self.kind == "date":
            return reading in (*self.gold, self.yearless)
        if self.kind == "time":
            return f"{reading}:00"[:8] in self.gold
        value = float(reading) if self.kind in NUMERIC else seconds(reading)
        return any(math.isclose(value, float(gold), rel_tol=1e-9) for gold in self.gold)


def seconds(duration: str) -> float:
    total = 0.0
    for count, words in re.findall(r"([\d.]+) (\D+)", duration):
        units = [meaning[0] for *_, meaning in phrases(LANGUAGES, "DE").find(fold(words))]
        total += float(count) * (SECONDS[units[0]] if units else math.nan)
    return total


def cases(corpus: Path, language: str, part: str) -> Iterator[Case]:
    for name in FILES:
        path = corpus / f"{name.format(language)}.json"
        for record in json.loads(path.read_text(encoding="utf-8-sig"))[PARTS.index(part) :: 2]:
            if case := _case(record, LOCALES[language]):
                yield case


def _case(record: dict[str, Any], locale: str) -> Case | None:
    """The case, if its gold is one value of a kind that has a normaliser."""
    if len(record.get("Results", ())) != 1:
        return None
    (result,) = record["Results"]
    kind = result["TypeName"].rpartition(".")[2].replace("currency", "amount")
    resolution = result.get("Resolution") or {}
    listed = resolution.get("values", [resolution])
    values = (one.get("value") for one in listed)
    gold = [str(v).replace(",", ".") for v in values if v not in (None, "not resolved")]
    if kind not in KINDS or not gold:
        return None
    today = (record.get("Context") or {}).get("ReferenceDateTime")
    yearless = re.fullmatch(r"XXXX(-\d\d-\d\d)", listed[0].get("timex", ""))
    return Case(
        kind,
        record["Input"],
        _span(record["Input"], result),
        Conventions(locale, today and today[:10]),
        tuple(dict.fromkeys(gold)),
        f"-{yearless[1]}" if yearless else None,
    )


def _span(text: str, result: dict[str, Any]) -> tuple[int, int]:
    """The corpus's offsets are often missing or a little off, and its quotes are in lower case."""
    found = (m.span() for m in re.finditer(re.escape(result["Text"]), text, re.IGNORECASE))
    return min(found, key=lambda span: abs(span[0] - result.get("Start", 0)), default=(0, 0))


def score(corpus: Path, part: str) -> list[dict[str, Any]]:
    """One line of counts for each language and kind, and one for each language."""
    lines = []
    for language in LOCALES:
        counts: dict[str, Counter[str]] = {kind: Counter() for kind in (*KINDS, "all")}
        for case in cases(corpus, language, part):
            verdict = case.verdict(readings := case.readings())
            for kind in (case.kind, "all"):
                counts[kind][verdict] += 1
                counts[kind]["right and ambiguous"] += verdict == "right" and len(readings) > 1
        lines += [
            {"language": language, "kind": kind}
            | {name: count[name] for name in (*VERDICTS, "right and ambiguous")}
            for kind, count in counts.items()
        ]
    return lines


def table(lines: list[dict[str, Any]]) -> str:
    rows = []
    for line in lines:
        total = sum(line[verdict] for verdict in VERDICTS)
        cells = [f"{line[v]} ({line[v] / max(total, 1):.1%})" for v in VERDICTS]
        rows.append([line["language"], line["kind"], total, *cells])
    return tabulate(rows, ["Language", "Kind", "Cases", *map(str.capitalize, VERDICTS)], "github")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the recognizers-text folder")
    parser.add_argument(
        "--part", choices=PARTS, default="odd", help="even to develop on, odd (default) to report"
    )
    args = parser.parse_args()
    try:
        lines = score(args.corpus, args.part)
    except FileNotFoundError as error:
        parser.error(f"no file {error.filename}. Give the folder that holds DateTime and Number.")
    kept = json.loads(RESULTS.read_text(encoding="utf-8")) if RESULTS.exists() else {}
    RESULTS.write_text(json.dumps(kept | {args.part: lines}, indent=1) + "\n", encoding="utf-8")
    print(table(lines))


if __name__ == "__main__":
    main()
