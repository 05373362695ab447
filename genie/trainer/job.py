"""One training job, from checked rows to a model folder."""

import hashlib
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

import torch
from accelerate import Accelerator

from genie.errors import DataError, TrainingError
from genie.extractor import Extractor
from genie.metrics import f1_score
from genie.models import folder
from genie.models.folder import Trained
from genie.models.hardware import choose_device
from genie.models.registry import Architecture
from genie.result import Value
from genie.rows import Row, fingerprint
from genie.schema import Field
from genie.trainer.card import model_card
from genie.trainer.checkpoint import WorkFolder, check_free
from genie.trainer.dataset import conform, fields_to_train
from genie.trainer.display import Display
from genie.trainer.inference import infer_specs
from genie.trainer.lessons import Curriculum
from genie.trainer.loop import Budget, Loop
from genie.trainer.options import TrainOptions
from genie.trainer.placing import PlacedRow, place
from genie.trainer.recipes import merge_adapter, prepare
from genie.trainer.run import Outcome
from genie.trainer.split import hold_out
from genie.trainer.survey import survey


@dataclass(frozen=True)
class Job:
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
    ) -> "Job":
        fields = fields_to_train(rows, schema, options.group_by)
        fingerprints = frozenset(fingerprint(row.text) for row in rows if row.fields)
        if development is None:
            rows, development = hold_out(rows, options.group_by, options.seed)
        return cls(
            conform(rows, fields), conform(development, fields), fields, options, fingerprints
        )

    def run(self, out: Path, started: float) -> Outcome:
        check_free(out)
        device = choose_device(self.options.device)
        # The loop sets the precision itself, because accelerate fixes it once for a process.
        accelerator = Accelerator(cpu=device.type == "cpu", mixed_precision="no")
        if accelerator.num_processes > 1:
            device = accelerator.device
        work = WorkFolder(out, self._digest())
        finished = False
        if accelerator.is_main_process:
            work.claim()
        try:
            outcome = self._train(
                accelerator, device, work, out, Budget(started, self.options.minutes * 60)
            )
            finished = True
        finally:
            if accelerator.is_main_process:
                work.release(finished)
        accelerator.wait_for_everyone()
        return outcome

    def _train(
        self,
        accelerator: Accelerator,
        device: torch.device,
        work: WorkFolder,
        out: Path,
        budget: Budget,
    ) -> Outcome:
        options = self.options
        display = Display(options.quiet or not accelerator.is_main_process)
        placed = self._place([*self.rows, *self.development], budget)
        specs = infer_specs(placed, self.fields, options.conventions, options.can_write)
        torch.manual_seed(options.seed)
        recipe = prepare(options, self.rows, specs, device)
        recipe.model.network.to(device)
        if options.epochs:
            recipe = replace(recipe, epochs=options.epochs, steps=1)
        data = survey(
            placed, len(self.development), specs, recipe.model.vocabulary, options.can_write
        )
        display.say(data)
        if accelerator.num_processes > 1:
            display.say(f"Training in {accelerator.num_processes} processes.")

        loop = Loop(accelerator, recipe, work, budget)
        if loop.progress.steps:
            display.say(f"Resuming at {loop.progress.done:.0%}.")
        seed = f"{options.seed} {loop.progress.steps} {accelerator.process_index}"
        curriculum = Curriculum(recipe.model, placed[: len(self.rows)], specs, seed)
        if not any(map(curriculum.lessons, curriculum.rows)):
            raise DataError("no row can be trained on: their texts are empty, or lack the labels.")
        trained = Trained(
            cast(Architecture, options.arch),
            recipe.model,
            specs,
            fixed=options.layout == "read-once",
            trained_on=self.fingerprints,
        )
        score = partial(self._score, Extractor(trained, str(out), options.conventions))
        try:
            with display.training():
                loop.run(curriculum, score if self.development else None, display.update)
        except KeyboardInterrupt:
            display.say("Run the same command to resume.")
            raise

        if accelerator.is_main_process:
            if options.lora:
                merge_adapter(recipe.model.network)
            check_free(out)
            folder.save(trained, out, model_card(options, recipe.base, data, loop.progress))
        f1 = loop.progress.best_f1
        display.say(f"Saved {out}." + ("" if f1 is None else f" Development F1 {f1:.1f}."))
        return Outcome(out, tuple(spec.field for spec in specs), f1, loop.progress.epochs, data)

    def _place(self, rows: Sequence[Row], budget: Budget) -> list[PlacedRow]:
        placed: list[PlacedRow] = []
        for row in rows:
            if time.monotonic() - budget.started > max(budget.seconds, 30):
                raise TrainingError(
                    f"the time ran out after reading {len(placed)} of {len(rows)} rows. "
                    "Give more --minutes."
                )
            placed.append(place(row, self.options.conventions))
        return placed

    def _score(self, extractor: Extractor, most: int | None, seconds: float) -> tuple[float, int]:
        deadline = time.monotonic() + seconds
        texts = [row.text for row in self.development[:most]]
        predicted: list[dict[str, Value]] = []
        # Groups double, so that the clock is read early and the batches still get large.
        while len(predicted) < len(texts) and (not predicted or time.monotonic() < deadline):
            group = texts[len(predicted) : 2 * len(predicted) + 4 if seconds < math.inf else None]
            predicted += [result.fields for result in extractor.read_many(group)]
        gold = self.development[: len(predicted)]
        return f1_score(gold, predicted, match="loose"), len(gold)

    def _digest(self) -> str:
        # More time, or another machine, is still the same job.
        options = replace(self.options, minutes=1, device=None, quiet=False)
        digest = hashlib.sha256(ascii((options, self.fields, len(self.rows))).encode())
        for row in (*self.rows, *self.development):
            digest.update(ascii((row.text, dict(row.fields))).encode())
        return digest.hexdigest()
