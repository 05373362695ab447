"""One document's result as a terminal shows it."""

import math

from rich.console import Console

from genie.cli.tables import new_table, plain
from genie.cli.terminal import inert
from genie.data.inputs import Input
from genie.result import Evidence, Result, Summary


def print_fields(document: Input, result: Result) -> None:
    columns = ["value", "unit", "status", "confidence", "quote"]
    if any(entry.page for found in result.evidence.values() for entry in found):
        columns.append("page")
    if result.needs_review is not None:
        columns.append("review")
    table = new_table("field", *columns)
    for name in result.fields:
        lines = [_cells(entry) for entry in result.evidence.get(name, [])]
        for number, cells in enumerate(lines or [_absent_cells(name, result)]):
            doubtful = cells["status"] == "ambiguous" or cells["review"] == "review"
            style = "yellow" if doubtful else "dim" if cells["status"] == "absent" else None
            shown = ["" if number else name, *(cells.get(column, "") for column in columns)]
            table.add_row(*map(plain, shown), style=style)
    console = Console()
    _print_title(console, document)
    console.print(table)
    if result.share_read < 1:
        percent = math.floor(round(100 * result.share_read, 9)) or "under 1"
        console.print(plain(f"Read {percent}% of the text; the selector skipped the rest."))


def print_summary(document: Input, summary: Summary) -> None:
    """One sentence a line, whatever line breaks the document has."""
    _print_title(Console(), document)
    for sentence in summary.sentences:
        print(inert(" ".join(sentence.text.split())))
    print(flush=True)


def _print_title(console: Console, document: Input) -> None:
    if document.origin != "--text":
        console.print(plain(document.title), style="bold")


def _cells(entry: Evidence) -> dict[str, str]:
    return {
        "value": entry.value if entry.value is not None else " or ".join(entry.readings),
        "unit": entry.unit or "",
        "status": entry.method,
        "confidence": f"{entry.confidence:.2f}",
        "quote": " ".join((entry.text or "").split()),
        "page": str(entry.page or ""),
        "review": entry.status or "",
    }


def _absent_cells(name: str, result: Result) -> dict[str, str]:
    return {
        "status": "absent",
        "confidence": f"{result.absent[name]:.2f}" if name in result.absent else "",
        "review": "review" if name in (result.needs_review or ()) else "accepted",
    }
