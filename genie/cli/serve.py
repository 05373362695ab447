"""`genie serve`: an HTTP API, and a page on which results are corrected into training rows."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genie.cli.options import add_dtype, add_shared
from genie.cli.terminal import tell
from genie.errors import OptionError

if TYPE_CHECKING:
    from fastapi import FastAPI

    from genie.extractor import Extractor
    from genie.server.access import Token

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
    parser.add_argument(
        "--base",
        metavar="NAME",
        help="what training from the page starts from",
    )
    network = parser.add_argument_group("the address")
    network.add_argument("--port", metavar="N", type=int, default=8000, help="(default: 8000)")
    network.add_argument(
        "--host", default="127.0.0.1", help="any but loopback needs a token (default: %(default)s)"
    )
    network.add_argument(
        "--token-file", metavar="FILE", help="the token that clients must send; or set GENIE_TOKEN"
    )
    parser.add_argument("--check", action="append", default=[], metavar="RULE")
    add_dtype(parser)
    add_shared(parser)


def run(args: argparse.Namespace) -> int:
    if not all(map(find_spec, _EXTRA)):
        raise OptionError(
            '`genie serve` needs the "serve" extra. In Genie\'s folder, run: pip install ".[serve]"'
        )
    from genie.server.admission import Limits
    from genie.server.listening import address, listen, read_token, server_for

    token = read_token(args.token_file)
    with listen(args.host, args.port, token) as listener:
        app, url = _app(args, token), address(listener)
        # A browser sends no server what follows the #.
        page = f"{url}/#token={token.secret}" if token.is_made else url
        tell(f"Page: {page}\nAPI:  {url}/docs\nDecisions are saved in {args.out}. Ctrl-C stops.")
        server_for(app, Limits().silence).run([listener])
    return 0


def _app(args: argparse.Namespace, token: "Token") -> "FastAPI":
    from genie.checks import parse_checks
    from genie.data import read_checks, read_schema
    from genie.data.output import check_writable
    from genie.normalize import Conventions
    from genie.server.admission import Limits
    from genie.server.app import create_app
    from genie.server.review.items import read_items
    from genie.server.review.labels import Labels
    from genie.server.review.session import ReviewSession
    from genie.server.review.training import Training
    from genie.server.review.values import Forms
    from genie.server.service import Service

    def load(model: str | Path | None) -> "Extractor":
        from genie.extractor import Extractor

        return Extractor.load(
            model,
            device=args.device,
            dtype=args.dtype,
            locale=args.locale,
            reference_date=args.reference_date,
        )

    conventions = Conventions(args.locale, args.reference_date)
    schema = read_schema(args.schema) if args.schema else ()
    checks = [*(read_checks(args.schema) if args.schema else ()), *args.check]
    items = read_items(Path(args.review), args.text_column) if args.review else []
    labels = Labels(Path(args.out))
    labels.rows()
    if items:
        check_writable(labels.path)
    service, forms = Service(lambda: load(args.model), Limits(), schema, checks), Forms(schema)
    # Reviewing needs no model, so the default one waits until a document is pasted.
    if args.model or not items:
        model = service.model()
        forms.learnt = list(model.task().specs.values()) if model.fields else []
        if schema or model.fields:
            model.task(schema or None, checks=checks)
    written = Path(args.review).stat().st_mtime if args.review else 0.0
    session = ReviewSession(labels, forms, items, written, conventions, checks)
    if items:
        parse_checks(checks, forms.fields)
    passed = {name: getattr(args, name) for name in ("base", "device", "locale", "reference_date")}
    if len(locales := {item.row.locale for item in items if item.row.fields}) == 1:
        passed["locale"] = args.locale or locales.pop()
    arguments = [f"--{name.replace('_', '-')}={value}" for name, value in passed.items() if value]
    return create_app(service, session, Training(session, load, service.limits, arguments), token)
