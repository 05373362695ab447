"""`genie train`: fine-tune a model on (text, values) rows."""

import argparse
from contextlib import nullcontext
from dataclasses import fields
from typing import Any

from genie.cli.options import add_shared
from genie.cli.terminal import telling_ocr


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "train",
        help="fine-tune a model on your rows",
        description="Fine-tune a model on (text, values) rows. The same command resumes it.",
    )
    parser.add_argument("data", metavar="DATA", help="the rows: a data file, or hf:NAME")
    parser.add_argument("--out", metavar="DIR", required=True, help="the model folder to write")
    parser.add_argument("--dev", metavar="DATA", help="development rows (default: some of DATA)")
    parser.add_argument(
        "--group-by", metavar="NAME", help="keep rows with the same NAME on one side of the split"
    )
    parser.add_argument(
        "--minutes", metavar="N", type=float, help="the most time to take (default: 30)"
    )
    parser.add_argument(
        "--partly-labelled",
        action="store_true",
        help="in (text, field, value) rows, a field with no row is not labelled, not absent",
    )
    parser.add_argument("--quiet", action="store_true", help="print nothing but errors")
    model = parser.add_argument_group("the model")
    model.add_argument(
        "--arch",
        metavar="NAME",
        help="t5 (default), lstm or tagger; for summaries, summarunner or bertsumext; "
        "for pairs of sentences, nli",
    )
    model.add_argument(
        "--base",
        metavar="NAME",
        help="fast, default, a Hub id or a folder to start from (default: chosen by the rows and "
        'the time); "bilstm" is a tagger from scratch; '
        "nli also takes a GloVe file",
    )
    model.add_argument("--lora", action="store_true", help="train LoRA weights only (t5)")
    model.add_argument(
        "--layout", metavar="NAME", help="joint, read-once or per-field (default: the base's)"
    )
    model.add_argument("--attention", metavar="NAME", help="dot (default), additive or none (lstm)")
    model.add_argument(
        "--selector",
        metavar="NAME",
        help="for long documents: auto (default), tfidf, summarunner, bertsumext or none",
    )
    model.add_argument(
        "--segments", action="store_true", help="alternate segment embeddings (bertsumext)"
    )
    model.add_argument(
        "--sentence-layers", metavar="N", type=int, help="layers over the sentences (bertsumext)"
    )
    model.add_argument("--pooling", metavar="NAME", help="attention (default) or mean (nli)")
    model.add_argument(
        "--remove-shared", action="store_true", help="leave out words in both sentences (nli)"
    )
    model.add_argument("--epochs", metavar="N", type=float, help="passes over the rows, at most")
    model.add_argument("--learning-rate", metavar="R", type=float, help="the peak learning rate")
    model.add_argument("--seed", metavar="N", type=int, help="for the split and the order of rows")
    add_shared(parser)


def run(args: argparse.Namespace) -> int:
    from genie.tasks.train import train
    from genie.trainer.options import TrainOptions

    given = {option.name: getattr(args, option.name) for option in fields(TrainOptions)}
    options = {name: value for name, value in given.items() if value is not None}
    with nullcontext() if args.quiet else telling_ocr():
        train(args.data, args.out, dev=args.dev, schema=args.schema, **options)
    return 0
