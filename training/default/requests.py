"""Ask for a sample's slots as a user might, and say what the model should answer."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from genie.models.prompts import label
from genie.models.protocol import Target
from genie.schema import Field, FieldSpec
from genie.text.passages import Passage
from genie.text.words import Span, glue
from training.samples import YES_NO, Sample, Slot

MOST_FIELDS = 18
# How often only a field or three are asked, and how often a table is, which takes many tokens.
FEW_SHARE, RECORD_SHARE = 0.12, 0.5


def request(
    sample: Sample, passage: Passage, chance: random.Random
) -> dict[FieldSpec, list[Target]]:
    count = chance.randint(1, 3) if chance.random() < FEW_SHARE else MOST_FIELDS
    slots = [one for slot in sample.slots if (one := _asked(slot, chance))]
    targets: dict[str, tuple[FieldSpec, list[Target]]] = {}
    for slot in chance.sample(slots, min(count, len(slots))):
        field = field_for(slot, chance)
        own = _records(slot, field, passage) if slot.columns else _values(slot, passage)
        if own is not None:
            targets.setdefault(label(field.name).lower(), (FieldSpec(field), own))
    return dict(targets.values())


def field_for(slot: Slot, chance: random.Random) -> Field:
    name = chance.choice([slot.names[0], *slot.names])
    description = slot.description if chance.random() < 0.5 else None
    others = [other for other in slot.names if other != name and not other.endswith("?")]
    if not description and others and chance.random() < 0.05:
        description = f"the {label(chance.choice(others))}"
    if description and chance.random() < 0.06:
        # The description alone must do.
        name = f"field {chance.randrange(1, 20)}"
    elif not name.endswith("?"):
        [name] = chance.choices(
            [name, name.title(), name.capitalize(), name.upper()], [40, 4, 3, 1]
        )
    if sorted(slot.choices) == sorted(YES_NO):
        return Field(name, "boolean", description=description)
    columns = {(one := field_for(column, chance)).name.lower(): one for column in slot.columns}
    return Field(
        name,
        slot.type if chance.random() < 0.6 else "auto",
        many=slot.many,
        choices=chance.sample(slot.choices, len(slot.choices)) or None,
        description=description,
        fields=list(columns.values()) or None,
    )


def _asked(slot: Slot, chance: random.Random) -> Slot | None:
    """Some of a table's columns, or one of them as a plain list; now and then a value as a list."""
    if not slot.columns:
        is_plain = not slot.choices and not slot.names[-1].endswith("?")
        return replace(slot, many=True) if is_plain and chance.random() < 0.04 else slot
    draw = chance.random()
    if draw < RECORD_SHARE or not slot.many:
        columns = [column for column in slot.columns if chance.random() < 0.85]
        return replace(slot, columns=columns if len(columns) > 1 else slot.columns)
    if draw < RECORD_SHARE + 0.12:
        column = chance.choice(slot.columns)
        whose = slot.names[0].split()[-1].removesuffix("s")
        names = [n if whose in n or "line" in n else f"{whose} {n}" for n in column.names]
        return replace(column, names=names, many=True, rows=())
    return None


def _values(slot: Slot, passage: Passage) -> list[Target] | None:
    """None where a value cannot be quoted."""
    if slot.choices:
        return [Target((), option) for option in slot.chosen]
    targets = [_quote(span, passage, slot.spans) for span in sorted(slot.spans)]
    return [target for target in targets if target] if all(targets) else None


def _records(slot: Slot, field: Field, passage: Passage) -> list[Target] | None:
    if len(field.fields or ()) < len(slot.columns):
        return None
    rows: dict[int, dict[str, Target]] = defaultdict(dict)
    for column, asked in zip(slot.columns, field.fields or (), strict=True):
        for row, span in zip(column.rows, column.spans, strict=True):
            if not (target := _quote(span, passage)) or asked.name in rows[row]:
                return None
            rows[row][asked.name] = target
    places = sorted(cell.places[0] for cells in rows.values() for cell in cells.values())
    if any(one[1] > other[0] for one, other in pairwise(places)):
        return None
    in_order = sorted(rows.values(), key=lambda cells: min(c.places[0] for c in cells.values()))
    return [Target((), cells=cells) for cells in in_order]


def _quote(span: Span, passage: Passage, fellows: Sequence[Span] = ()) -> Target | None:
    place = passage.locate(span)
    if not (place := place and passage.trim(*place)):
        return None
    text = passage.text
    again = (found.span() for found in re.finditer(re.escape(text[slice(*span)]), text))
    others = [one for one in again if one != span and one not in fellows and not glue(text, *one)]
    return Target([place], rivals=[rival for one in others if (rival := passage.locate(one))])
