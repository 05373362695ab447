"""Train a default model's adapter until it has had so many core-hours. The same command resumes."""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from genie.models.manifest import ADAPTER, read_manifest
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.t5 import lora
from genie.models.t5.checkpoint import load_t5
from genie.nn.hardware import autocast, has_bf16
from genie.text.vocabulary import Vocabulary
from training.default.mixture import WINDOW, Mixture

# With these ranks, flan-t5-large's adapter takes 26 MB.
ENCODER_RANK, DECODER_RANK = 16, 12
BATCH_TOKENS, WARM_UP_STEPS = 1600, 15
# The rate falls to a tenth over this share of the hours, at their end.
DECAY = 0.35
CHECKPOINT_SECONDS, SNAPSHOT_HOURS = 120, 0.25
CPU = torch.device("cpu")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.default", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the public corpora")
    parser.add_argument("out", type=Path, help="the folder for the checkpoint and the snapshots")
    parser.add_argument("--base", default="google/flan-t5-large")
    parser.add_argument("--hours", type=float, required=True, help="in all, with those of --start")
    parser.add_argument("--start", type=Path, help="a model folder to go on from")
    parser.add_argument("--rate", type=float, default=6e-4)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    Training(args).run()


class Training:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.checkpoint = args, args.out / "checkpoint.safetensors"
        self.network, vocabulary = load_t5(args.base)
        self.model = Seq2SeqExtractor(
            self.network, Vocabulary(vocabulary.tokenizer, True), "joint", WINDOW
        )
        # The encoder's lowest third stays as it is, which saves its backward pass.
        layers = self.network.shape.encoder_layers
        upper = "|".join(map(str, range(layers // 3, layers)))
        ranks = {rf"encoder\.({upper})\.": ENCODER_RANK, "decoder": DECODER_RANK}
        dtype = torch.bfloat16 if has_bf16(CPU) else torch.float32
        if args.start:
            lora.attach(self.network, load_file(args.start / ADAPTER[0]), dtype)
        else:
            lora.add_adapter(self.network, ranks, dtype)
        self.weights = {n: w for n, w in self.network.named_parameters() if w.requires_grad}
        self.optimizer = torch.optim.AdamW(
            self.weights.values(), betas=(0.9, 0.98), weight_decay=0.0, fused=True
        )
        self.hours, self.tokens, self.steps, self.uses = 0.0, 0, 0, Counter[str]()
        if self.checkpoint.exists():
            self._resume()
        elif args.start:
            settings = read_manifest(args.start).settings
            self.hours, self.tokens = settings["hours"], settings["tokens"]

    def run(self) -> None:
        examples = iter(Mixture(self.model, self.args.corpora, self.uses, seed=self.tokens))
        saved, losses = time.monotonic(), []
        while self.hours < self.args.hours:
            began, before = time.process_time(), self.hours
            losses.append(self._step(examples))
            self.hours += (time.process_time() - began) / 3600
            if before // SNAPSHOT_HOURS < self.hours // SNAPSHOT_HOURS:
                self._save_adapter(f"{self.hours:.2f}")
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                self._save()
                loss, saved, losses = sum(losses) / len(losses), time.monotonic(), []
                print(f"{self.hours:.2f} h, {self.tokens:,} tokens, loss {loss:.3f}", flush=True)
        self._save()

    def _step(self, examples: Iterator[Any]) -> float:
        self.steps += 1
        left = max((1 - self.hours / self.args.hours) / DECAY, 0.1)
        rate = self.args.rate * min(self.steps / WARM_UP_STEPS, left, 1)
        self.optimizer.param_groups[0]["lr"] = rate
        size, total, fields = 0, 0.0, 0
        while size < BATCH_TOKENS:
            # One example at a time needs no padding. Short ones go together, to fill the products.
            batch = [next(examples)]
            while sum(example.size for example in batch) < 200:
                batch.append(next(examples))
            pairs = [pair for example in batch for pair in example.pairs]
            with autocast(CPU, has_bf16(CPU)):
                loss = self.network(batch) * sum(len(pair.target) for pair in pairs)
            (loss / BATCH_TOKENS).backward()
            size += sum(example.size for example in batch)
            total, fields = total + loss.item(), fields + len(pairs)
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0, error_if_nonfinite=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.tokens += size
        return total / fields

    def _notes(self) -> dict[str, str]:
        return {"base": self.args.base, "hours": str(self.hours), "tokens": str(self.tokens)}

    def _save_adapter(self, name: str) -> None:
        save_file(
            lora.adapter_of(self.network), self.args.out / f"{name}.safetensors", self._notes()
        )

    def _save(self) -> None:
        tensors = {f"weight/{name}": weight.detach() for name, weight in self.weights.items()}
        for name, weight in self.weights.items():
            tensors |= {f"{key}/{name}": t for key, t in self.optimizer.state[weight].items()}
        notes = self._notes() | {"steps": str(self.steps), "uses": json.dumps(self.uses)}
        save_file(tensors, self.checkpoint, notes)
        self._save_adapter("adapter")

    def _resume(self) -> None:
        with safe_open(self.checkpoint, "pt") as stored:
            notes = stored.metadata()
        self.hours, self.tokens = float(notes["hours"]), int(notes["tokens"])
        self.steps, self.uses = int(notes["steps"]), Counter(json.loads(notes["uses"]))
        for key, tensor in load_file(self.checkpoint).items():
            part, name = key.split("/", 1)
            if part == "weight":
                self.weights[name].data.copy_(tensor)
            else:
                self.optimizer.state[self.weights[name]][part] = tensor.clone()


if __name__ == "__main__":
    main()
