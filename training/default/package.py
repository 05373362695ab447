"""Make a model folder of a trained adapter, with a calibration fitted on held-out documents."""

import argparse
import shutil
from dataclasses import asdict, replace
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file

from genie.confidence.calibration import Calibration
from genie.models import manifest as files
from genie.models.manifest import ADAPTER, CARD, Manifest
from genie.models.t5.checkpoint import Base, read_weights
from genie.nn.hub import find
from training.default.calibrate import calibrate
from training.default.mixture import WINDOW


def package(
    adapter: Path, out: Path, null_bias: float = 0.0, calibration: Calibration | None = None
) -> None:
    """A model folder at `out` is replaced, and keeps its card."""
    with safe_open(adapter, "pt") as stored:
        notes = stored.metadata()
    name = notes["base"]
    # The cache names a model's folder after its commit.
    base = Base(name, None if Path(name).is_dir() else find(name, "config.json").parent.name)
    settings = {"layout": "joint", "window": WINDOW, "null_bias": null_bias, "cells": True}
    settings |= {"shape": asdict(read_weights(base)[0])}
    settings |= {"hours": round(float(notes["hours"]), 2), "tokens": int(notes["tokens"])}
    # Its rows are not the user's, so it promises no precision.
    calibration = calibration and replace(calibration, tallies=[])
    manifest = Manifest(architecture="t5", settings=settings, base=base, calibration=calibration)
    card = (out / CARD).read_text(encoding="utf-8") if (out / CARD).exists() else ""
    weights = load_file(adapter)
    if (out / files.MANIFEST).exists():
        shutil.rmtree(out)
    files.write(out, manifest, {ADAPTER: (weights, None)}, card)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--raw", action="store_true", help="with no null bias or calibration")
    args = parser.parse_args()
    package(args.adapter, args.out)
    if not args.raw:
        package(args.adapter, args.out, *calibrate(args.out))


if __name__ == "__main__":
    main()
