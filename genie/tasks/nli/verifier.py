"""The NLI model in use: whether a premise entails a hypothesis, contradicts it, or neither."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from genie.errors import DataError
from genie.models.loading import locate
from genie.nn.hardware import choose_device
from genie.tasks.nli.judgement import Judgement, checked_sentence
from genie.tasks.nli.model import NliModel, load_nli

SentencePair = Sequence[str] | Mapping[str, object]


class Verifier:
    """A loaded NLI model. It keeps no state between calls, so threads may share it."""

    def __init__(self, model: NliModel, name: str) -> None:
        self._model, self.name = model, name

    @classmethod
    def load(cls, model: str | os.PathLike[str], *, device: str | None = None) -> "Verifier":
        """Load a model folder or a Hub id."""
        name = Path(model) if isinstance(model, os.PathLike) else model
        chosen = choose_device(device)
        loaded = load_nli(locate(name))
        loaded.network.to(chosen)
        return cls(loaded, str(name))

    def verify(self, premise: str, hypothesis: str) -> Judgement:
        [judgement] = self.verify_many([(premise, hypothesis)])
        return judgement

    def verify_many(self, pairs: Iterable[SentencePair]) -> Iterator[Judgement]:
        """A judgement of each (premise, hypothesis), or row with those keys: lazy and in order."""
        return self._model.judge(map(_sentences, pairs))


def _sentences(pair: SentencePair) -> tuple[str, str]:
    match pair:
        case {"premise": premise, "hypothesis": hypothesis} | [premise, hypothesis]:
            return checked_sentence("premise", premise), checked_sentence("hypothesis", hypothesis)
    raise DataError(
        '`verify_many` takes a list of (premise, hypothesis), or of rows with "premise" and '
        '"hypothesis". For one pair, use `verify`.'
    )
