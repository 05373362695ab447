"""What a caller can choose about training. All of it has a default."""

import datetime
import math
from dataclasses import dataclass

from genie.errors import OptionError
from genie.text.forms import Conventions

ARCHITECTURES = ("t5", "lstm", "tagger")
LAYOUTS = ("read-once", "per-field")
ATTENTIONS = ("dot", "additive", "none")
# The `base` of a tagger that starts from no pretrained encoder.
SCRATCH = "bilstm"


@dataclass(frozen=True)
class TrainOptions:
    """docs/training.md describes each option."""

    arch: str = "t5"
    base: str | None = None
    lora: bool = False
    minutes: float = 30
    epochs: float | None = None
    learning_rate: float | None = None
    layout: str = "read-once"
    attention: str | None = None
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
        for name, known in (("arch", ARCHITECTURES), ("layout", LAYOUTS)):
            if getattr(self, name) not in known:
                raise OptionError(
                    f'{name} is one of {", ".join(known)}; got "{getattr(self, name)}".'
                )
        if self.attention not in (None, *ATTENTIONS):
            raise OptionError(
                f'attention is one of {", ".join(ATTENTIONS)}; got "{self.attention}".'
            )
        for name in ("minutes", "epochs", "learning_rate"):
            value = getattr(self, name)
            if value is None and name != "minutes":
                continue
            if not isinstance(value, int | float) or not 0 < value < math.inf:
                raise OptionError(f"{name} must be a number above 0; got {value!r}.")
        for name, given, applies in (
            ("lora", self.lora, self.arch == "t5"),
            ("base", self.base, self.arch != "lstm"),
            ("attention", self.attention, self.arch == "lstm"),
            ("layout", self.layout != "read-once", self.arch != "tagger"),
        ):
            if given and not applies:
                raise OptionError(f"{name} does not apply to the {self.arch} model. Leave it out.")
        _ = self.conventions

    @property
    def can_write(self) -> bool:
        """Whether the model can choose, rewrite and generate. A tagger can only point."""
        return self.arch != "tagger"

    @property
    def conventions(self) -> Conventions:
        return Conventions(self.locale, self.reference_date)
