"""How far a trained model's confidence can be acted on: raw, calibrated, and with a verifier.

It calibrates the model again as `genie train` does, on the same held-out rows, and keeps the
verifier whether or not that helps there.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from tabulate import tabulate

from genie.confidence.calibration import Calibration
from genie.data import read_rows
from genie.documents import Document
from genie.errors import OptionError
from genie.metrics.reliability import Flags, Floats, arrays, judge_results, measure
from genie.models.loading import load_model
from genie.pipeline.calibrate import to_result, verify
from genie.pipeline.request import Request, Task
from genie.pipeline.run import predict
from genie.trainer.alignment import align
from genie.trainer.calibration import Calibrator, fit_calibration
from genie.trainer.context import open_context
from genie.trainer.extraction import ExtractionTraining
from genie.trainer.options import TrainOptions

HEAD = ("Confidence", "Held-out log loss", "ECE", "Coverage at 90%", "at 95%", "at 98%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("train", help="the rows that the model was trained from, with seed 0")
    parser.add_argument("test")
    parser.add_argument("--match", default="strict", choices=["strict", "loose", "upper"])
    args = parser.parse_args()

    options = TrainOptions(quiet=True)
    trained = replace(load_model(args.model, None), calibration=None, verifier=None)
    job = ExtractionTraining.plan(
        read_rows(args.train), None, [spec.field for spec in trained.specs], options
    )
    placed = [align(row, options.conventions) for row in job.rows]
    with (
        tempfile.TemporaryDirectory() as work,
        open_context(Path(work) / "model", "", options, time.monotonic()) as context,
    ):
        calibrating = Calibrator(trained, placed, job.development, options.conventions, context)
        held_out = calibrating.read(job.development, share=1)
        plain, loss = fit_calibration(calibrating.answers(held_out))
        verified, verified_loss = calibrating.with_verifier(held_out)
    assert verified.verifier

    gold, specs = read_rows(args.test), {spec.field.name: spec for spec in trained.specs}
    began = time.process_time()
    found = list(
        predict(
            trained,
            (Request(Document.plain(row.text), Task(specs, options.conventions)) for row in gold),
        )
    )
    extracted = time.process_time()
    found = verify(verified.verifier, found)
    for predictions in found:
        to_result(predictions, verified.calibration)
    added = (time.process_time() - extracted) / (extracted - began)

    lines = []
    for name, calibration, own_loss in (
        ("The decoder's", None, None),
        ("Calibrated", plain, loss),
        ("Calibrated, with the verifier", verified.calibration, verified_loss),
    ):
        results = [to_result(predictions, calibration) for predictions in found]
        confidence, right = arrays(judge_results(gold, results, args.match))
        scores = measure(confidence, right)
        lines.append((name, own_loss, scores.ece, *(scores.coverage or {}).values()))
        for precision in (0.9, 0.95, 0.98) if calibration is plain else ():
            print(_promise(plain, precision, confidence, right))
    print(tabulate(lines, HEAD, tablefmt="github", floatfmt=("", ".3f", *[".1f"] * 4)))
    print(f"{len(right)} answers, {right.mean():.1%} right. Judging them adds {added:.1%}.")


def _promise(calibration: Calibration, precision: float, confidence: Floats, right: Flags) -> str:
    try:
        accepted = confidence >= calibration.threshold(precision)
    except OptionError as error:
        return str(error)
    return f"{precision} asked: {accepted.mean():.1%} accepted, {right[accepted].mean():.1%} right."


if __name__ == "__main__":
    main()
