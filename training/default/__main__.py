"""Train the default adapter. The same command resumes it."""

import argparse
import time
from pathlib import Path

from genie.models.hardware import has_bf16
from genie.models.pretrained import load_t5
from genie.models.translator import Translator
from genie.store.adapter import BASE, WINDOW, save_adapter
from genie.trainer.options import TrainOptions
from genie.trainer.recipes import Recipe, add_adapter, even_rates
from genie.trainer.site import open_site
from training.default.mixture import SOURCES, Mixture

RANK, LEARNING_RATE, BATCH_TOKENS = 8, 1.5e-3, 900


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.default", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the public corpora")
    parser.add_argument("out", type=Path, help="the .safetensors file to write")
    parser.add_argument("--base", default=BASE)
    parser.add_argument("--minutes", type=float, default=240, help="the most time to take")
    parser.add_argument("--examples", type=int, default=40_000, help="the most examples to see")
    parser.add_argument("--without", nargs="+", default=[], choices=SOURCES, metavar="SOURCE")
    args = parser.parse_args()

    job = repr((args.base, args.examples, args.without))
    with open_site(args.out, job, TrainOptions(minutes=args.minutes), time.monotonic()) as site:
        network, vocabulary = load_t5(args.base)
        # The encoder's lowest third stays as it is, which saves its backward pass.
        layers = network.shape.encoder_layers
        upper = "|".join(map(str, range(layers // 3, layers)))
        add_adapter(network, RANK, rf"encoder\.({upper})\.|decoder")
        model = Translator(network, vocabulary, "per-field", WINDOW)
        rates = even_rates(network, LEARNING_RATE)
        recipe = Recipe(
            model,
            args.base,
            rates,
            BATCH_TOKENS,
            args.examples / 100,
            1,
            bf16=has_bf16(site.device),
        )
        progress = site.fit(recipe, Mixture(model, args.corpora, args.without), score=None)
        if site.accelerator.is_main_process:
            save_adapter(network, args.base, args.out)
        site.display.say(f"Saved {args.out}, after {100 * progress.epochs:,.0f} examples.")


if __name__ == "__main__":
    main()
