"""What every evaluation is: several systems' scores, as JSON and as tables for people."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from genie.errors import OptionError
from genie.metrics.intervals import Difference
from genie.metrics.reliability import PRECISIONS, Reliability

_Scores = TypeVar("_Scores")
NONE = "–"


class Table(NamedTuple):
    """The first column holds titles, and the others figures."""

    header: list[str]
    rows: list[list[str]]


class Measure(NamedTuple):
    """A row of a table. cell: gives a system's figure, or anything false if it has none.

    meaning: a line for the report.
    """

    title: str
    cell: Callable[[Any], object]
    meaning: str = ""

    def cells(self, systems: Sequence[object]) -> list[str]:
        """None at all where no system has a figure."""
        cells = [str(self.cell(system) or NONE) for system in systems]
        return [] if set(cells) == {NONE} else cells


SPEED = Measure(
    "Documents a second",
    lambda m: (s := m.documents_per_second) and f"{s:,.2f}",
    "One pass over the rows, without loading the model.",
)


@dataclass(frozen=True)
class Comparison(ABC, Generic[_Scores]):
    """The scores of one system or of several, in the order given, on so many labelled rows.

    notes: what a reader should know before trusting the scores.
    """

    rows: int
    models: tuple[_Scores, ...]
    notes: tuple[str, ...]

    @property
    @abstractmethod
    def heading(self) -> str:
        """How much was scored, and by which rule."""

    @abstractmethod
    def measures(self) -> list[Measure]:
        """The main score first."""

    @abstractmethod
    def _settings(self) -> dict[str, Any]: ...

    @property
    def model(self) -> _Scores:
        """The scores of the only model."""
        if len(self.models) > 1:
            raise OptionError(f"{len(self.models)} models were scored. Pick one: .models[0]")
        return self.models[0]

    def tables(self) -> list[Table]:
        """What `genie eval` prints."""
        rows = [[one.title, *own] for one in self.measures() if (own := one.cells(self.models))]
        return [Table(["", *map(attrgetter("name"), self.models)], rows)]

    def to_dict(self) -> dict[str, Any]:
        """What `genie eval --json` prints. Several models' scores are listed under "models"."""
        models = _with_lists(asdict(self)["models"])
        scores = models[0] if len(models) == 1 else {"models": models}
        return {**self._settings(), "rows": self.rows, **scores, "notes": list(self.notes)}

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def __contains__(self, key: str) -> bool:
        return key in self.to_dict()

    def __repr__(self) -> str:
        title, cell, *_ = self.measures()[0]
        scores = "; ".join(f"{attrgetter('name')(m)}: {title} {cell(m)}" for m in self.models)
        return f"<Evaluation of {self.heading} {scores}>"


def figure(score: float | None) -> str:
    return NONE if score is None else f"{score:.1f}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def span(interval: tuple[float, float], sign: str = "") -> str:
    return f"{interval[0]:{sign}.1f} to {interval[1]:{sign}.1f}"


def main_score(
    title: str,
    score: Callable[[Any], float],
    interval: Callable[[Any], tuple[float, float]],
    gap: Callable[[Any], Difference | None] = attrgetter("difference"),
    meaning: str = "",
) -> list[Measure]:
    """A score, its interval, and how it compares with the first system's."""

    name = title.partition(",")[0]

    def p_value(system: object) -> str | None:
        own = gap(system)
        return None if not own else "< 0.001" if own.p_value < 0.001 else f"{own.p_value:.3f}"

    return [
        Measure(title, lambda m: figure(score(m)), meaning),
        Measure(
            "95% interval",
            lambda m: span(interval(m)),
            "How far the score could move on other documents like these.",
        ),
        Measure(
            f"{name} against the first",
            lambda m: (own := gap(m)) and f"{own.f1:+.1f}",
            "The gap to the first model.",
        ),
        Measure(
            "95% interval, paired",
            lambda m: (own := gap(m)) and span(own.interval, "+"),
            "How far that gap could move.",
        ),
        Measure("p, paired test", p_value, "How often chance alone would give so wide a gap."),
    ]


def reliability_measures() -> list[Measure]:
    def coverage(precision: int, system: Reliability) -> str:
        return figure(system.coverage[str(precision)] if system.coverage else None)

    return [
        Measure(
            "Calibration error",
            lambda m: figure(m.ece),
            "The mean gap between confidence and the share right. 0 is best.",
        ),
        *(
            Measure(
                f"Coverage at {p}% precision",
                partial(coverage, p),
                f"The most answers that a threshold accepts with {p}% of them right.",
            )
            for p in PRECISIONS
        ),
    ]


def _with_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_lists(item) for key, item in value.items()}
    return list(map(_with_lists, value)) if isinstance(value, tuple) else value
