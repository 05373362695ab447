"""Calibrate the default model on the development part of the held-out sources."""

import argparse
from pathlib import Path

from pydantic import TypeAdapter

from genie.confidence.calibration import Calibration
from genie.models.adapter import CALIBRATION
from genie.models.loading import load_model
from genie.normalize import Conventions
from genie.pipeline.predictions import Request, claims_of
from genie.schema import Field, FieldSpec
from genie.trainer.calibrator import cases_of, fit_calibration
from training.default.held_out import held_out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--out", type=Path, default=CALIBRATION)
    args = parser.parse_args()

    rows = [row for own in held_out(args.corpora, "dev").values() for row in own]
    asks = (
        Request(
            row.text, {name: FieldSpec(Field(name, "text")) for name in row.fields}, Conventions()
        )
        for row in rows
    )
    cases = cases_of(rows, list(claims_of(load_model(None, None), asks)), "loose")
    # Users name other fields, so nothing is learnt of any one field.
    calibration, loss = fit_calibration(
        [case._replace(signals=case.signals._replace(field="")) for case in cases]
    )
    args.out.write_bytes(TypeAdapter(Calibration).dump_json(calibration))
    print(f"{len(cases)} answers, log loss {loss:.3f}: {calibration.weights}")


if __name__ == "__main__":
    main()
