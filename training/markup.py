"""Read the written corpus (`written/FORMAT.md`). Run on some of its files, it checks their form."""

import argparse
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from genie.text.words import Span
from training.samples import Sample, Slot

FOLDER = Path(__file__).parent / "written"
# A text of at least this many characters counts as a full page.
FULL_PAGE = 1000

_PARTS = {0: "test", 10: "dev"}
_HEADING = re.compile(r"^=== (.+?) *\| *(\w+) *\n", re.MULTILINE)
_MARK = re.compile(r"\{\{([\w.,-]+)\|((?:(?!\{\{).)+?)\}\}", re.DOTALL)
_ENTRY = re.compile(
    r"(?P<key>[-?]|-?[\w.-]+)(?P<before>\[\])?(?:<(?P<type>date|time|number|amount|duration)>)?"
    r"(?P<after>\[\])?: *(?P<rest>.+)"
)
_CHOICE = re.compile(r"(?P<names>.+?) *\[(?P<choices>[^\[\]]+)\] *=> *(?P<chosen>.+)")
_CELL = re.compile(r"(.+)\.(\d+)\.(.+)")


def written(part: str, folder: Path = FOLDER) -> list[Sample]:
    """part: train, dev or test. By a hash of its text, a tenth is held out: half of it each."""
    samples = (parse(*own) for file in sorted(folder.glob("*.txt")) for own in parts(file))
    return [
        one for one in samples if _PARTS.get(zlib.crc32(one.text.encode()) % 20, "train") == part
    ]


def parts(file: Path) -> Iterator[tuple[str, str, str]]:
    """Each document's kind, language and body."""
    _, *pieces = _HEADING.split(file.read_text(encoding="utf-8"))
    return zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)


def parse(kind: str, language: str, body: str) -> Sample:
    marked, rule, legend = body.rpartition("\n---\n")
    if not rule:
        raise ValueError("there is no line of --- before the legend")
    text, marks = _unmarked(marked)
    slots: dict[str, Slot] = {}
    columns = defaultdict(list)
    for number, line in enumerate(filter(str.strip, legend.splitlines())):
        key, slot = _entry(line)
        record, dot, _ = key.lstrip("-").partition(".")
        if key[0] in "-?":
            key = f"{key}{number}"
        else:
            places = marks.pop(key, [])
            slot = replace(slot, spans=[span for _, span in places])
            slot = replace(slot, rows=[row for row, _ in places]) if dot else slot
        if dot:
            columns[record].append(slot)
        elif slots.setdefault(key, slot) is not slot:
            raise ValueError(f'the legend has "{key}" twice')
    for record, own in columns.items():
        if record not in slots:
            raise ValueError(f'the columns of "{record}" have no line "{record}[]: ..."')
        slots[record] = replace(slots[record], columns=own)
    if marks:
        raise ValueError(f"the legend lacks the marked keys {sorted(marks)}")
    if unmarked := [key for key, slot in slots.items() if key[0] not in "-?" and not slot.present]:
        raise ValueError(f"the text has no mark for {unmarked}")
    if twice := [key for key, slot in slots.items() if len(slot.spans) > 1 and not slot.many]:
        raise ValueError(f"{twice} are marked more than once: mark one place, or add []")
    return Sample(text, list(slots.values()), kind, language)


def _unmarked(marked: str) -> tuple[str, dict[str, list[tuple[int, Span]]]]:
    """The plain text, and for each key its records' numbers and its spans."""
    text, done = "", 0
    marks = defaultdict(list)
    for mark in _MARK.finditer(marked):
        text += marked[done : mark.start()]
        for key in mark[1].split(","):
            cell = _CELL.fullmatch(key)
            place = int(cell[2]) if cell else 0, (len(text), len(text) + len(mark[2]))
            marks[f"{cell[1]}.{cell[3]}" if cell else key].append(place)
        text, done = text + mark[2], mark.end()
    text += marked[done:]
    if broken := re.search(r"\{\{.{0,30}", text):
        raise ValueError(f"a mark is nested or not closed: {broken[0]}")
    return text, marks


def _entry(line: str) -> tuple[str, Slot]:
    entry = _ENTRY.fullmatch(line.strip())
    if not entry:
        raise ValueError(f"cannot read the legend line: {line}")
    # "PO #" is a name; a description follows a # that has a space on both sides.
    names, _, description = entry["rest"].partition(" # ")
    slot = Slot(
        _split(names, ";"),
        description=description.strip() or None,
        many=bool(entry["before"] or entry["after"]),
        type=entry["type"] or "auto",
    )
    if entry["key"] != "?":
        return entry["key"], slot
    choice = _CHOICE.fullmatch(names) or _CHOICE.fullmatch(entry["rest"])
    if not choice:
        raise ValueError(f"a choice needs [a | b] => a: {line}")
    choices, chosen = _split(choice["choices"], "|"), _split(choice["chosen"], "|")
    chosen = () if chosen == ("none",) and "none" not in choices else chosen
    if not set(chosen) <= set(choices):
        raise ValueError(f"the answer is not one of the options: {line}")
    names, _, before = choice["names"].partition(" # ")
    return "?", Slot(
        _split(names, ";"),
        description=before or slot.description,
        many=slot.many or len(chosen) > 1,
        choices=choices,
        chosen=chosen,
    )


def _split(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(separator))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    samples, faults = [], 0
    for file in parser.parse_args().files:
        for number, part in enumerate(parts(file), 1):
            try:
                samples.append(parse(*part))
            except ValueError as error:
                faults += 1
                print(f"{file}, document {number} ({part[0]}): {error}")
    pages = sum(len(one.text) >= FULL_PAGE for one in samples)
    foreign = sum(one.language != "en" for one in samples)
    print(
        f"{len(samples)} documents: {pages} full pages, {foreign} not in English; {faults} faults"
    )
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
