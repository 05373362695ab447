"""The training loop, on accelerate: the same for every model and any number of processes."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from accelerate import Accelerator
from torch import Tensor

from genie.errors import TrainingError
from genie.models.protocol import Example
from genie.nn.hardware import autocast, device_of
from genie.trainer.checkpoint import Checkpoint, Progress
from genie.trainer.recipes import Recipe
from genie.trainer.stream import Stream

WARM_UP = 0.04
# The shares of the plan at which the development split is scored.
SCORE_AT: tuple[float, ...] = (0.15, 0.5, 0.8, 1.0)
# One scoring's share of the time. If one row takes twice that, only the last is done again.
SCORING_SHARE = 0.03
CHECKPOINT_SECONDS = 90
SAVING_SECONDS = 4

Item = TypeVar("Item")
Scored = TypeVar("Scored")
# Scores at most so many development rows within so many seconds: the F1, and the rows scored.
Scorer = Callable[[int | None, float], tuple[float, int]]
# Hears the progress, the recent loss, the last development F1 and the seconds left.
Listener = Callable[[Progress, float, float | None, float], None]


@dataclass(frozen=True)
class Budget:
    """started: when the command began, on the monotonic clock. seconds: the most it may use."""

    started: float
    seconds: float


def in_time(
    items: Sequence[Item], work: Callable[[Sequence[Item]], Sequence[Scored]], seconds: float
) -> list[Scored]:
    """The results for as many of the first items as there is time for, and at least one."""
    if seconds == math.inf:
        return list(work(items))
    began = time.monotonic()
    done = list(work(items[:1]))
    while len(done) < len(items):
        used = max(time.monotonic() - began, 1e-6)
        # Groups at most double, so that the clock is read early and the batches still get large.
        count = min(len(done), int(len(done) * (seconds - used) / used))
        if count < 1:
            break
        done += work(items[len(done) : len(done) + count])
    return done


class Loop:
    """alone: the other processes take no part."""

    def __init__(
        self,
        accelerator: Accelerator,
        recipe: Recipe[Any],
        work: Checkpoint | None,
        budget: Budget,
        alone: bool = False,
    ) -> None:
        self.alone = alone
        self.accelerator, self.recipe, self.work, self.budget = accelerator, recipe, work, budget
        self.network = recipe.model.network
        self.device = device_of(self.network)
        self.weights = {name: self.network.get_parameter(name) for name in recipe.rates}
        self.optimizer = recipe.optimizer([{"params": [w]} for w in self.weights.values()])
        self.best: dict[str, Tensor] = {}
        self.progress = self._resume()
        self._earlier_seconds = self.progress.seconds
        self._reserve = SAVING_SECONDS + 0.02 * budget.seconds
        self._f1: float | None = None
        self._score_at = SCORE_AT
        self._pass_tokens = recipe.pass_tokens

    def run(self, stream: Stream[Any], score: Scorer | None, listen: Listener) -> None:
        """Train until the plan or the time ends, and leave the best weights in the network."""
        progress, recipe = self.progress, self.recipe
        wrapped = self.network
        if not self.alone:
            wrapped = self.accelerator.prepare_model(wrapped, device_placement=False)
        batches = stream.batches(recipe.batch_tokens)
        done_before, loss = progress.done, math.nan
        try:
            if score and recipe.start and not progress.steps:
                self._score(score)
                progress.start_f1 = progress.best_f1
            began = saved = self._clock()
            while progress.done < 1:
                step_began = self._clock()
                stream.line_dropout = recipe.line_dropout * min(
                    max(4 * (0.9 - progress.done), 0), 1
                )
                batch, epochs = next(batches)
                step_loss = self._step(wrapped, batch)
                loss = step_loss if math.isnan(loss) else 0.9 * loss + 0.1 * step_loss
                progress.steps += 1
                progress.epochs += epochs
                progress.done = self._advance(self._clock() - step_began)
                self._score_if_due(score)
                if self._clock() - saved > CHECKPOINT_SECONDS and progress.done < 1:
                    self._checkpoint()
                    saved = self._clock()
                pace = (self._clock() - began) / (progress.done - done_before)
                left = min(pace * (1 - progress.done), self.budget.seconds - self._clock())
                listen(progress, loss, self._f1, max(left, 0))
            self._score_if_due(score)
            self._finish()
        except KeyboardInterrupt:
            if progress.steps:
                self._checkpoint()
            raise

    def _finish(self) -> None:
        """From here on only the best weights matter, so a last checkpoint holds no more."""
        with torch.no_grad():
            for name, weight in self.best.items():
                self.weights[name].copy_(weight)
        self.network.eval()
        self.best, self.optimizer.state = {}, defaultdict(dict)
        # With no room for it, the model itself may yet be saved.
        with suppress(TrainingError):
            self._checkpoint()

    def _step(self, wrapped: torch.nn.Module, batch: Sequence[Example]) -> float:
        done = self.progress.done
        factor = min((done + WARM_UP / 10) / WARM_UP, (1 - done) / (1 - WARM_UP), 1)
        for group, rate in zip(
            self.optimizer.param_groups, self.recipe.rates.values(), strict=True
        ):
            group["lr"] = rate * factor
        wrapped.train()
        while (loss := self._backward(wrapped, batch)) is None:
            self.optimizer.zero_grad()
        # Gradients are shared by now, so every process sees the same norm and stops together.
        norm = torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        if not math.isfinite(norm):
            raise TrainingError(
                f"the loss or its gradient became NaN or infinite at step {self.progress.steps + 1}"
                ". Lower --learning-rate, or check the base model's weights."
            )
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss

    def _backward(self, wrapped: torch.nn.Module, batch: Sequence[Example]) -> float | None:
        """The batch's loss, with its gradient summed over passes. None asks for another try."""
        passes: list[list[Example]] = []
        for example in batch:
            if not passes or (len(passes[-1]) + 1) * example.size > self._pass_tokens:
                passes.append([])
            passes[-1].append(example)
        sizes, total = [sum(map(self.recipe.weight, own)) for own in passes], 0.0
        for own, size in zip(passes, sizes, strict=True):
            try:
                with nullcontext() if own is passes[-1] else self.accelerator.no_sync(wrapped):
                    with autocast(self.device, self.recipe.bf16):
                        loss = wrapped(own) * (size / sum(sizes))
                    self.accelerator.backward(loss)
            except torch.OutOfMemoryError:
                # Other processes would be left waiting for this one's gradients.
                if len(own) == 1 or (self.accelerator.num_processes > 1 and not self.alone):
                    raise
                self._pass_tokens = len(own) * own[-1].size / 2
                return None
            total += float(loss.detach())
        return total

    def _advance(self, step_seconds: float) -> float:
        """The share of the plan now done: by work, or by time where time would end first."""
        progress, recipe = self.progress, self.recipe
        by_work = min(progress.epochs / recipe.epochs, progress.steps / recipe.steps)
        left = self.budget.seconds - self._reserve - self._clock()
        by_time = 1.0
        if left > step_seconds:
            by_time = progress.done + (1 - progress.done) * step_seconds / (left + step_seconds)
        done = torch.tensor([min(max(by_work, by_time), 1.0)], device=self.device)
        return float(done if self.alone else self.accelerator.gather(done).max())

    def _score_if_due(self, score: Scorer | None) -> None:
        if score and any(self.progress.scored < at <= self.progress.done for at in self._score_at):
            self._score(score)
            self.progress.scored = self.progress.done

    def _score(self, score: Scorer) -> None:
        if not self.accelerator.is_main_process:
            return
        progress, began = self.progress, self._clock()
        self.network.eval()
        # The first scoring settles how many rows there is time for; later ones use the same rows.
        seconds = math.inf if progress.development_rows else SCORING_SHARE * self.budget.seconds
        self._f1, progress.development_rows = score(progress.development_rows, seconds)
        took = self._clock() - began
        excess = max(took - 2 * SCORING_SHARE * self.budget.seconds, 0)
        self._score_at = SCORE_AT[-1:] if excess else SCORE_AT
        # Calibration reads these rows again, and will overrun its share as much.
        self._reserve = SAVING_SECONDS + 1.3 * took + excess
        chance = self.recipe.spread / math.sqrt(progress.development_rows)
        if progress.best_f1 is None or self._f1 >= progress.best_f1 - chance:
            progress.best_f1, progress.best_step = self._f1, progress.steps
            self.best = {name: w.detach().to("cpu", copy=True) for name, w in self.weights.items()}

    def _clock(self) -> float:
        return self._earlier_seconds + time.monotonic() - self.budget.started

    def _checkpoint(self) -> None:
        if not self.work or not self.accelerator.is_main_process:
            return
        tensors = {f"best/{name}": weight for name, weight in self.best.items()}
        for name, weight in self.weights.items():
            tensors[f"weight/{name}"] = weight.detach()
            tensors |= {f"{key}/{name}": t for key, t in self.optimizer.state[weight].items()}
        self.progress.seconds = self._clock()
        self.work.save(self.progress, tensors)

    def _resume(self) -> Progress:
        progress, tensors = (self.work and self.work.load()) or (Progress(), {})
        for key, tensor in tensors.items():
            part, name = key.split("/", 1)
            weight = self.weights[name]
            if part == "best":
                self.best[name] = tensor.clone()
            elif part == "weight":
                weight.data.copy_(tensor)
            else:
                self.optimizer.state[weight][part] = tensor.to(weight.device, copy=True)
        return progress
