"""Choose a model's null bias and fit its calibration, on the written corpus's development part."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from genie import Document
from genie.confidence.calibration import Calibration, logit
from genie.metrics import f1_score
from genie.models.loading import load_model
from genie.models.protocol import Answer, Model, Query
from genie.normalize import Conventions
from genie.pipeline.calibrate import to_result
from genie.pipeline.request import Request, Task
from genie.pipeline.run import predict
from genie.schema import FieldSpec
from genie.trainer.calibration import fit_calibration, scored_answers
from training.default.held_out import cases, false_share
from training.markup import written

NULL_BIASES = (0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0)
# The greatest bias is taken that leaves F1 within this much of its best.
F1_GIVEN_UP = 1.0


class _Rebiased:
    """Keeps a model's answers, and gives them again as a null bias would turn them."""

    def __init__(self, model: Model) -> None:
        self._model, self.null_bias = model, 0.0
        self._kept: dict[object, list[list[Answer]]] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def answer(self, queries: Sequence[Query], attention: bool) -> list[list[list[Answer]]]:
        keys = [(query.passage.ids, query.passage.text, tuple(query.specs)) for query in queries]
        new = {
            key: query for key, query in zip(keys, queries, strict=True) if key not in self._kept
        }
        self._kept.update(zip(new, self._model.answer(list(new.values()), attention), strict=True))
        return [list(map(self._turned, self._kept[key])) for key in keys]

    def _turned(self, answers: list[Answer]) -> list[Answer]:
        first = answers[0]
        before = first.confidence if first.is_absent else first.absence
        after = 1 / (1 + math.exp(-logit(before) - self.null_bias))
        if first.is_absent or after >= 0.5:
            return [Answer(None, None, after)]
        return [
            first._replace(confidence=first.confidence * (1 - after) / (1 - before)),
            *answers[1:],
        ]


def calibrate(folder: Path) -> tuple[float, Calibration]:
    trained = load_model(folder, None)
    model: Any = _Rebiased(trained.model)
    rows, asked = zip(*cases(written("dev")), strict=True)
    requests = [
        Request(Document.plain(row.text), Task({f.name: FieldSpec(f) for f in own}, Conventions()))
        for row, own in zip(rows, asked, strict=True)
    ]
    found, scores = {}, {}
    for bias in NULL_BIASES:
        model.null_bias = bias
        found[bias] = list(predict(replace(trained, model=model), requests))
        given = [to_result(one, None).fields for one in found[bias]]
        scores[bias] = f1_score(rows, given, match="value")
        print(f"Null bias {bias}: F1 {scores[bias]:.1f}, {false_share(rows, given):.1f}% false")
    bias = max(bias for bias, f1 in scores.items() if f1 >= max(scores.values()) - F1_GIVEN_UP)
    # Users name other fields, so nothing is learnt of any one field.
    judged = scored_answers(rows, found[bias], "value")
    calibration, loss = fit_calibration(
        [one._replace(features=one.features._replace(field="")) for one in judged]
    )
    print(f"Null bias {bias}; {len(judged)} answers, log loss {loss:.3f}: {calibration.weights}")
    return bias, calibration
