"""Train the default adapter, in three stages. The same command resumes it."""

import argparse
import time
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file

from genie.models.adapter import BASE, WINDOW, lora_layers, save_adapter
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.t5.checkpoint import load_t5
from genie.nn.hardware import has_bf16
from genie.trainer.context import open_context
from genie.trainer.options import TrainOptions
from genie.trainer.recipes import Recipe, add_adapter, even_rates
from training.default.mixture import EPOCH, PAGES, SOURCES, Mixture, Source

RANK, BATCH_TOKENS = 8, 900


class Stage(NamedTuple):
    """examples: the most to see. lists: the share of them that must have several values."""

    name: str
    examples: int
    learning_rate: float
    lists: float
    sources: dict[str, Source] = SOURCES


# Few slots have several values, so the first stage alone teaches a list to stop after one.
STAGES = (
    Stage("general", 40_000, 1.5e-3, 0.0),
    Stage("lists", 8_000, 1e-3, 0.3),
    Stage("pages", 30_000, 1.2e-3, 0.06, SOURCES | PAGES),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.default", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the public corpora")
    parser.add_argument("out", type=Path, help="the folder for each stage's weights")
    parser.add_argument("--base", default=BASE)
    parser.add_argument(
        "--minutes", type=float, nargs=3, default=(200, 40, 200), help="the most for each stage"
    )
    parser.add_argument(
        "--without", nargs="+", default=[], choices=SOURCES | PAGES, metavar="SOURCE"
    )
    args = parser.parse_args()

    start = None
    for stage, minutes in zip(STAGES, args.minutes, strict=True):
        file = args.out / f"{stage.name}.safetensors"
        if not file.exists():
            train(stage, start, file, minutes, args)
        start = file


def train(
    stage: Stage, start: Path | None, file: Path, minutes: float, args: argparse.Namespace
) -> None:
    job = repr((stage[:4], args.base, args.without))
    with open_context(file, job, TrainOptions(minutes=minutes), time.monotonic()) as site:
        network, vocabulary = load_t5(args.base)
        # The encoder's lowest third stays as it is, which saves its backward pass.
        layers = network.shape.encoder_layers
        upper = "|".join(map(str, range(layers // 3, layers)))
        add_adapter(network, RANK, rf"encoder\.({upper})\.|decoder")
        if start:
            _go_on_from(start, network)
        model = Seq2SeqExtractor(network, vocabulary, "per-field", WINDOW)
        rates, bf16 = even_rates(network, stage.learning_rate), has_bf16(site.device)
        recipe = Recipe(model, args.base, rates, BATCH_TOKENS, stage.examples / EPOCH, 1, bf16=bf16)
        sources = {n: source for n, source in stage.sources.items() if n not in args.without}
        mixture = Mixture(model, args.corpora, sources, stage.lists)
        progress = site.fit(recipe, mixture, score=None)
        if site.accelerator.is_main_process:
            save_adapter(network, args.base, file)
        site.display.say(f"Saved {file}, after {EPOCH * progress.epochs:,.0f} examples.")


@torch.no_grad()
def _go_on_from(file: Path, network: torch.nn.Module) -> None:
    stored = load_file(file)
    for name, narrow, wide, scale in lora_layers(network):
        narrow.copy_(stored[f"{name}/A"])
        wide.copy_(stored[f"{name}/B"].float() / scale)


if __name__ == "__main__":
    main()
