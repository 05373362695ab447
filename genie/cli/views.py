"""One document's result as a terminal shows it."""

import math

from rich.console import Console

from genie.cli.tables import new_table, plain
from genie.cli.terminal import inert
from genie.io.inputs import Document
from genie.result import Evidence, Result, Summary


def print_fields(document: Document, result: Result) -> None:
    table = new_table("field", "value", "unit", "status", "confidence", "quote")
    for name in result.fields:
        lines = [_cells(entry) for entry in result.evidence.get(name, [])]
        for number, cells in enumerate(lines or [("", "", "absent", "", "")]):
            style = {"absent": "dim", "ambiguous": "yellow"}.get(cells[2])
            table.add_row(plain("" if number else name), *map(plain, cells), style=style)
    console = Console()
    _print_title(console, document)
    console.print(table)
    if result.share_read < 1:
        percent = math.floor(round(100 * result.share_read, 9)) or "under 1"
        console.print(plain(f"Read {percent}% of the text; the selector skipped the rest."))


def print_summary(document: Document, summary: Summary) -> None:
    """One sentence a line, whatever line breaks the document has."""
    _print_title(Console(), document)
    for sentence in summary.sentences:
        print(inert(" ".join(sentence.text.split())))
    print(flush=True)


def _print_title(console: Console, document: Document) -> None:
    if document.origin != "--text":
        named = document.id is not None and document.id != document.origin
        console.print(plain(document.origin + f" (id {document.id})" * named), style="bold")


def _cells(entry: Evidence) -> tuple[str, str, str, str, str]:
    value = entry.value if entry.value is not None else " or ".join(entry.readings)
    quote = " ".join((entry.text or "").split())
    return value, entry.unit or "", entry.method, f"{entry.confidence:.2f}", quote
