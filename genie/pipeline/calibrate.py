"""Give each prediction its confidence, and make the result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from genie.confidence.calibration import Calibration
from genie.confidence.verifier import ValueVerifier
from genie.pipeline.predictions import Prediction, Predictions
from genie.result import Result, Status, Value
from genie.schema import FieldSpec


def verify(verifier: ValueVerifier, found: Sequence[Predictions]) -> list[Predictions]:
    """The same predictions, each quoted one with the verifier's support."""
    pairs = {
        id(one): verifier.pair(own.request.text, one.features.field, span)
        for own in found
        for one in own.items
        if (span := one.span) and one.features.field in verifier.names
    }
    support = dict(zip(pairs, verifier.support(list(pairs.values())), strict=True))

    def supported(one: Prediction) -> Prediction:
        return one._replace(features=one.features._replace(support=support.get(id(one), 0.0)))

    return [replace(own, items=list(map(supported, own.items))) for own in found]


def to_result(found: Predictions, calibration: Calibration | None) -> Result:
    document, task, _ = found.request
    specs, threshold = task.specs, task.threshold
    evidence: dict[str, list[Any]] = {name: [] for name in specs}
    absent, doubted = {}, {}
    for one in found.items:
        sure = calibration.probability(one.features) if calibration else one.features.confidence
        sure = round(sure * (document.confidence(*one.span) if one.span else 1), 4)
        if is_doubted := one.doubted or sure < (threshold or 0):
            doubted[one.name] = True
        if one.evidence is None:
            absent[one.name] = sure
            continue
        passed: Status | None = None if threshold is None else "accepted"
        marked = replace(one.evidence, confidence=sure, status="review" if is_doubted else passed)
        own = evidence[one.name]
        if one.column is None:
            own.append(marked)
            continue
        if len(own) == one.place:
            own.append(dict.fromkeys(column.field.name for column in specs[one.name].columns))
        own[-1][one.column] = marked
    return Result(
        {name: _value(specs[name], own) for name, own in evidence.items()},
        evidence,
        found.share_read,
        absent,
        list(doubted) if doubted or threshold is not None else None,
        document.unread,
        found.checks,
        found.request.conventions.today,
    )


def _value(spec: FieldSpec, evidence: Sequence[Any]) -> Value:
    values = [
        {name: cell and cell.value for name, cell in one.items()} if spec.columns else one.value
        for one in evidence
    ]
    return values if spec.field.many else next(iter(values), None)
