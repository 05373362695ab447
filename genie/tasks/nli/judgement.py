"""What natural language inference returns. No torch."""

from dataclasses import dataclass
from typing import Literal, get_args

from genie.errors import DataError

# In the order in which the Hub's SNLI and MultiNLI number them.
Relation = Literal["entailment", "neutral", "contradiction"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)
# A sentence is read whole, in time and memory that grow with its length.
MAX_SENTENCE_CHARACTERS = 200_000


@dataclass(frozen=True)
class Judgement:
    """What a premise says of a hypothesis. probabilities: of each of the three labels."""

    label: Relation
    probabilities: dict[Relation, float]

    @property
    def confidence(self) -> float:
        return self.probabilities[self.label]


def checked_sentence(role: str, sentence: object) -> str:
    """role: "premise" or "hypothesis"."""
    if not isinstance(sentence, str):
        got = "null" if sentence is None else f"of type {type(sentence).__name__}"
        raise DataError(f"the {role} is {got}. Give it as a string.")
    if not sentence.strip():
        raise DataError(f"the {role} is empty. Add it, or leave the pair out.")
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        raise DataError(
            f"the {role} is past the limit of {MAX_SENTENCE_CHARACTERS:,} characters. Split it."
        )
    return str(sentence)
