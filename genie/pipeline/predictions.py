"""What a model says of a document's fields, and how sure it is, made into a result."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from genie.confidence.calibration import Calibration, Features
from genie.confidence.verifier import ValueVerifier
from genie.documents.reading import chunks
from genie.models.folder import Trained
from genie.normalize import KINDS, Conventions, Normaliser
from genie.pipeline.passages import Reading, read
from genie.pipeline.values import Made, Values
from genie.result import Evidence, Result
from genie.schema import FieldSpec

# How much is read ahead of the result that the caller is waiting for.
CHUNK_TOKENS = 12_000


@dataclass(frozen=True)
class Request:
    """One checked request. threshold: the confidence below which an answer needs review."""

    text: str
    specs: Mapping[str, FieldSpec]
    conventions: Conventions
    threshold: float | None = None


class Claim(NamedTuple):
    """That a field has a value or, with no evidence, that it has none."""

    name: str
    evidence: Evidence | None
    signals: Features


class Claims(NamedTuple):
    ask: Request
    claims: list[Claim]
    share_read: float

    def result(self, calibration: Calibration | None) -> Result:
        specs, threshold = self.ask.specs, self.ask.threshold
        evidence: dict[str, list[Evidence]] = {name: [] for name in specs}
        absent, doubted = {}, {}
        for name, found, signals in self.claims:
            sure = round(calibration.probability(signals) if calibration else signals.confidence, 4)
            is_open = found is not None and found.method == "ambiguous"
            if is_doubted := threshold is not None and (is_open or sure < threshold):
                doubted[name] = True
            if found is None:
                absent[name] = sure
            else:
                marked = replace(found, status="review" if is_doubted else "accepted")
                evidence[name].append(
                    replace(found if threshold is None else marked, confidence=sure)
                )
        values = {n: [e.value for e in own if e.value is not None] for n, own in evidence.items()}
        return Result(
            {n: own if specs[n].field.many else next(iter(own), None) for n, own in values.items()},
            evidence,
            self.share_read,
            absent,
            None if threshold is None else list(doubted),
        )


def claims_of(
    trained: Trained, asks: Iterable[Request], attention: bool = False
) -> Iterator[Claims]:
    """Lazy, batched and in order."""
    readings = (
        (ask, Reading(trained, Normaliser(ask.text, ask.conventions), list(ask.specs.values())))
        for ask in asks
    )
    for chunk in chunks(readings, lambda pair: pair[1].size, CHUNK_TOKENS):
        read(trained, [reading for _, reading in chunk], attention)
        found = [_claims(ask, reading) for ask, reading in chunk]
        yield from checked(trained.checker, found) if trained.checker else found


def checked(checker: ValueVerifier, found: Sequence[Claims]) -> list[Claims]:
    """The same claims, each quoted one with the verifier's support."""
    pairs = {
        id(claim): checker.pair(own.ask.text, claim.signals.field, (evidence.start, evidence.end))
        for own in found
        for claim in own.claims
        if (evidence := claim.evidence) and claim.signals.field in checker.names
        if evidence.start is not None and evidence.end is not None
    }
    support = dict(zip(pairs, checker.support(list(pairs.values())), strict=True))

    def supported(claim: Claim) -> Claim:
        return claim._replace(signals=claim.signals._replace(support=support.get(id(claim), 0.0)))

    return [own._replace(claims=list(map(supported, own.claims))) for own in found]


def _claims(ask: Request, reading: Reading) -> Claims:
    values, claims = Values(reading.normaliser), []
    for name, spec in ask.specs.items():
        made = values.make(spec, reading.answers(spec))
        claims += [Claim(name, one.evidence, _signals(spec, one, reading)) for one in made]
        if not made:
            claims.append(Claim(name, None, Features(spec.field.name, True, reading.absence(spec))))
    return Claims(ask, claims, reading.share_read())


def _signals(spec: FieldSpec, made: Made, reading: Reading) -> Features:
    evidence, answer = made
    return Features(
        spec.field.name,
        absent=False,
        confidence=answer.confidence,
        lowest=max(answer.lowest, answer.confidence),
        rival=reading.rival(spec, answer),
        unquoted=evidence.start is None,
        rewritten=evidence.method == "rewritten",
        unparsed=evidence.method == "ambiguous"
        or (spec.field.type in KINDS and evidence.method == "copied"),
    )
