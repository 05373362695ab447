"""Evidence as it is stored. A file may have been edited, or written by another program."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, get_args

from genie.documents import Document
from genie.result import Box, Evidence, Method, Record, Status
from genie.rows import label_text

# What stands behind one value, or behind each cell of one record.
Entry = Evidence | dict[str, Evidence | None]
Item = str | Record | None


def as_list(value: Any) -> list[Any]:
    """A field's values or records, whether or not it is a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def each(entry: Any, change: Callable[[Any], Any]) -> Any:
    """`change` applied to a value or its evidence, or to each filled cell of a record."""
    if isinstance(entry, dict):
        return {name: None if cell is None else change(cell) for name, cell in entry.items()}
    return change(entry)


def value_of(entry: Entry) -> Item:
    return each(entry, lambda evidence: evidence.value)


def probability(written: object) -> float:
    """A stored confidence, or NaN. Another program's score that is not from 0 to 1 is none."""
    try:
        number = float(str(written).replace(",", "."))  # a spreadsheet may write 0,95
    except ValueError:
        return math.nan
    return number if 0 <= number <= 1 else math.nan


def rounded(confidence: float) -> float | None:
    return None if math.isnan(confidence) else round(float(confidence), 4)


def evidence_keys(evidence: Evidence) -> dict[str, Any]:
    keys = {key: getattr(evidence, key) for key in ("value", "text", "start", "end")}
    keys |= {"confidence": rounded(evidence.confidence), "method": evidence.method}
    optional = {
        "unit": evidence.unit,
        "readings": list(evidence.readings),
        "page": evidence.page,
        "status": evidence.status,
        "boxes": [{k: round(at, 4) for k, at in box._asdict().items()} for box in evidence.boxes],
    }
    return keys | {key: value for key, value in optional.items() if value}


def read_entries(written: object) -> list[Entry]:
    """A field's entries, less whatever is not one."""
    entries: list[Entry] = []
    for keys in written if isinstance(written, list) else ():
        if not isinstance(keys, Mapping):
            continue
        if all(isinstance(cell, Mapping | None) for cell in keys.values()) and any(keys.values()):
            entries.append({str(name): _evidence(cell) for name, cell in keys.items()})
        elif evidence := _evidence(keys):
            entries.append(evidence)
    return entries


def _evidence(keys: Any) -> Evidence | None:
    if not isinstance(keys, Mapping) or "value" not in keys:
        return None

    def typed(key: str, kind: type) -> Any:
        return keys.get(key) if isinstance(keys.get(key), kind) else None

    value, method, status = keys["value"], typed("method", str), typed("status", str)
    return Evidence(
        None if value is None else str(label_text(value)),
        typed("text", str),
        typed("start", int),
        typed("end", int),
        probability(keys.get("confidence")),
        method if method in get_args(Method) else "copied",
        typed("unit", str),
        tuple(map(str, typed("readings", list) or ())),
        page=typed("page", int),
        status=status if status in get_args(Status) else None,
        boxes=tuple(filter(None, map(_box, typed("boxes", list) or ()))),
    )


def _box(keys: Any) -> Box | None:
    page, *sides = (keys.get(key) if isinstance(keys, Mapping) else None for key in Box._fields)
    is_box = isinstance(page, int) and all(isinstance(at, int | float | Decimal) for at in sides)
    return Box(page, *map(float, sides)) if is_box else None  # type: ignore[arg-type]


def aligned(items: Sequence[Item], entries: Sequence[Entry]) -> list[Entry]:
    """An entry for each item. What someone typed in gets one with no quote and no confidence."""
    known = [_key(value_of(entry)) for entry in entries]
    # An ambiguous number has an entry, but no value to stand for it.
    if [key for key in known if key] == [key for key in map(_key, items) if key]:
        return list(entries) or list(map(_typed_in, items))
    waiting: dict[object, deque[int]] = defaultdict(deque)
    for place, key in enumerate(known):
        waiting[key].append(place)
    places = [own.popleft() if (own := waiting[_key(item)]) else None for item in items]
    taken, found = set(places), []
    for index, (item, match) in enumerate(zip(items, places, strict=True)):
        entry = _typed_in(item) if match is None else entries[match]
        # A record that was corrected where it stands keeps the evidence of its other cells.
        was = entries[index] if index < len(entries) and index not in taken else None
        if match is None and isinstance(item, dict) and isinstance(was, dict):
            kept = {n: cell for n, cell in was.items() if cell and cell.value == item.get(n, "")}
            entry = _typed_in(item) | kept
        found.append(entry)
    return found


def _key(item: Item) -> object:
    return frozenset(c for c in item.items() if c[1]) if isinstance(item, dict) else item


def _typed_in(item: Item) -> Any:
    method: Method = "ambiguous" if item is None else "copied"
    return each(item, lambda value: Evidence(value, None, None, None, math.nan, method))


def located(evidence: Evidence, document: Document) -> Evidence:
    """The evidence with a place that holds in the document, or with none if its words are gone.

    Another release may have read the same PDF in another order, so a quote is sought again.
    """
    text, start, end = document.text, evidence.start or 0, evidence.end or 0
    if not (0 <= start < end <= len(text) and evidence.text in (None, text[start:end])):
        if not (place := document.find(evidence.text or "", near=start, page=evidence.page)):
            return replace(evidence, start=None, end=None)
        start, end = place
    return replace(
        evidence,
        text=text[start:end],
        start=start,
        end=end,
        page=document.page_at(start) or evidence.page,
        boxes=document.boxes(start, end) or evidence.boxes,
    )
