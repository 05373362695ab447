"""What may be asked of a finished page, with the true answers."""

from collections.abc import Iterator

from training.samples import YES_NO, Slot
from training.synthetic.paper.kind import Field
from training.synthetic.paper.page import Page

# Makers whose values a reader would give for the same general name.
FAMILIES = {
    "birth": "date",
    "fortune": "money",
    "shop": "party",
    "company": "party",
    "person": "party",
    "days": "term",
    "land": "law",
}


def family(maker: str) -> str:
    return "code" if maker[0] == "#" else FAMILIES.get(maker, maker)


def slots_of(page: Page) -> list[Slot]:
    kind, rng = page.kind, page.rng
    present = [_slot(page, kind.fields[id_]) for id_ in page.spans]
    unclear = {id_ for ids in kind.alike if ids & page.spans.keys() for id_ in ids}
    seen = {family(kind.fields[id_].maker) for id_ in page.spans}
    missing = [f for f in kind.fields.values() if f.id not in page.spans and f.id not in unclear]
    # Absent fields of a type that the text does hold are the hard ones, so they come first.
    missing.sort(key=lambda f: rng.random() - 0.4 * (family(f.maker) in seen))
    absent = [_slot(page, field) for field in missing[: max(4, len(present)) if present else 7]]
    return [*present, *absent, *_groups(page, unclear), *_choices(page, unclear)]


def _slot(page: Page, field: Field) -> Slot:
    others = {family(page.kind.fields[id_].maker) for id_ in page.spans if id_ != field.id}
    alone = family(field.maker) not in others | {family(maker) for maker in page.strays}
    names = [name.lstrip("~") for name in field.names if alone or name[0] != "~"]
    asking = (
        "What are" if field.many else "Who is" if field.maker in ("person", "party") else "What is"
    )
    subject = page.rng.choice([field.description, f"the {names[0]}"])
    return Slot(
        names=tuple(names[:4]),
        spans=tuple(page.spans.get(field.id, ())),
        description=field.description,
        question=field.question or f"{asking} {subject}?",
        many=field.many,
    )


def _groups(page: Page, unclear: set[str]) -> Iterator[Slot]:
    for group in page.kind.groups:
        spans = sorted(span for id_ in group.members for span in page.spans.get(id_, ()))
        if not spans and unclear.intersection(group.members):
            continue
        question = f"What are {group.description}?"
        yield Slot(tuple(group.names), tuple(spans), group.description, question, many=True)


def _choices(page: Page, unclear: set[str]) -> Iterator[Slot]:
    rng = page.rng
    for index, choice in enumerate(page.kind.choices):
        chosen = [page.chosen[index]] if index in page.chosen else []
        options = list(choice.options)
        yes_no = tuple(options) == YES_NO
        clear = choice.may_be_absent and choice.names[0].replace(" ", "_") not in unclear
        if not chosen and (not clear or rng.random() < (0.85 if yes_no else 0.6)):
            continue
        if not yes_no:
            if chosen and clear and len(options) > 3 and rng.random() < 0.12:
                options.remove(chosen.pop())
            rng.shuffle(options)
        asked = choice.description.endswith("?")
        yield Slot(
            names=tuple(choice.names),
            description=None if asked else choice.description,
            question=choice.description if asked else f"What is the {choice.names[0]}?",
            choices=tuple(options),
            chosen=tuple(chosen),
        )
