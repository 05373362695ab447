"""The tokens around a passage and at the start of the decoder, for each layout."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from genie.architectures import Layout
from genie.decoding.grammar import Markers, Rules
from genie.decoding.records import Column
from genie.errors import ModelError, SchemaError
from genie.models import prompts
from genie.schema import FieldSpec, label
from genie.text import spelling
from genie.text.passages import Passage
from genie.text.vocabulary import END, LINE_BREAK, NEXT, RESPELL, REWRITE, START, Ids, Vocabulary

MAX_QUESTION_TOKENS = 1024
# In the joint layout, the most that one encoding is asked: as much as training does.
GROUP_FIELDS, GROUP_TOKENS = 18, 400


class Frame(NamedTuple):
    """All that is fixed for one field. columns, specs: a record's, in the order of their labels."""

    before: Ids
    after: Ids
    prompt: Ids
    rules: Rules
    columns: Sequence[Column] = ()
    specs: Sequence[FieldSpec] = ()


class Frames:
    def __init__(
        self, vocabulary: Vocabulary, layout: Layout, tuned: bool, null_bias: float
    ) -> None:
        self.vocabulary, self.layout = vocabulary, layout
        self.tuned, self.null_bias = tuned, null_bias
        self._start = self.id(START)
        self.markers = Markers(
            end=self.id(END),
            next=self.id(NEXT if tuned else ","),
            rewrite=self.id(REWRITE),
            respell=self.id(RESPELL),
            row=vocabulary.pieces(LINE_BREAK, spaced=True)[-1],
            absent=() if tuned else vocabulary.encode(prompts.UNANSWERABLE),
        )
        self.of = lru_cache(maxsize=4096)(self._frame)

    def sources(self, passage: Passage, specs: Sequence[FieldSpec]) -> dict[FieldSpec, Ids]:
        """What the encoder reads for each field."""
        end = self.markers.end
        if self.layout != "joint":
            frames = {spec: self.of(spec) for spec in specs}
            return {spec: (*f.before, *passage.ids, *f.after, end) for spec, f in frames.items()}
        sources: dict[FieldSpec, Ids] = {}
        for group in self._groups(specs):
            questions = chain.from_iterable(self.of(spec).after for spec in group)
            source = (*passage.ids, *self.vocabulary.encode(prompts.QUESTIONS), *questions, end)
            sources |= dict.fromkeys(group, source)
        return sources

    def id(self, piece: str) -> int:
        token = self.vocabulary.id(piece)
        if token is None:
            raise ModelError(f'the vocabulary has no token "{piece}". Use a T5 or mT5 checkpoint.')
        return token

    def _groups(self, specs: Sequence[FieldSpec]) -> list[list[FieldSpec]]:
        """Sorted, so that the order of asking does not matter, and of about one size."""
        ordered = sorted(specs, key=lambda spec: (self.of(spec).after, spec.field.name))
        tokens = sum(len(self.of(spec).after) for spec in specs)
        count = math.ceil(max(len(specs) / GROUP_FIELDS, min(tokens / GROUP_TOKENS, len(specs))))
        return [ordered[first::count] for first in range(count)]

    def _frame(self, spec: FieldSpec) -> Frame:
        encode = self.vocabulary.encode
        before, after, prompt = "", "", f"{label(spec.field.name)}:"
        if self.layout == "joint":
            after, prompt = prompts.joint_question(spec), prompts.joint_prompt(spec)
        elif self.layout == "per-field":
            before = "" if self.tuned else prompts.INSTRUCTION
            after, prompt = f"Question: {prompts.question(spec)}", ""
        if (length := len(encode(after))) > MAX_QUESTION_TOKENS:
            raise SchemaError(
                f'field "{spec.field.name[:60]}": its name, description and choices take {length} '
                f"tokens, past the limit of {MAX_QUESTION_TOKENS}. Shorten them."
            )
        cells = sorted(spec.columns, key=prompts.column_label)
        columns = [Column(encode(prompts.column_label(one)), self._rules(one)) for one in cells]
        self._check_columns(spec, columns)
        start = (self._start, *encode(prompt))
        return Frame(encode(before), encode(after), start, self._rules(spec), columns, cells)

    def _check_columns(self, spec: FieldSpec, columns: Sequence[Column]) -> None:
        if columns and not self.tuned:
            raise SchemaError(
                f'field "{spec.field.name}": a plain checkpoint cannot write records. Use the '
                "default model, or train one."
            )
        labels = [column.label for column in columns]
        if any(sum(other[: len(one)] == one for other in labels) > 1 for one in labels):
            raise SchemaError(
                f'field "{spec.field.name}": two of its fields look the same to the model. Give '
                "them names that differ in their letters."
            )

    def _rules(self, spec: FieldSpec) -> Rules:
        words = prompts.option_words(spec)
        # An option such as "USD" is copied from its question, where it keeps its capitals.
        options = [self.vocabulary.encode(word, self.layout == "joint") for word in words]
        if len(set(options)) < len(options) or not all(options):
            # The view can make two choices look the same; their exact spellings cannot be.
            spelt = (spelling.spell(self.vocabulary, word, ())[1] for word in words)
            options = [self.vocabulary.encode_exactly(word) for word in spelt]
        generates, field = spec.generates and not options, spec.field
        return Rules(field.many, options, spec.rewrites, generates, self.null_bias, field.required)
