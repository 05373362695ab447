"""`genie serve` under load: throughput and latency, overload, a long text, and memory.

Every answer is checked against the library's.
"""

import argparse
import asyncio
import json
import random
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import numpy as np
import psutil
from tabulate import tabulate

import genie
from genie.data import read_rows
from genie.server.admission import Limits

TINY = str(Path(__file__).parent.parent / "tests" / "format1" / "t5")
NAMES = ("Anna Weber", "Ben Okafor", "Cara Lind", "Dev Rao", "Eli Moreno")
FIELDS = ("due date", "amount", "payee")
MEMORY_SAMPLES = 10

Body = dict[str, Any]


class Server(NamedTuple):
    port: int
    process: psutil.Process


class Reply(NamedTuple):
    sent: Body
    status: int
    row: Body
    seconds: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="for throughput and overload (default: the default model)")
    parser.add_argument("--data", help="rows whose texts are sent (default: made sentences)")
    parser.add_argument("--requests", type=int, default=128, help="for each number of clients")
    parser.add_argument("--fields", type=int, default=2, choices=(1, 2, 3), help="in a request")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--overload", type=int, default=2 * Limits().requests, help="at once")
    parser.add_argument("--memory-model", default=TINY, help="(default: a tiny T5 from the tests)")
    parser.add_argument("--memory-requests", type=int, default=10_000)
    args = parser.parse_args()

    texts = [row.text for row in read_rows(args.data)] if args.data else None
    wrong = _speed(args, texts) if args.requests else 0
    wrong += _memory(args) if args.memory_requests else 0
    sys.exit(f"{wrong} answers were wrong." if wrong else 0)


def _speed(args: argparse.Namespace, texts: Sequence[str] | None) -> int:
    extractor = genie.Extractor.load(args.model)
    bodies = _bodies(extractor, texts, args.fields)
    sent = [next(bodies) for _ in range(args.requests)]
    expected, lines, wrong = _expected(extractor, sent), [], 0
    with _serve(args.model) as server:
        _load(server, [next(bodies) for _ in range(args.clients)], args.clients)
        for clients in (1, args.clients):
            replies, seconds = _load(server, sent, clients)
            p50, p99 = np.percentile([1000 * reply.seconds for reply in replies], [50, 99])
            right = sum(_is_right(reply, expected) for reply in replies)
            lines.append((clients, len(sent) / seconds, p50, p99, f"{right} of {len(sent)}"))
            wrong += len(sent) - right
        print(tabulate(lines, ("Clients", "Requests/s", "p50 ms", "p99 ms", "Right"), "github"))
        print(f"\n{args.clients} clients get {lines[1][1] / lines[0][1]:.2f} times the throughput.")
        wrong += _overload(server, sent, expected, args.overload)
        return wrong + _behind_a_long_text(server, sent[:8], expected)


def _behind_a_long_text(server: Server, sent: Sequence[Body], expected: Body) -> int:
    """Short requests while a megabyte is being read, and once its client has gone."""
    long = json.dumps(sent[0] | {"text": "Nothing in this line is asked for.\n" * 30_000}).encode()
    with socket.create_connection(("127.0.0.1", server.port)) as client:
        client.sendall(_head(long) + long)
        time.sleep(0.5)
        behind, _ = _load(server, sent, 1)
    after, _ = _load(server, sent, 1)
    for when, replies in (("Behind 1 MB of text", behind), ("Once its client has gone", after)):
        p50, most = np.percentile([1000 * reply.seconds for reply in replies], [50, 100])
        print(f"{when}: p50 {p50:.0f} ms, at most {most:.0f} ms.")
    return sum(not _is_right(reply, expected) for reply in [*behind, *after])


def _overload(server: Server, sent: Sequence[Body], expected: Body, clients: int) -> int:
    replies, _ = _load(server, [sent[n % len(sent)] for n in range(clients)], clients)
    refused = [1000 * reply.seconds for reply in replies if reply.status == 503]
    after, _ = _load(server, sent[:8], 1)
    print(
        f"{clients} at once: {dict(Counter(reply.status for reply in replies))}; "
        f"a refusal took at most {max(refused, default=0):.0f} ms. "
        f"Afterwards: {dict(Counter(reply.status for reply in after))}, "
        f"p50 {1000 * np.median([reply.seconds for reply in after]):.0f} ms.\n"
    )
    admitted = [reply for reply in replies if reply.status != 503]
    return sum(not _is_right(reply, expected) for reply in [*admitted, *after])


def _memory(args: argparse.Namespace) -> int:
    extractor = genie.Extractor.load(args.memory_model)
    bodies, step = _bodies(extractor, None, args.fields), args.memory_requests // MEMORY_SAMPLES
    lines, wrong = [], 0
    with _serve(args.memory_model) as server:
        for sample in range(1, MEMORY_SAMPLES + 1):
            sent = [next(bodies) for _ in range(step)]
            replies, _ = _load(server, sent, args.clients)
            expected = _expected(extractor, sent)
            right = sum(_is_right(reply, expected) for reply in replies)
            lines.append((sample * step, server.process.memory_info().rss / 1e6, right))
            wrong += step - right
    print(tabulate(lines, ("Requests", "Resident MB", "Right"), "github", ".1f"))
    return wrong


def _bodies(extractor: genie.Extractor, texts: Sequence[str] | None, asked: int) -> Iterator[Body]:
    """A model's own fields; for one that has none, `asked` of three, so that requests differ."""
    chance = random.Random(0)
    for number in count():
        made = (
            f"Order {10_000 + number}: pay {chance.randrange(10, 999)}.{chance.randrange(10, 99)} "
            f"USD to {chance.choice(NAMES)} by {chance.randrange(1, 29)} March 2026."
        )
        fields = None if extractor.fields else chance.sample(FIELDS, asked)
        yield {
            "id": number,
            "text": texts[number % len(texts)] if texts else made,
            "fields": fields,
        }


def _expected(extractor: genie.Extractor, sent: Sequence[Body]) -> Body:
    results = extractor.read_each(extractor.ask(body["text"], body["fields"]) for body in sent)
    return {body["id"]: result.fields for body, result in zip(sent, results, strict=True)}


def _is_right(reply: Reply, expected: Body) -> bool:
    wanted = (reply.sent["id"], reply.sent["text"], expected[reply.sent["id"]])
    return tuple(map(reply.row.get, ("id", "text", "fields"))) == wanted


@contextmanager
def _serve(model: str | None) -> Iterator[Server]:
    command = [sys.executable, "-m", "genie", "serve", "--port", "0"]
    command += ["--model", model] if model else []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            for line in process.stderr or ():
                if line.startswith("Page:"):
                    yield Server(urlsplit(line.split()[1]).port or 0, psutil.Process(process.pid))
                    return
                print(line, end="", file=sys.stderr)
            sys.exit("The server did not start.")
        finally:
            process.terminate()


def _load(server: Server, sent: Sequence[Body], clients: int) -> tuple[list[Reply], float]:
    """Each client keeps a connection, and sends its next request once it has an answer."""
    waiting, replies = iter(sent), []

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        for body in waiting:
            replies.append(await _request(reader, writer, body))
        writer.close()

    async def everyone() -> None:
        await asyncio.gather(*(client() for _ in range(clients)))

    started = time.perf_counter()
    asyncio.run(everyone())
    return replies, time.perf_counter() - started


def _head(body: bytes) -> bytes:
    head = "POST /extract HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
    return f"{head}\r\nContent-Length: {len(body)}\r\n\r\n".encode()


async def _request(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, body: Body) -> Reply:
    """By hand, since an HTTP library would take a good share of the cores being measured."""
    data, started = json.dumps(body).encode(), time.perf_counter()
    writer.write(_head(data) + data)
    words = (await reader.readuntil(b"\r\n\r\n")).lower().split()
    row = json.loads(await reader.readexactly(int(words[words.index(b"content-length:") + 1])))
    return Reply(body, int(words[1]), row, time.perf_counter() - started)


if __name__ == "__main__":
    main()
