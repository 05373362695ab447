"""What an evaluation returns. Every score runs from 0 to 100."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import Any, Generic, TypeVar

from genie.errors import OptionError
from genie.metrics.matching import RULES, Match
from genie.metrics.reliability import Reliability

ROUGE_RULE = "ROUGE F1, with stemming; ROUGE-L is summary-level"


@dataclass(frozen=True)
class Score:
    """Micro precision, recall and F1, and the counts of values behind them."""

    f1: float
    precision: float
    recall: float
    correct: int
    gold: int
    predicted: int


@dataclass(frozen=True)
class FieldScore(Score):
    """exact_match: the share of labelled fields whose whole answer is right.

    absent_accuracy: the same among those labelled absent; None where there are none.
    errors: how many errors there are of each kind.
    """

    exact_match: float
    absent_accuracy: float | None
    errors: dict[str, int]


@dataclass(frozen=True)
class Difference:
    """A model's F1 less the first model's, with a paired 95% interval and a two-sided test."""

    baseline: str
    f1: float
    interval: tuple[float, float]
    p_value: float


@dataclass(frozen=True)
class ModelScore(Reliability, FieldScore):
    """One model's scores over all the fields, or those of one set of predictions.

    f1_interval: a 95% bootstrap interval.
    document_match: the share of documents with every labelled field right.
    in_text, rewritten: for gold values that stand in the text, and for those that do not.
    unanswered_rows: rows with a failed prediction or none.
    trained_on_rows, documents_per_second: None for predictions.
    signatures: sacreBLEU's record of the settings behind `chrf` and `bleu`.
    """

    name: str
    f1_interval: tuple[float, float]
    f1_strict: float
    f1_loose: float
    f1_upper: float
    document_match: float
    chrf: float | None
    bleu: float | None
    fields: dict[str, FieldScore]
    in_text: Score
    rewritten: Score
    unanswered_rows: int
    trained_on_rows: int | None
    documents_per_second: float | None
    signatures: dict[str, str]
    difference: Difference | None = None


@dataclass(frozen=True)
class RougeScore:
    """The mean ROUGE F1 of one summariser, or of one set of predictions.

    intervals: a 95% bootstrap interval for each measure.
    differences: each measure against the first system's.
    """

    name: str
    rouge1: float
    rouge2: float
    rougeL: float
    intervals: dict[str, tuple[float, float]]
    unanswered_rows: int
    documents_per_second: float | None
    differences: dict[str, Difference] | None = None


@dataclass(frozen=True)
class NliScore(Reliability):
    """The accuracy of one NLI model, or of one set of predictions.

    confusion: the count of pairs, by gold label and then by predicted label.
    difference: against the first system; its `f1` is the gap in accuracy.
    """

    name: str
    accuracy: float
    accuracy_interval: tuple[float, float]
    confusion: dict[str, dict[str, int]]
    unanswered_rows: int
    pairs_per_second: float | None
    difference: Difference | None


_Scores = TypeVar("_Scores", ModelScore, RougeScore, NliScore)


class _Comparison(ABC, Generic[_Scores]):
    """What the evaluations of fields, of summaries and of sentence pairs share."""

    models: tuple[_Scores, ...]
    notes: tuple[str, ...]

    @abstractmethod
    def _settings(self) -> dict[str, Any]: ...

    @property
    def model(self) -> _Scores:
        """The scores of the only model."""
        if len(self.models) > 1:
            raise OptionError(f"{len(self.models)} models were scored. Pick one: .models[0]")
        return self.models[0]

    def to_dict(self) -> dict[str, Any]:
        """What `genie eval --json` prints. Several models' scores are listed under "models"."""
        models = [_with_lists(asdict(model)) for model in self.models]
        scores = models[0] if len(models) == 1 else {"models": models}
        return {**self._settings(), **scores, "notes": list(self.notes)}

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def __contains__(self, key: str) -> bool:
        return key in self.to_dict()


@dataclass(frozen=True)
class Evaluation(_Comparison[ModelScore]):
    """The scores of one model or of several, in the order given.

    notes: what a reader should know before trusting the scores.
    """

    match: Match
    rows: int
    models: tuple[ModelScore, ...]
    notes: tuple[str, ...] = ()

    @property
    def f1(self) -> float:
        return self.model.f1

    @property
    def precision(self) -> float:
        return self.model.precision

    @property
    def recall(self) -> float:
        return self.model.recall

    @property
    def fields(self) -> dict[str, FieldScore]:
        return self.model.fields

    def _settings(self) -> dict[str, Any]:
        return {"match": self.match, "match_rule": RULES[self.match], "rows": self.rows}

    def __repr__(self) -> str:
        scores = ", ".join(f"{model.name}: F1 {model.f1:.1f}" for model in self.models)
        return f"<Evaluation of {self.rows:,} rows, {self.match} match. {scores}>"


@dataclass(frozen=True)
class RougeEvaluation(_Comparison[RougeScore]):
    """The scores of one summariser or of several, in the order given."""

    rows: int
    models: tuple[RougeScore, ...]
    notes: tuple[str, ...] = ()

    @property
    def rouge1(self) -> float:
        return self.model.rouge1

    @property
    def rouge2(self) -> float:
        return self.model.rouge2

    @property
    def rougeL(self) -> float:
        return self.model.rougeL

    def _settings(self) -> dict[str, Any]:
        return {"metric": ROUGE_RULE, "rows": self.rows}

    def __repr__(self) -> str:
        scores = ", ".join(f"{model.name}: ROUGE-1 {model.rouge1:.1f}" for model in self.models)
        return f"<Evaluation of {self.rows:,} summaries. {scores}>"


@dataclass(frozen=True)
class NliEvaluation(_Comparison[NliScore]):
    """The scores of one NLI model or of several, in the order given. rows: the labelled ones."""

    rows: int
    models: tuple[NliScore, ...]
    notes: tuple[str, ...] = ()

    @property
    def accuracy(self) -> float:
        return self.model.accuracy

    def _settings(self) -> dict[str, Any]:
        return {"metric": "accuracy", "rows": self.rows}

    def __repr__(self) -> str:
        scores = ", ".join(f"{model.name}: accuracy {model.accuracy:.1f}" for model in self.models)
        return f"<Evaluation of {self.rows:,} pairs. {scores}>"


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(item) for key, item in value.items()}
    return list(value) if isinstance(value, tuple) else value
