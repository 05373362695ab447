"""`POST /extract`, its limits, and who may call it."""

import io
import json
import socket
import sys
from email.message import EmailMessage
from pathlib import Path

import docx
import pytest
from live_server import AS_PAGE, CODE, serving
from reportlab.pdfgen.canvas import Canvas

from genie import Extractor, Field
from genie.cli import main
from genie.data import Input, ResultRow
from genie.server.access import Token
from genie.server.spec import Row

TOKEN = "a-token-for-these-tests"
JSON = {"Content-Type": "application/json"}
DATE = {"name": "day", "type": "date", "description": r"\d\d/\d\d/\d{4}|tomorrow"}


@pytest.fixture
def client(reader, tmp_path):
    with serving(reader, tmp_path / "labels.jsonl", body=100_000, fields=3, batch=4) as client:
        yield client


def post(client, **body):
    return client.post("/extract", content=json.dumps(body), headers=JSON)


def test_a_text_gets_the_usual_row_and_options_hold_for_one_request(client, reader):
    text = "🧾 \ud83d C7 by 04/05/2026"
    row = post(client, text=text, id=3, fields=[CODE]).json()
    fields = [Field(**CODE)]
    assert row == ResultRow.of(Input("", text, 3), reader.read(text, fields), fields).to_dict()
    assert (row["fields"], row["evidence"]["code"][0]["start"]) == ({"code": "C7"}, 4)

    def day(text, **options):
        return post(client, text=text, fields=[DATE], **options).json()["fields"]["day"]

    assert day(text, locale="en_US") == "2026-04-05"
    assert day(text) == "04/05/2026"
    assert day("pay tomorrow", reference_date="2026-03-31") == "2026-04-01"
    marked = post(client, text=text, fields={"code": {"description": "C7"}}, min_confidence=0.8)
    assert marked.json()["needs_review"] == ["code"]


def test_a_batch_keeps_its_order_and_a_schema_describes_names(reader, tmp_path):
    with serving(reader, tmp_path / "l.jsonl", schema=[Field(**CODE), Field(**DATE)]) as client:
        rows = post(client, texts=["C1", {"id": "b", "text": "C2"}, ""], fields=["code"]).json()
        assert post(client, text="C3").json()["fields"] == {"code": "C3", "day": None}
        assert post(client, texts=[]).json() == []
    assert [(row["id"], row["fields"]["code"]) for row in rows] == [
        (None, "C1"),
        ("b", "C2"),
        (None, None),
    ]
    assert list(tmp_path.iterdir()) == []


def test_an_upload_is_read_by_its_format_and_no_request_names_a_path(client, tmp_path):
    word, file = docx.Document(), io.BytesIO()
    word.add_paragraph("Order C41 by 04/05/2026")
    word.save(file)
    form = {"fields": [json.dumps([CODE]), json.dumps(DATE)], "locale": "de_DE"}
    row = client.post("/extract", files={"file": ("a.docx", file.getvalue())}, data=form).json()
    assert (row["id"], row["fields"]) == ("a.docx", {"code": "C41", "day": "2026-05-04"})

    private = tmp_path / "private.txt"
    private.write_text("C99")
    answers = [
        client.post("/extract", files={"file": (str(private), b"C1")}, data=form),
        client.post("/extract", files={"file": (None, str(private))}, data=form),
        client.post("/extract", files={"file": ("rows.csv", b"text\nC1")}, data=form),
        post(client, text=str(private), fields=[CODE]),
        post(client, path=str(private), sha256="0", fields=[CODE]),
        post(client, text="C1", fields=str(private)),
        client.post("/review/page", json={"key": str(private), "number": 1}, headers=AS_PAGE),
    ]
    assert [answer.status_code for answer in answers] == [200, 422, 422, 200, 422, 422, 404]
    assert answers[0].json()["id"] == "private.txt"
    assert answers[3].json()["fields"] == {"code": None}


def test_an_upload_gets_boxes_records_checks_and_what_was_not_read(reader, tmp_path):
    pdf = Canvas(io.BytesIO())
    for y, line in [(700, "shelf 36.00"), (680, "hook 4.50"), (660, "Total 41.50")]:
        pdf.drawString(72, y, line)
    mail = EmailMessage()
    mail.add_attachment(b"PK", "application", "zip", filename="sums.zip")
    mail.add_attachment("Total 2.00")
    line = r"(?P<name>shelf|hook) (?P<amount>\S+)"
    items = {"name": "items", "many": True, "description": line, "fields": ["name", "amount"]}
    total = {"name": "total", "required": True, "description": r"(?<=Total )\S+"}
    form, sums = {"fields": json.dumps([items, total])}, "sum(items.amount) = total"

    with serving(reader, tmp_path / "l.jsonl", checks=["total > 9", "tax > 0"]) as client:
        files = {"file": ("a.pdf", pdf.getpdfdata())}
        row = client.post("/extract", files=files, data=form | {"checks": sums}).json()
        files = {"file": ("a.eml", mail.as_bytes())}
        other = client.post("/extract", files=files, data=form).json()
        shapes = client.get("/openapi.json").json()["components"]["schemas"]
    assert row["fields"]["items"][1] == {"name": "hook", "amount": "4.50"}
    [box] = row["evidence"]["items"][1]["name"]["boxes"]
    assert (box["page"], box["left"]) == (1, pytest.approx(72 / 595, abs=0.01))
    assert (row["checks"], row["needs_review"]) == ({sums: False}, ["items", "total"])
    assert (other["checks"], other["unread"]) == ({"total > 9": False}, ["attachment sums.zip"])
    assert Row(**row).evidence and Row(**other).unread
    assert {"fields", "required"} <= shapes["Field"]["properties"].keys()
    assert "checks" in shapes["One"]["properties"]


@pytest.mark.parametrize("is_tuned", [True, False])
def test_the_examples_in_the_description_run(tmp_path, tiny_base, is_tuned):
    model = Extractor.load(Path(__file__).parents[1] / "format1" / "t5" if is_tuned else tiny_base)
    with serving(model, tmp_path / "l.jsonl") as client:
        body = client.get("/openapi.json").json()["paths"]["/extract"]["post"]["requestBody"]
        examples = [
            one["value"] for one in body["content"]["application/json"]["examples"].values()
        ]
        answers = [client.post("/extract", json=example) for example in examples]
    assert [answer.status_code for answer in answers] == [200, 200]
    assert not any("error" in row for row in answers[1].json())
    assert examples[0]["fields"] == ([one.name for one in model.fields] or ["due date", "amount"])


def test_a_bad_request_is_told_why(client):
    good = {"text": "C1", "fields": [CODE]}
    cases = [
        ({"txet": "C1"}, 422, 'Did you mean "text"'),
        (good | {"text": 5}, 422, '"text": input should be a valid string'),
        ({"text": "C1"}, 422, "no fields of its own"),
        (good | {"fields": []}, 422, "one or more"),
        (good | {"fields": [{"type": "date"}]}, 422, "a field needs a name"),
        (good | {"fields": [{"name": "a", "mnay": True}]}, 422, 'Did you mean "many"'),
        (good | {"fields": [CODE, CODE]}, 422, "given twice"),
        (good | {"checks": ["cdoe = 1"]}, 422, 'Did you mean "code"'),
        (good | {"locale": "xx_YY"}, 422, "unknown locale"),
        (good | {"min_confidence": 80}, 422, "from 0 to 1"),
        (good | {"precision": 0.9}, 422, "not calibrated"),
        ({"texts": ["a", {"text": None}]}, 422, '"texts.1.text"'),
        (good | {"fields": list("abcd")}, 413, "4 fields is past the limit of 3"),
        ({"texts": list("abcde")}, 413, "5 texts is past the limit of 4"),
        (good | {"text": "a" * 100_000}, 413, "limit of 100,000 bytes"),
        (b'{"text": ', 400, "not valid JSON"),
        (b'{"text": "\xe9"}', 400, "not UTF-8"),
        (b"[" * 5000, 422, "nested past the limit"),
        (b'"text"', 422, "expected an object"),
        (iter([b" " * 30_000] * 4), 413, "limit of 100,000 bytes"),
    ]
    for body, status, words in cases:
        content = json.dumps(body) if isinstance(body, dict) else body
        answer = client.post("/extract", content=content, headers=JSON)
        assert (answer.status_code, words in answer.json()["error"]) == (status, True), answer.text
    assert client.post("/extract", data={"text": "C1"}).status_code == 415
    assert client.post("/extract", files={"file": ("a.txt", b"a" * 100_000)}).status_code == 413
    assert post(client, **good).json()["fields"] == {"code": "C1"}


def test_other_sites_can_neither_read_nor_change_anything(client):
    own = str(client.base_url).rstrip("/")
    strangers = [
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Host": "localhost.rebound.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ]
    for headers in strangers:
        for path in ("/extract", "/review/overview"):
            assert client.post(path, json={}, headers=headers | AS_PAGE).status_code == 403
    for headers in ({}, {"Origin": own}, {"Host": "localhost:9"}, {"Host": "[::1]:9"}):
        assert client.post("/review/overview", headers=headers | AS_PAGE).status_code == 200
    page = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    policy = page.headers["Content-Security-Policy"]
    assert page.status_code == 200 and "frame-ancestors 'none'" in policy
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_a_token_that_was_made_guards_the_review_but_not_the_api(client):
    for action in ("overview", "show", "page", "extract", "decide", "train"):
        assert client.post(f"/review/{action}", json={}).status_code == 401
    assert post(client, text="C1", fields=[CODE]).status_code == 200


def test_a_token_guards_all_that_is_the_users(reader, tmp_path):
    with serving(
        reader, tmp_path / "l.jsonl", token=Token(TOKEN), schema=[Field(**CODE)]
    ) as client:
        for path in ("/extract", "/review/overview", "/review/decide"):
            for given in (b"", b"Bearer", f"Bearer {TOKEN}é".encode(), TOKEN.encode()):
                assert client.post(path, headers={"Authorization": given}).status_code == 401
        assert client.get("/health").json() == {"status": "ok", "waiting": 0}
        spec = client.get("/openapi.json").json()
        client.headers.update({"Authorization": f"Bearer {TOKEN}", "Host": "genie.example"})
        assert post(client, text="C1", fields=[CODE]).json()["fields"] == {"code": "C1"}
    assert '"code"' not in json.dumps(spec)
    assert list(spec["paths"]) == ["/extract", "/health"]
    assert spec["paths"]["/extract"]["post"]["security"] == [{"token": []}]


@pytest.mark.parametrize("fault", [RuntimeError, BaseException])
def test_a_fault_puts_no_text_in_the_log(reader, tmp_path, monkeypatch, caplog, capfd, fault):
    def fail(requests, attention):
        raise fault(requests[0].passage.text)

    monkeypatch.setattr(reader._trained.model, "answer", fail)
    text = "a private letter"
    with serving(reader, tmp_path / "l.jsonl") as client:
        assert post(client, text=text, fields=[CODE]).status_code == 500
        assert "RuntimeError" in post(client, texts=[text], fields=[CODE]).json()[0]["error"]
        assert client.get("/extract", params={"text": text}).status_code == 405
    log = caplog.text + "".join(capfd.readouterr())
    assert "in fail" in log and "private" not in log


def test_the_command_refuses_before_it_loads_a_model(tmp_path, monkeypatch, capsys):
    def complaint(*arguments):
        assert main(["serve", "--model", "never-loaded", "--port", "0", *arguments]) == 1
        return capsys.readouterr().err

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GENIE_TOKEN", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in complaint("--port", str(taken.getsockname()[1]))
    Path("mine.jsonl").write_text('{"text": "a", "fields": {"b": "a"}}\n')
    assert "did not write this row" in complaint("--out", "mine.jsonl")
    assert "reads JSON Lines" in complaint("--review", "results.csv")
    Path("token").write_text("short\n")
    assert "16 or more" in complaint("--token-file", "token")
    monkeypatch.setattr(socket, "create_server", None)
    for host in ("0.0.0.0", "::", ""):
        assert "needs a token" in complaint("--host", host)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install ".[serve]"' in complaint()
