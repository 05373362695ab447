"""How `genie extract` writes a result, by the extension of --out, and what it sums up."""

import argparse
from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path

from genie.cli.job import Format
from genie.cli.options import out_file
from genie.cli.views import print_fields
from genie.data import ResultRow
from genie.data.datasets import JSON_LINES
from genie.data.inputs import Input
from genie.data.output import is_asked, kleister_line, result_line, takes_pairs
from genie.data.writers import PAGES, WORKBOOK, texts_folder, writer_for
from genie.errors import DataError
from genie.result import Result

_NOTES = {
    "ambiguous": "Ambiguous values: {:,}. --locale or --reference-date settles them.",
    "review": "Values that need review: {:,}.",
    "unasked": "Answers left out, since their document's keys do not ask for them: {:,}.",
    "skimmed": "Documents of which the selector skipped a part: {:,}.",
}


def format_for(args: argparse.Namespace) -> Format[Input, Result]:
    lines = Format(result_line, print_fields, _count, _NOTES)
    out = out_file(args)
    if out is None or out.suffix.lower() in JSON_LINES:
        return lines
    if takes_pairs(out, args.inputs, args.text_column):
        return replace(lines, line=kleister_line, count=_count_pairs)
    if not (writer := writer_for(out)):
        raise DataError(
            f"{out}: not a format that Genie writes. Give --out a name ending in .jsonl, .csv, "
            ".tsv, .xlsx, .parquet or .html."
        )
    if out.suffix.lower() in PAGES:
        from genie.data.writers.page import page_line

        return replace(lines, line=page_line, writer=writer)
    table = replace(lines, count=_count_table, writer=writer)
    return _for_workbook(table, out) if out.suffix.lower() == WORKBOOK else table


def _for_workbook(table: Format[Input, Result], out: Path) -> Format[Input, Result]:
    from genie.data.writers.workbook import fits, overlong

    def count(document: Input, result: Result) -> Counter[str]:
        is_long = document.path is None and not fits(document.text)
        return _count_table(document, result) + Counter(long=is_long)

    folder = str(texts_folder(out)).replace("{", "{{").replace("}", "}}")
    note = f"Texts too long for a cell: {{:,}}. Their rows name files in {folder}."
    return replace(
        table,
        count=count,
        notes=_NOTES | {"long": note},
        objection=lambda document, result: overlong(ResultRow.of(document, result)),
    )


def _count(document: Input, result: Result) -> Counter[str]:
    """An absent field that needs review counts as one value."""
    found = list(chain.from_iterable(result.evidence.values()))
    absent = sum(not result.evidence[name] for name in result.needs_review or ())
    return Counter(
        ambiguous=sum(entry.method == "ambiguous" for entry in found),
        review=sum(entry.status == "review" for entry in found) + absent,
    )


def _count_table(document: Input, result: Result) -> Counter[str]:
    """A table has no place for the share that was read."""
    return _count(document, result) + Counter(skimmed=result.share_read < 1)


def _count_pairs(document: Input, result: Result) -> Counter[str]:
    unasked = sum(not is_asked(name, document) for name, value in result.fields.items() if value)
    return _count(document, result) + Counter(unasked=unasked)
