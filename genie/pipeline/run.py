"""document → passages → predict → merge → normalise → check → calibrate → result.

There is one batched path, and a single call is a batch of one.
"""

from collections.abc import Iterable, Iterator

from genie.documents.reading import chunks
from genie.models.folder import Trained
from genie.pipeline.calibrate import to_result, verify
from genie.pipeline.check import check
from genie.pipeline.normalise import normalise
from genie.pipeline.passages import Search, search
from genie.pipeline.predictions import Predictions
from genie.pipeline.request import Request
from genie.result import Result

# How much is read ahead of the result that the caller is waiting for.
CHUNK_TOKENS = 12_000


def run(trained: Trained, requests: Iterable[Request], attention: bool = False) -> Iterator[Result]:
    """Lazy and in order."""
    return (to_result(one, trained.calibration) for one in predict(trained, requests, attention))


def predict(
    trained: Trained, requests: Iterable[Request], attention: bool = False
) -> Iterator[Predictions]:
    """All the steps before calibration, which is fitted to what they give."""
    searches = (Search(trained, request) for request in requests)
    for chunk in chunks(searches, lambda one: one.size, CHUNK_TOKENS):
        search(trained.model, chunk, attention)
        found = [check(normalise(one), one.normaliser) for one in chunk]
        yield from verify(trained.verifier, found) if trained.verifier else found
