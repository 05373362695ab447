"""The two ways of telling a sequence-to-sequence model which field to write."""

from genie.architectures import Layout
from genie.errors import SchemaError
from genie.schema import FieldSpec, label
from genie.text.vocabulary import Ids, Vocabulary

MAX_QUESTION_TOKENS = 1024
# Instruction-tuned T5 learnt to say this word for a question that the text cannot answer.
UNANSWERABLE = "unanswerable"
_INSTRUCTION = (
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
    return asked


def frame(
    vocabulary: Vocabulary, layout: Layout, spec: FieldSpec, tuned: bool
) -> tuple[Ids, Ids, Ids]:
    """The tokens that go before the passage, after it, and at the start of the decoder."""
    if layout == "read-once":
        return (), (), vocabulary.encode(f"{label(spec.field.name)}:")
    before = () if tuned else vocabulary.encode(_INSTRUCTION)
    after = vocabulary.encode(f"Question: {question(spec)}")
    if len(after) > MAX_QUESTION_TOKENS:
        raise SchemaError(
            f'field "{spec.field.name[:60]}": its name, description and choices take {len(after)} '
            f"tokens, past the limit of {MAX_QUESTION_TOKENS}. Shorten them."
        )
    return before, after, ()
