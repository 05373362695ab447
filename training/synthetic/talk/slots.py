"""Turn what a draft said, and left unsaid, into slots."""

from collections.abc import Mapping, Sequence
from random import Random

from training.samples import YES_NO, Slot, Span
from training.synthetic.talk.catalogue import Choice, Domain, Field
from training.synthetic.talk.sentences import Draft, bare


def label(
    domain: Domain, draft: Draft, spans: Mapping[Field, Sequence[Span]], random: Random
) -> tuple[Slot, ...]:
    slots = []
    for field in domain.fields:
        if field not in spans and not field.may_be_absent:
            continue
        as_choice = random.random() < (0.3 if field in draft.rejected else 0.06)
        if as_choice and _is_closed(field):
            slots.append(_among_values(field, draft, random))
        else:
            found = tuple(spans.get(field, ()))
            slots.append(Slot(field.names, found, field.description, many=field.many))
    slots += [_implied(choice, draft) for choice in domain.choices]
    return tuple(slots)


def _is_closed(field: Field) -> bool:
    return len(field.values) >= 5 and not any(
        "#" in value or "@" in value or bare(value) != value for value in field.values
    )


def _among_values(field: Field, draft: Draft, random: Random) -> Slot:
    """The field as a choice among its own values, the rejected one included."""
    chosen = tuple(draft.values.get(field, ()))
    options = [*chosen, *([draft.rejected[field]] if field in draft.rejected else [])]
    others = [value for value in field.values if value not in options]
    random.shuffle(others)
    # Only proper names are sure not to paraphrase the value that is taken away.
    if len(others) >= 3 and all(value[0].isupper() for value in others) and random.random() < 0.2:
        options, chosen = options[len(chosen) :], ()
    options += others[: max(random.randint(3, 5) - len(options), 0)]
    random.shuffle(options)
    return Slot(
        field.names,
        description=field.description,
        many=field.many,
        choices=tuple(options),
        chosen=chosen,
    )


def _implied(choice: Choice, draft: Draft) -> Slot:
    options = YES_NO if set(choice.phrases) == set(YES_NO) else tuple(choice.phrases)
    chosen = (draft.chosen[choice],) if choice in draft.chosen else ()
    return Slot(choice.names, choices=options, chosen=chosen)
