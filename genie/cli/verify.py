"""`genie verify`: whether each premise entails its hypothesis, contradicts it, or neither."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain, tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genie.cli.documents import out_file
from genie.cli.options import add_device
from genie.cli.terminal import inert, tell
from genie.errors import DataError, OptionError

if TYPE_CHECKING:
    from genie.tasks.nli.judgement import Judgement
    from genie.tasks.nli.rows import PairRow

_ERRORS_TOLD = 10


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "verify",
        help="say whether a premise entails a hypothesis",
        description="Label pairs of sentences as entailment, neutral or contradiction. A terminal "
        "gets plain text; a pipe or --out gets JSON Lines.",
        epilog='Example: genie verify -m runs/nli --premise "A dog runs." --hypothesis "It moves."',
    )
    parser.add_argument(
        "inputs", nargs="*", metavar="DATA", help='rows with a "premise" and a "hypothesis"'
    )
    parser.add_argument("--premise", metavar="TEXT", help="what is known, given in place")
    parser.add_argument("--hypothesis", metavar="TEXT", help="the statement to check against it")
    parser.add_argument(
        "-m", "--model", metavar="DIR", required=True, help="an NLI model's folder or Hub id"
    )
    parser.add_argument("-o", "--out", metavar="FILE", help="write JSON Lines to this .jsonl file")
    parser.add_argument("--overwrite", action="store_true", help="replace --out if it exists")
    add_device(parser)


def run(args: argparse.Namespace) -> int:
    if out := out_file(args):
        _check_out(out, args)
    rows, ahead = tee(_rows(args))

    from genie.tasks.nli.verifier import Verifier

    verifier = Verifier.load(args.model, device=args.device)
    judgements = verifier.verify_many((r.premise, r.hypothesis) for r in ahead if not r.error)
    count = failed = 0
    with _writer(out, shows=args.out is None and sys.stdout.isatty()) as write:
        for row in rows:
            write(row, None if row.error else next(judgements))
            count, failed = count + 1, failed + bool(row.error)
            if row.error and failed <= _ERRORS_TOLD:
                tell(f"genie: {row.error}")
    if failed:
        tell(f"genie: {failed:,} of {count:,} pairs could not be read.")
    if out:
        tell(f"Wrote {count:,} row{'s' * (count != 1)} to {out}.")
    return 1 if failed else 0


def _rows(args: argparse.Namespace) -> Iterator["PairRow"]:
    """Raises if none can be read, so call it before loading a model."""
    from genie.tasks.nli.judgement import checked_sentence
    from genie.tasks.nli.rows import PairRow, read_pairs_to_judge

    in_place = {"premise": args.premise, "hypothesis": args.hypothesis}
    given = [checked_sentence(role, text) for role, text in in_place.items() if text is not None]
    if len(given) == 1 or not (given or args.inputs):
        raise OptionError("give both --premise and --hypothesis, or name a file of pairs.")
    literal = [PairRow(given[0], given[1])] if given else []
    rows, ahead = tee(chain(literal, *map(read_pairs_to_judge, args.inputs)))
    if all(row.error for row in ahead):
        raise DataError(next((row.error for row in rows), "the input has no rows. Add a pair."))
    return rows


def _check_out(out: Path, args: argparse.Namespace) -> None:
    from genie.data.datasets import JSON_LINES
    from genie.data.output import check_writable

    if out.suffix.lower() not in JSON_LINES:
        raise DataError(f"{out}: judgements are JSON Lines. Give --out a name ending in .jsonl.")
    check_writable(out)
    if not out.exists():
        return
    if any(Path(name).exists() and out.samefile(name) for name in args.inputs):
        raise DataError(f"{out} is also an input. Give --out another name.")
    if out.stat().st_size and not args.overwrite:
        raise DataError(f"{out} exists. Give --out another name, or add --overwrite.")


@contextmanager
def _writer(
    out: Path | None, shows: bool
) -> Iterator[Callable[["PairRow", "Judgement | None"], object]]:
    from genie.data.output import json_line
    from genie.tasks.nli.rows import judged_row

    if shows:
        yield _show
        return
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("wb") if out else nullcontext(sys.stdout.buffer) as file:
        yield lambda *both: file.write(f"{json_line(judged_row(*both))}\n".encode())


def _show(row: "PairRow", judgement: "Judgement | None") -> None:
    if judgement is None:
        return
    if row.origin:
        print(inert(f"{row.origin}: {' '.join(row.hypothesis.split())}"))
    odds = ", ".join(f"{name} {value:.2f}" for name, value in judgement.probabilities.items())
    print(f"{'  ' * bool(row.origin)}{judgement.label} ({odds})")
