"""Train an extractor: from checked rows to a model folder."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from genie.data import absence_note
from genie.errors import DataError, TrainingError
from genie.metrics import f1_score
from genie.metrics.values import spreadsheet_labels
from genie.models import folder
from genie.models.folder import Trained
from genie.models.loading import PACKAGED
from genie.models.protocol import Model
from genie.models.t5.lora import merge_adapter
from genie.models.t5.session import T5Network
from genie.pipeline.calibrate import to_result
from genie.rows import Row, fingerprint
from genie.schema import Field, FieldSpec
from genie.trainer.alignment import AlignedRow, align, opening
from genie.trainer.base_choice import FAST, LARGE, choose_base, measure
from genie.trainer.calibration import CALIBRATING_SHARE, Calibrator, predict_rows
from genie.trainer.checkpoint import Progress, digest
from genie.trainer.context import TrainingContext, open_context
from genie.trainer.data_report import data_report
from genie.trainer.dataset import ExtractionDataset
from genie.trainer.fields import conform, fields_to_train
from genie.trainer.options import TrainOptions
from genie.trainer.recipes import Recipe, prepare
from genie.trainer.result import TrainResult, model_card, verdict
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
# One row cannot be stopped once it is begun, so the time bounds its values: so many a second.
SCORED_VALUES, FEWEST_SCORED = 0.5, 30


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
        rows = spreadsheet_labels([r for r in rows if r.fields or r.records], options.locale)
        fingerprints = frozenset(fingerprint(row.text) for row in rows)
        if development is None:
            rows, development = hold_out(rows, options.group_by, options.seed)
        else:
            development = spreadsheet_labels(development, options.locale)
        rows, held = (conform(own, fields, options.partly_labelled) for own in (rows, development))
        return cls(rows, held, fields, options, fingerprints)

    def run(self, out: Path, started: float) -> TrainResult:
        data = ((row.text, row.fields, row.records) for row in (*self.rows, *self.development))
        run = digest(self.options, [self.fields, len(self.rows), *data])
        with open_context(out, run, self.options, started) as context:
            return self._train(context, out)

    def _train(self, context: TrainingContext, out: Path) -> TrainResult:
        options, display = self.options, context.display
        with display.phase("Finding the labels in the texts"):
            aligned = self._align(context)
            rows, held = aligned[: len(self.rows)], aligned[len(self.rows) :]
            specs = infer_specs(rows, self.fields, options.conventions, options.can_write, held)
        recipe = self._recipe(specs, context)
        model, start = recipe.model, recipe.start
        model.check(specs)
        data = data_report(aligned, len(held), specs, model.vocabulary, options.can_write)
        display.say(data)
        if note := absence_note([*self.rows, *self.development]):
            display.say(note)

        selection = fit_selector(rows, specs, model, options, context)
        if selection and options.arch == "t5":
            model.window = max(model.window, SELECTED_WINDOW)
        dataset = ExtractionDataset(model, rows, specs, options.seed, selection, bool(start))
        if not any(map(dataset.examples, rows * 3)):
            raise DataError("no row can be trained on: their texts are empty, or lack the labels.")
        trained = Trained(
            options.arch,
            model,
            specs,
            fixed=model.settings().get("layout", "read-once") == "read-once",
            trained_on=self.fingerprints | (start.trained_on if start else frozenset()),
            selector=selection.selector if selection else None,
            base=start.base if start else None,
        )
        on_trial = selection and held and options.selector == "auto"
        trial = TRIAL_SHARE * context.budget.seconds if on_trial else 0
        scored = self._for_scoring(held, context)
        score = partial(scored._score, trained) if held else None
        later = 2 * trial + CALIBRATING_SHARE * context.budget.seconds * bool(held)
        progress = context.less(later).fit(recipe, dataset, score)

        if context.accelerator.is_main_process:
            if trial:
                trained = scored._better_reading(trained, progress, trial, context)
            if isinstance(model.network, T5Network) and not trained.base:
                merge_adapter(model.network)
            with display.phase("Calibrating"):
                calibrator = Calibrator(
                    trained, rows, scored.development, options.conventions, context
                )
                trained = calibrator.run()
            card = model_card(options, recipe, data, progress, trained)
            context.save(out, partial(folder.save, trained, card=card))
        display.say(f"Saved {out}. {verdict(recipe, progress)}".strip())
        fields = tuple(spec.field for spec in specs)
        return TrainResult(out, fields, progress.best_f1, progress.epochs, data, progress.start_f1)

    def _align(self, context: TrainingContext) -> list[AlignedRow]:
        rows, budget, aligned = [*self.rows, *self.development], context.budget, list[AlignedRow]()
        for row in rows:
            if time.monotonic() - budget.started > max(budget.seconds, 30):
                raise TrainingError(
                    f"the time ran out after reading {len(aligned)} of {len(rows)} rows. "
                    "Give more --minutes."
                )
            aligned.append(align(row, self.options.conventions))
        return aligned

    def _for_scoring(self, held: Sequence[AlignedRow], context: TrainingContext) -> Self:
        most = max(round(SCORED_VALUES * context.budget.seconds), FEWEST_SCORED)
        rows = [opening(row, most) for row in held]
        if any(row is not whole.row for row, whole in zip(rows, held, strict=True)):
            context.display.say(f"There is time to score only the first {most} values of a row.")
        return replace(self, development=rows)

    def _recipe(self, specs: Sequence[FieldSpec], context: TrainingContext) -> Recipe[Model]:
        options, reason = self.options, ""
        if options.arch == "t5" and options.base is None:
            # The machine's speed varies, and a resumed run must go on with the same model.
            resumed = context.work.load() if context.work else None
            chosen = choose_base(options, self.rows, measure(context.device))
            base, why = (resumed[0].base, "the unfinished run did") if resumed else chosen
            if base in (FAST, LARGE) and Path(str(base)).exists():
                base = str(PACKAGED / str(base))  # and not the user's folder of that name
            options, reason = replace(options, base=context.agreed(base)), f", since {why}"
        with context.display.phase("Loading the model"):
            recipe = prepare(options, self.rows, specs, context.device).with_epochs(options.epochs)
        if options.arch == "t5":
            weights = "LoRA weights" if recipe.lora else "all its layers"
            steps = f" and at least {recipe.steps} steps" if recipe.steps > 1 else ""
            context.display.say(
                f"Starting from {recipe.base}{reason}. Training {weights} for {recipe.epochs:g} "
                f"epochs{steps}, within {options.seconds / 60:g} minutes."
            )
        return recipe

    def _better_reading(
        self, trained: Trained, progress: Progress, seconds: float, context: TrainingContext
    ) -> Trained:
        """The model without its selector, if it does better by reading everything."""
        whole = replace(trained, selector=None)
        with context.display.phase("Trying it without the selector"):
            whole_f1, rows = self._score(whole, None, seconds)
            selected_f1, _ = self._score(trained, rows, math.inf)
        found = f"On {rows} rows, F1 is {selected_f1:.1f} with the selector, {whole_f1:.1f} without"
        if whole_f1 <= selected_f1 + TRIAL_SPREAD / math.sqrt(rows):
            context.display.say(f"{found}.")
            return trained
        context.display.say(f"{found}, so it is left out.")
        if rows != progress.development_rows:
            progress.start_f1 = None
        progress.best_f1, progress.development_rows = whole_f1, rows
        return whole

    def _score(self, trained: Trained, most: int | None, seconds: float) -> tuple[float, int]:
        found = predict_rows(trained, self.development[:most], self.options.conventions, seconds)
        answers = [to_result(one, None).fields for one in found]
        gold = self.development[: len(found)]
        return f1_score(gold, answers, match="loose", locale=self.options.locale), len(found)
