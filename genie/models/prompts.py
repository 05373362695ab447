"""The words that tell a sequence-to-sequence model which field to write."""

from genie.schema import KINDS, FieldSpec, label

# Instruction-tuned T5 learnt to say this word for a question that the text cannot answer.
UNANSWERABLE = "unanswerable"
QUESTIONS = "| Questions:"
INSTRUCTION = (
    f'Read this and answer the question. If the question is unanswerable, say "{UNANSWERABLE}".'
)


def option_words(spec: FieldSpec) -> tuple[str, ...]:
    """How the model says each of a field's options."""
    return ("yes", "no") if spec.field.type == "boolean" else spec.options


def question(spec: FieldSpec) -> str:
    field = spec.field
    asked = label(field.name)
    if not asked.endswith("?"):
        if field.type == "boolean":
            asked = f"Is it true that: {asked}?"
        elif field.many:
            asked = f"What are all the {asked}{'' if asked.endswith('s') else 's'}?"
        else:
            asked = f"What is the {asked}?"
    if field.description:
        asked = f"{asked} ({field.description})"
    if spec.options:
        asked = f"{asked} Options: {', '.join(option_words(spec))}"
    if spec.columns:
        asked = f"{asked} With: {', '.join(sorted(map(_column, spec.columns)))}"
    return asked


def joint_question(spec: FieldSpec) -> str:
    """It also names a type that the label does not: "vat" may be a rate, a sum or an id."""
    kind = spec.field.type
    is_news = kind in KINDS and kind not in spec.field.name.lower()
    return f"{question(spec)} ({kind})" if is_news else question(spec)


def joint_prompt(spec: FieldSpec) -> str:
    """What a field's decoder row starts with."""
    field = spec.field
    words = ["choose"] * bool(spec.options) + ["all"] * field.many + [label(field.name)]
    words += [f"({field.description})"] * bool(field.description)
    return f"{' '.join(words)}:"


def column_label(spec: FieldSpec) -> str:
    """What the decoder writes before a cell. Its colon keeps it from being another's start."""
    return f"{label(spec.field.name).replace(':', '').strip('| ')}:"


def _column(spec: FieldSpec) -> str:
    notes = [spec.field.description, " or ".join(option_words(spec))]
    return " ".join([label(spec.field.name), *(f"({note})" for note in notes if note)])
