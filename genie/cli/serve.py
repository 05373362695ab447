"""`genie serve`: an HTTP API, and a page on which results are corrected into training rows."""

import argparse
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genie.cli.options import add_dtype, add_shared
from genie.cli.terminal import tell
from genie.errors import OptionError

if TYPE_CHECKING:
    from fastapi import FastAPI

    from genie.extractor import Extractor

_EXTRA = ("fastapi", "fastapi_swagger", "python_multipart", "uvicorn")


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "serve",
        help="run an HTTP API and a review page",
        description="Run an HTTP API, and a page that turns your corrections into training rows.",
        epilog="Example: genie serve --review results.jsonl",
    )
    parser.add_argument("-m", "--model", metavar="DIR", help="a model's folder or Hub id")
    parser.add_argument("--review", metavar="RESULTS", help="JSON Lines from `genie extract`")
    parser.add_argument(
        "-o",
        "--out",
        metavar="FILE",
        default="genie-labels.jsonl",
        help="the rows file in which decisions are saved (default: %(default)s)",
    )
    network = parser.add_argument_group("the address")
    network.add_argument("--port", metavar="N", type=int, default=8000, help="(default: 8000)")
    network.add_argument(
        "--host", default="127.0.0.1", help="any but loopback needs a token (default: %(default)s)"
    )
    network.add_argument(
        "--token-file", metavar="FILE", help="the token that clients must send; or set GENIE_TOKEN"
    )
    add_dtype(parser)
    add_shared(parser)


def run(args: argparse.Namespace) -> int:
    if not all(map(find_spec, _EXTRA)):
        raise OptionError(
            '`genie serve` needs the "serve" extra. In Genie\'s folder, run: pip install ".[serve]"'
        )
    from genie.server.listening import address, listen, read_token, server_for

    token = read_token(args.token_file)
    with listen(args.host, args.port, token) as listener:
        app, url = _app(args, token), address(listener)
        tell(f"Page: {url}\nAPI:  {url}/docs\nDecisions are saved in {args.out}. Ctrl-C stops.")
        server_for(app).run([listener])
    return 0


def _app(args: argparse.Namespace, token: str | None) -> "FastAPI":
    from genie.data import read_schema
    from genie.data.output import check_writable
    from genie.normalize import Conventions
    from genie.server.admission import Limits
    from genie.server.app import create_app
    from genie.server.review.labels import Labels
    from genie.server.review.proposals import read_results
    from genie.server.review.session import ReviewSession
    from genie.server.service import Service

    @cache
    def load() -> "Extractor":
        from genie.extractor import Extractor

        return Extractor.load(
            args.model,
            device=args.device,
            dtype=args.dtype,
            locale=args.locale,
            reference_date=args.reference_date,
        )

    conventions = Conventions(args.locale, args.reference_date)
    schema = read_schema(args.schema) if args.schema else ()
    cases = read_results(Path(args.review), args.text_column) if args.review else []
    labels = Labels(Path(args.out))
    labels.rows()
    if cases:
        check_writable(labels.path)
    # Reviewing needs no model, so the default one waits until a document is pasted.
    learnt = load().fields if args.model or not cases else ()
    if schema and args.model:
        load().task(schema)
    session = ReviewSession(labels, cases, schema or learnt, conventions)
    return create_app(Service(load, schema, Limits()), session, token)
