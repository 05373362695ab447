"""After training: calibrate a model on its held-out rows, with a verifier if that helps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from genie.documents import Document
from genie.models.folder import Trained
from genie.normalize import Conventions
from genie.pipeline.calibrate import verify
from genie.pipeline.predictions import Predictions
from genie.pipeline.request import Request, Task
from genie.pipeline.run import predict
from genie.rows import Row
from genie.trainer.alignment import PlacedRow
from genie.trainer.calibrator import Case, cases_of, fit_calibration
from genie.trainer.checking import fit_verifier
from genie.trainer.context import TrainingContext
from genie.trainer.loop import in_time

FEWEST_ANSWERS = 50
# With fewer held-out mistakes than this, no verifier could show that it helps.
FEWEST_MISTAKES = 8
# The share of the held-out log loss that a verifier must save.
LEAST_GAIN = 0.02
# Shares of the job's time: to read held-out rows, to find mistakes, and to train the verifier.
HELD_OUT_SHARE, MISTAKES_SHARE, VERIFIER_SHARE = 0.03, 0.01, 0.02
CALIBRATING_SHARE = HELD_OUT_SHARE + MISTAKES_SHARE + VERIFIER_SHARE


@dataclass(frozen=True)
class Calibrating:
    """Answers count as right as `genie eval` counts them by default: when they are identical."""

    trained: Trained
    rows: Sequence[PlacedRow]
    development: Sequence[Row]
    conventions: Conventions
    site: TrainingContext

    def run(self) -> Trained:
        say = self.site.display.say
        found = self.read(self.development, HELD_OUT_SHARE)
        cases = self.cases(found)
        if len(cases) < FEWEST_ANSWERS:
            say(_too_few(len(found), len(self.development), len(cases)))
            return self.trained
        plain, loss = fit_calibration(cases)
        wrong = sum(not case.right and not case.features.absent for case in cases)
        done = f"Confidence is calibrated on {len(cases)} held-out answers"
        if wrong < FEWEST_MISTAKES or not any(
            label.spans for row in self.rows for labels in row.fields.values() for label in labels
        ):
            say(f"{done}.")
            return replace(self.trained, calibration=plain)
        verified, verified_loss = self.with_verifier(found)
        helps = verified_loss < (1 - LEAST_GAIN) * loss
        say(
            f"{done}. A verifier takes their log loss from {loss:.3f} to {verified_loss:.3f}, so "
            f"it is {'kept' if helps else 'left out'}."
        )
        return verified if helps else replace(self.trained, calibration=plain)

    def with_verifier(self, found: Sequence[Predictions]) -> tuple[Trained, float]:
        """The model with a verifier and a calibration that uses it, and their held-out loss."""
        answers = self.read([placed.row for placed in self.rows], MISTAKES_SHARE)
        site = self.site.afresh(VERIFIER_SHARE)
        verifier = fit_verifier(self.trained.model, self.rows, answers, site)
        calibration, loss = fit_calibration(self.cases(verify(verifier, found)))
        return replace(self.trained, verifier=verifier, calibration=calibration), loss

    def read(self, rows: Sequence[Row], share: float) -> list[Predictions]:
        specs = {spec.field.name: spec for spec in self.trained.specs}
        asks = [Request(Document.plain(row.text), Task(specs, self.conventions)) for row in rows]
        seconds = share * self.site.budget.seconds
        return in_time(asks, lambda some: list(predict(self.trained, some)), seconds)

    def cases(self, found: Sequence[Predictions]) -> list[Case]:
        return cases_of(self.development[: len(found)], found, "strict")


def _too_few(read: int, held_out: int, answers: int) -> str:
    needed = math.ceil(FEWEST_ANSWERS * read / answers) if answers else FEWEST_ANSWERS
    remedy = (
        "Give more --minutes."
        if read < held_out
        else f"About {needed} held-out rows would do: a tenth of the data, or --dev."
    )
    return (
        f"Confidence is not calibrated: that takes {FEWEST_ANSWERS} held-out answers, and there "
        f"were {answers}. {remedy}"
    )
