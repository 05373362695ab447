"""What a caller can choose about training. All of it has a default."""

import datetime
import math
from dataclasses import dataclass, replace
from typing import Literal, get_args

from genie.architectures import (
    SUMMARISERS,
    Architecture,
    AttentionKind,
    Layout,
    Pooling,
    RankerKind,
)
from genie.errors import OptionError
from genie.normalize import Conventions

SelectorOption = Literal["auto", "none", RankerKind]
_NAMES = {
    "arch": get_args(Architecture),
    "layout": get_args(Layout),
    "attention": get_args(AttentionKind),
    "selector": get_args(SelectorOption),
    "pooling": get_args(Pooling),
}
# The `base` of a tagger that starts from no pretrained encoder.
SCRATCH = "bilstm"
MINUTES = 30


@dataclass(frozen=True)
class TrainOptions:
    """docs/training.md describes each option."""

    arch: Architecture = "t5"
    base: str | None = None
    lora: bool = False
    minutes: float | None = None
    epochs: float | None = None
    learning_rate: float | None = None
    layout: Layout | None = None
    attention: AttentionKind | None = None
    selector: SelectorOption = "auto"
    segments: bool = False
    sentence_layers: int = 0
    pooling: Pooling | None = None
    remove_shared: bool = False
    partly_labelled: bool = False
    group_by: str | None = None
    text_column: str | None = None
    locale: str | None = None
    reference_date: datetime.date | str | None = None
    device: str | None = None
    seed: int = 0
    quiet: bool = False

    def __post_init__(self) -> None:
        if self.base is not None:
            object.__setattr__(self, "base", str(self.base))
        for name, known in _NAMES.items():
            value = getattr(self, name)
            if value not in known and not (
                value is None and name in ("attention", "pooling", "layout")
            ):
                raise OptionError(f'{name} is one of {", ".join(known)}; got "{value}".')
        if not isinstance(self.sentence_layers, int) or not 0 <= self.sentence_layers <= 12:
            raise OptionError(f"sentence_layers is from 0 to 12; got {self.sentence_layers!r}.")
        for name in ("minutes", "epochs", "learning_rate"):
            value = getattr(self, name)
            if value is None:
                continue
            if not isinstance(value, int | float) or not 0 < value < math.inf:
                raise OptionError(f"{name} must be a number above 0; got {value!r}.")
        extracts = not self.summarises and self.arch != "nli"
        for name, given, applies in (
            ("lora", self.lora, self.arch == "t5"),
            ("base", self.base, self.arch not in ("lstm", "summarunner")),
            ("attention", self.attention, self.arch == "lstm"),
            ("layout", self.layout not in (None, "read-once"), self.arch in ("t5", "lstm")),
            ("selector", self.selector != "auto", extracts),
            ("partly_labelled", self.partly_labelled, extracts),
            ("group_by", self.group_by, extracts),
            ("pooling", self.pooling, self.arch == "nli"),
            ("remove_shared", self.remove_shared, self.arch == "nli"),
            ("text_column", self.text_column, self.arch != "nli"),
            ("segments", self.segments, "bertsumext" in (self.arch, self.selector)),
            ("sentence_layers", self.sentence_layers, "bertsumext" in (self.arch, self.selector)),
        ):
            if given and not applies:
                raise OptionError(f"{name} does not apply to the {self.arch} model. Leave it out.")
        if self.layout == "per-field" and self.selector not in ("auto", "none"):
            raise OptionError(
                "a selector needs the read-once or the joint layout. Leave out one of the two."
            )
        _ = self.conventions

    def for_selector(self) -> "TrainOptions":
        """The base and the rate are those of the main model, not of its selector."""
        return replace(self, base=None, learning_rate=None)

    @property
    def seconds(self) -> float:
        return 60 * (self.minutes or MINUTES)

    @property
    def summarises(self) -> bool:
        return self.arch in SUMMARISERS

    @property
    def can_write(self) -> bool:
        """Whether the model can choose, rewrite and generate. A tagger can only point."""
        return self.arch != "tagger"

    @property
    def conventions(self) -> Conventions:
        return Conventions(self.locale, self.reference_date)
