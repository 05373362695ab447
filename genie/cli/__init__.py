"""The `genie` command. Each subcommand is a module with `add_parser` and `run`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from genie.cli import evaluate, extract, serve, summarize, train, verify
from genie.cli.terminal import tell
from genie.errors import GenieError

COMMANDS = {
    "extract": extract,
    "train": train,
    "eval": evaluate,
    "summarize": summarize,
    "verify": verify,
    "serve": serve,
}
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    parser = _build_parser()
    try:
        args = parser.parse_args(argv)
    except SystemExit as stop:  # argparse has printed the help or the mistake
        return int(stop.code or 0)
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack some of a text's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = COMMANDS[args.command].run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        _flush_or_drop()
        return PIPE_CLOSED
    except GenieError as error:
        tell(f"genie: {error}")
        return 1
    except OSError as error:
        _flush_or_drop()
        where = f"{error.filename}: " if error.filename else ""
        tell(f"genie: {where}{error.strerror or error}")
        return 1
    except MemoryError:
        tell("genie: out of memory. Close other programs, or use a smaller model.")
        return 1
    except KeyboardInterrupt:
        tell("genie: interrupted.")
        return INTERRUPTED
    return status


def _flush_or_drop() -> None:
    """Python flushes standard output as it exits, and would report a closed or full one again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _ShowVersion(argparse.Action):
    """Looks the version up only when asked, since that reads the installed packages."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"genie {version('genie-ie')}")
        parser.exit()


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="genie",
        description="Pull normalised fields out of documents.",
        epilog='Try: genie extract --text "Pay by 3 March 2026." --field "due date"',
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for command in COMMANDS.values():
        command.add_parser(subparsers)
    return parser
