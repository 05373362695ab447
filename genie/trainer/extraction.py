"""Train an extractor: from checked rows to a model folder."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from genie.errors import DataError, TrainingError
from genie.extractor import Extractor
from genie.metrics import f1_score
from genie.models import folder
from genie.models.folder import Trained
from genie.models.t5.lora import merge_adapter
from genie.rows import Row, fingerprint
from genie.schema import Field
from genie.trainer.alignment import AlignedRow, align
from genie.trainer.calibration import CALIBRATING_SHARE, Calibrator
from genie.trainer.checkpoint import Progress, check_free, digest
from genie.trainer.context import Display, TrainingContext, open_context
from genie.trainer.data_report import data_report
from genie.trainer.dataset import ExtractionDataset
from genie.trainer.fields import conform, fields_to_train
from genie.trainer.loop import Budget, in_time
from genie.trainer.options import TrainOptions
from genie.trainer.recipes import prepare
from genie.trainer.result import TrainResult, model_card
from genie.trainer.schema_inference import infer_specs
from genie.trainer.selecting import fit_selector
from genie.trainer.split import hold_out

# The share of the time for reading development rows whole, to see what the selector costs.
TRIAL_SHARE = 0.02
# There may be time for few rows, so a gap counts only past this much chance for one row.
TRIAL_SPREAD = 10.0
# T5's positions are relative, so it can take nearly any selection in one piece. Cut in two, the
# second part would be read with no knowledge of the first, and give false values.
SELECTED_WINDOW = 1024


@dataclass(frozen=True)
class ExtractionTraining:
    rows: Sequence[Row]
    development: Sequence[Row]
    fields: Sequence[Field]
    options: TrainOptions
    fingerprints: frozenset[str]

    @classmethod
    def plan(
        cls,
        rows: Sequence[Row],
        development: Sequence[Row] | None,
        schema: Sequence[Field] | None,
        options: TrainOptions,
    ) -> "ExtractionTraining":
        fields = fields_to_train(rows, schema, options.group_by)
        fingerprints = frozenset(fingerprint(row.text) for row in rows if row.fields)
        if development is None:
            rows, development = hold_out(rows, options.group_by, options.seed)
        return cls(
            conform(rows, fields), conform(development, fields), fields, options, fingerprints
        )

    def run(self, out: Path, started: float) -> TrainResult:
        data = [(row.text, dict(row.fields)) for row in (*self.rows, *self.development)]
        run = digest(self.options, [self.fields, len(self.rows), *data])
        with open_context(out, run, self.options, started) as context:
            return self._train(context, out)

    def _train(self, context: TrainingContext, out: Path) -> TrainResult:
        options = self.options
        aligned = self._align([*self.rows, *self.development], context.budget)
        rows, development = aligned[: len(self.rows)], aligned[len(self.rows) :]
        specs = infer_specs(aligned, self.fields, options.conventions, options.can_write)
        recipe = prepare(options, self.rows, specs, context.device).with_epochs(options.epochs)
        model = recipe.model
        data = data_report(aligned, len(development), specs, model.vocabulary, options.can_write)
        context.display.say(data)

        selection = fit_selector(rows, development, specs, model, options, context)
        if selection and options.arch == "t5":
            model.window = SELECTED_WINDOW
        dataset = ExtractionDataset(model, rows, specs, str(options.seed), selection)
        if not any(map(dataset.examples, rows)):
            raise DataError("no row can be trained on: their texts are empty, or lack the labels.")
        trained = Trained(
            options.arch,
            model,
            specs,
            fixed=options.layout == "read-once",
            trained_on=self.fingerprints,
            selector=selection.selector if selection else None,
        )
        on_trial = selection and development and options.selector == "auto"
        trial = TRIAL_SHARE * context.budget.seconds if on_trial else 0
        score = partial(self._score, trained) if development else None
        later = 2 * trial + CALIBRATING_SHARE * context.budget.seconds * bool(development)
        progress = context.less(later).fit(recipe, dataset, score)

        if context.accelerator.is_main_process:
            if trial:
                trained = self._better_reading(trained, progress, trial, context.display)
            if options.lora:
                merge_adapter(model.network)
            trained = Calibrator(
                trained, rows, self.development, options.conventions, context
            ).run()
            check_free(out)
            folder.save(trained, out, model_card(options, recipe.base, data, progress, trained))
        f1 = progress.best_f1
        context.display.say(f"Saved {out}." + ("" if f1 is None else f" Development F1 {f1:.1f}."))
        return TrainResult(out, tuple(spec.field for spec in specs), f1, progress.epochs, data)

    def _better_reading(
        self, trained: Trained, progress: Progress, seconds: float, display: Display
    ) -> Trained:
        """The model without its selector, if it does better by reading everything."""
        whole = replace(trained, selector=None)
        whole_f1, rows = self._score(whole, None, seconds)
        selected_f1, _ = self._score(trained, rows, math.inf)
        found = f"On {rows} rows, F1 is {selected_f1:.1f} with the selector, {whole_f1:.1f} without"
        if whole_f1 <= selected_f1 + TRIAL_SPREAD / math.sqrt(rows):
            display.say(f"{found}.")
            return trained
        display.say(f"{found}, so it is left out.")
        progress.best_f1, progress.development_rows = whole_f1, rows
        return whole

    def _align(self, rows: Sequence[Row], budget: Budget) -> list[AlignedRow]:
        aligned: list[AlignedRow] = []
        for row in rows:
            if time.monotonic() - budget.started > max(budget.seconds, 30):
                raise TrainingError(
                    f"the time ran out after reading {len(aligned)} of {len(rows)} rows. "
                    "Give more --minutes."
                )
            aligned.append(align(row, self.options.conventions))
        return aligned

    def _score(self, trained: Trained, most: int | None, seconds: float) -> tuple[float, int]:
        extractor = Extractor(trained, "the model in training", self.options.conventions)
        texts = [row.text for row in self.development[:most]]
        results = in_time(texts, lambda some: list(extractor.read_many(some)), seconds)
        gold = self.development[: len(results)]
        return f1_score(gold, [result.fields for result in results], match="loose"), len(gold)
