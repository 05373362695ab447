"""Concurrent requests share batches; too many are refused, and the server recovers."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from live_server import AS_PAGE, CODE, serving, until

from genie import DataError
from genie.documents import Document, progress
from genie.server import service

LONG = "the city is due to pay " * 3000


class Held:
    """Holds the model inside its first batch, and records the texts of each."""

    def __init__(self, answer):
        self.answer, self.batches, self.release = answer, [], threading.Event()

    def __call__(self, requests, attention):
        if texts := [request.passage.text for request in requests]:
            self.batches.append(texts)
        self.release.wait(60)
        if "poison" in texts:
            raise DataError("this text cannot be read.")
        return self.answer(requests, attention)


@pytest.fixture
def held(reader, tmp_path, monkeypatch):
    model = Held(reader._trained.model.answer)
    monkeypatch.setattr(reader._trained.model, "answer", model)

    @contextmanager
    def start(first="C0", **limits):
        with serving(reader, tmp_path / "l.jsonl", **limits) as client:
            pool = ThreadPoolExecutor(20)

            def send(**body):
                return pool.submit(client.post, "/extract", json={"fields": [CODE]} | body)

            try:
                if first:
                    send(text=first)
                    until(lambda: model.batches)
                yield model, client, send
            finally:
                model.release.set()
                pool.shutdown()

    return start


def wait_for(client, texts):
    until(lambda: client.get("/health").json()["waiting"] == texts)


def wait_until_dropped(client):
    until(lambda: client.post("/extract").status_code == 415)
    # A request's place is free a few turns of the event loop before its work is cancelled.
    client.get("/health")


def start_request(client, body, length, kind="application/json"):
    connection = socket.create_connection((client.base_url.host, client.base_url.port))
    head = f"POST /extract HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}"
    connection.sendall(f"{head}\r\nContent-Length: {length}\r\n\r\n{body}".encode())
    return connection


def test_requests_with_different_fields_share_one_batch(held):
    with held() as (model, client, send):
        fields = [{"name": f"f{n}", "description": rf"C{n}\d"} for n in range(16)]
        sent = [send(text=f"C{n}7 or C{n + 1}8", fields=[fields[n]]) for n in range(16)]
        wait_for(client, 16)
        model.release.set()
        answers = [one.result().json()["fields"] for one in sent]
    assert answers == [{f"f{n}": f"C{n}7"} for n in range(16)]
    assert list(map(len, model.batches)) == [1, 16]


def test_an_error_goes_to_its_own_request_or_row(held):
    with held() as (_, client, send):
        good, bad, batch = send(text="C1"), send(text="poison"), send(texts=["poison", "C2"])
        wait_for(client, 4)
    assert good.result().json()["fields"] == {"code": "C1"}
    assert bad.result().status_code == 422
    rows = [(row.get("error"), row["fields"]) for row in batch.result().json()]
    assert rows == [("this text cannot be read.", {}), (None, {"code": "C2"})]


def test_a_large_batch_does_not_hold_up_a_later_request(held):
    with held() as (model, client, send):
        send(texts=["C1"] * 100)
        wait_for(client, 100)
        send(text="C2")
        wait_for(client, 101)
    assert "C2" in model.batches[1]


@pytest.mark.parametrize(
    "limit", [{"requests": 3}, {"texts": 2}, {"characters": 5}, {"bodies": 220}]
)
def test_overload_is_refused_and_passes(held, limit):
    with held(**limit) as (model, client, send):
        admitted = [send(text="C1"), send(text="C2")]
        wait_for(client, 2)
        refused = send(text="C3").result()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert client.post("/review/overview", headers=AS_PAGE).status_code == 200
        model.release.set()
        assert [one.result().json()["fields"]["code"] for one in admitted] == ["C1", "C2"]
        assert [send(text="C3").result().status_code for _ in range(5)] == [200] * 5


def test_a_client_that_leaves_or_falls_silent_frees_its_place(held):
    body = json.dumps({"text": "C5", "fields": [CODE]})
    with held(requests=2, silence=0.2) as (model, client, send):
        with start_request(client, "{", 2) as silent:
            assert b" 408 " in silent.recv(100)
        with start_request(client, body, len(body)):
            wait_for(client, 1)
        wait_until_dropped(client)
        model.release.set()
        assert send(text="C6").result().status_code == 200
    assert model.batches == [["C0"], ["C6"]]


def test_a_short_request_gets_past_a_long_document(held):
    with held(first=f"{LONG} C9") as (model, client, send):
        short = send(text="C1")
        wait_for(client, 1)
    assert short.result().json()["fields"] == {"code": "C1"}
    assert model.batches[1] == ["C1"] and len(model.batches) > 5


def test_a_long_document_is_not_read_on_once_its_client_has_gone(held):
    body = json.dumps({"text": LONG, "fields": [CODE]})
    with held(first=None, requests=1) as (model, client, send):
        with start_request(client, body, len(body)):
            until(lambda: model.batches)
        wait_until_dropped(client)
        short = send(text="C6")
        wait_for(client, 1)
        model.release.set()
        assert short.result().status_code == 200
    assert [texts[0][:8] for texts in model.batches[1:]] == ["C6"]


def test_ocr_stops_once_its_client_has_gone(held, monkeypatch):
    pages, gone = [], threading.Event()

    def read_scan(file, name):
        for page in (1, 2, 3):
            progress.report(name, page, 3)
            pages.append(page)
            gone.wait(60)
        return Document("C1")

    monkeypatch.setattr(service, "read_stream", read_scan)
    part = '--b\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n{}\r\n'.format
    body = part("fields", "", json.dumps(CODE)) + part("file", '; filename="a.tif"', "II") + "--b--"
    with held(first=None, requests=1) as (model, client, _):
        model.release.set()
        with start_request(client, body, len(body), "multipart/form-data; boundary=b"):
            until(lambda: pages)
        wait_until_dropped(client)
        gone.set()
        form = {"fields": json.dumps(CODE)}
        assert client.post("/extract", files={"file": ("b.tif", b"II")}, data=form).is_success
    assert pages == [1, 1, 2, 3]


@pytest.mark.parametrize("before", [b"", b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"])
def test_a_connection_that_stalls_in_its_headers_is_dropped(held, before):
    with held(silence=1) as (model, client, send):
        slow = send(text="C1")
        with socket.create_connection((client.base_url.host, client.base_url.port), 60) as stalled:
            stalled.sendall(before)
            heard = b""
            while before and not heard.endswith(b"}"):
                heard += stalled.recv(1000)
            stalled.sendall(b"POST /extract HTTP/1.1\r\nHo")
            assert stalled.recv(1000) == b""
        model.release.set()
        assert slow.result().status_code == 200
