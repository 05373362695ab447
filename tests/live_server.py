"""A real server on a free loopback port, in a thread of the tests' own process."""

import json
import threading
import time
from contextlib import contextmanager

import httpx

from genie import Extractor
from genie.server.access import Token
from genie.server.admission import Limits
from genie.server.app import create_app
from genie.server.listening import address, listen, server_for
from genie.server.review.labels import Labels
from genie.server.review.session import ReviewSession
from genie.server.review.training import Training
from genie.server.review.values import Forms
from genie.server.service import Service

MADE = Token("a-token-that-the-server-made", is_made=True)
AS_PAGE = {"Authorization": f"Bearer {MADE.secret}"}
# The description is what the `reader` fixture's model looks for.
CODE = {"name": "code", "description": r"C\d+"}


@contextmanager
def serving(
    extractor, labels, items=(), schema=(), token=MADE, checks=(), train=(), port=0, **limits
):
    """train: arguments for `genie train`."""
    service = Service(lambda: extractor, Limits(**limits), schema, checks)
    learnt = list(extractor.task().specs.values()) if service.model().fields else []
    session = ReviewSession(Labels(labels), Forms(schema, learnt), items, checks=checks)
    training = Training(session, Extractor.load, service.limits, train)
    server = server_for(create_app(service, session, training, token), service.limits.silence)
    with listen("127.0.0.1", port, token) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            # It speaks no TLS, and loading the certificates would take longer than most tests.
            with httpx.Client(
                base_url=address(listener), timeout=60, trust_env=False, verify=False
            ) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def write_rows(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def proposed(text, quote, confidence, **keys):
    """An entry of evidence, as `genie extract` writes it."""
    start = text.index(quote)
    place = {"text": quote, "start": start, "end": start + len(quote)}
    return {"value": quote, **place, "confidence": confidence, "method": "copied", **keys}


def result(name, text, /, absent=(), lists=(), **evidence):
    values = {key: [e["value"] for e in found if e["value"]] for key, found in evidence.items()}
    fields = {key: own if key in lists else next(iter(own), None) for key, own in values.items()}
    fields |= dict.fromkeys(dict(absent))
    return {
        "id": name,
        "text": text,
        "fields": fields,
        "evidence": evidence,
        "absent": dict(absent),
    }


def saved(path):
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return {row["id"]: row["fields"] for row in rows}
