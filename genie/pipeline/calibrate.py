"""Give each prediction its confidence, and make the result."""

from collections.abc import Sequence
from dataclasses import replace

from genie.confidence.calibration import Calibration
from genie.confidence.verifier import ValueVerifier
from genie.pipeline.normalise import Prediction, Predictions
from genie.result import Evidence, Result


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

    return [own._replace(items=list(map(supported, own.items))) for own in found]


def to_result(found: Predictions, calibration: Calibration | None) -> Result:
    specs, threshold = found.request.task.specs, found.request.task.threshold
    evidence: dict[str, list[Evidence]] = {name: [] for name in specs}
    absent, doubted = {}, {}
    for name, own, features in found.items:
        sure = round(calibration.probability(features) if calibration else features.confidence, 4)
        is_open = own is not None and own.method == "ambiguous"
        if is_doubted := threshold is not None and (is_open or sure < threshold):
            doubted[name] = True
        if own is None:
            absent[name] = sure
        else:
            marked = replace(own, status="review" if is_doubted else "accepted")
            evidence[name].append(replace(own if threshold is None else marked, confidence=sure))
    values = {n: [e.value for e in own if e.value is not None] for n, own in evidence.items()}
    return Result(
        {n: own if specs[n].field.many else next(iter(own), None) for n, own in values.items()},
        evidence,
        found.share_read,
        absent,
        None if threshold is None else list(doubted),
        found.request.document.unread,
    )
