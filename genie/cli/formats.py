"""How `genie extract` writes a result, by the extension of --out, and what it sums up."""

import argparse
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from genie.cli.job import Format
from genie.cli.options import out_file
from genie.cli.views import print_result
from genie.data import ResultRow
from genie.data.datasets import JSON_LINES
from genie.data.inputs import Input
from genie.data.output import is_asked, kleister_line, result_line, takes_pairs
from genie.data.writers import PAGES, WORKBOOK, Writer, texts_folder, writer_for
from genie.errors import DataError
from genie.result import Result
from genie.schema import Field

_NOTES = {
    "ambiguous": "Ambiguous values: {:,}. --locale or --reference-date settles them.",
    "review": "Values that need review: {:,}.",
    "checks": "Failed checks: {:,}.",
    "unasked": "Answers left out, since their document's keys do not ask for them: {:,}.",
    "skimmed": "Documents of which the selector skipped a part: {:,}.",
}


def writer_of(args: argparse.Namespace) -> Writer | None:
    """None where the output has one line a document."""
    out = out_file(args)
    if out is None or out.suffix.lower() in JSON_LINES:
        return None
    if takes_pairs(out, args.inputs, args.text_column):
        return None
    if writer := writer_for(out):
        return writer
    raise DataError(
        f"{out}: not a format that Genie writes. Give --out a name ending in .jsonl, .csv, "
        ".tsv, .xlsx, .parquet or .html."
    )


def format_for(args: argparse.Namespace, schema: list[Field]) -> Format[Input, Result]:
    """schema: the fields as the model answers them."""
    out = out_file(args)
    show = partial(print_result, has_threshold=(args.min_confidence, args.precision) != (None,) * 2)
    lines = Format(partial(result_line, schema=schema, locale=args.locale), show, _count, _NOTES)
    if out is None or out.suffix.lower() in JSON_LINES:
        return lines
    if takes_pairs(out, args.inputs, args.text_column):
        if records := [field.name for field in schema if field.fields]:
            raise DataError(
                f'{out}: Kleister\'s format cannot hold the records of "{records[0]}". '
                "Give --out a name ending in .jsonl, .csv or .xlsx."
            )
        return replace(lines, line=kleister_line, count=_count_pairs)
    if out.suffix.lower() in PAGES:
        from genie.data.writers.page import page_line

        return replace(lines, line=partial(page_line, schema=schema, locale=args.locale))
    from genie.data.writers.table import check_names

    check_names(schema, out)
    table = replace(lines, count=_count_table)
    return _for_workbook(table, out, schema) if out.suffix.lower() == WORKBOOK else table


def _for_workbook(
    table: Format[Input, Result], out: Path, schema: list[Field]
) -> Format[Input, Result]:
    from genie.data.writers.workbook import fits, overlong

    def line(document: Input, result: Result | None, folder: Path) -> str:
        if result and (objection := overlong(ResultRow.of(document, result, schema))):
            raise DataError(objection)
        return table.line(document, result, folder)

    def count(document: Input, result: Result) -> Counter[str]:
        is_long = document.path is None and not fits(document.text)
        return _count_table(document, result) + Counter(long=is_long)

    folder = str(texts_folder(out)).replace("{", "{{").replace("}", "}}")
    note = f"Texts too long for a cell: {{:,}}. Their rows name files in {folder}."
    return replace(table, line=line, count=count, notes=_NOTES | {"long": note})


def _count(document: Input, result: Result) -> Counter[str]:
    """An absent field that needs review counts as one value."""
    found = [cell for name in result.fields for *_, cell in result.cells(name)]
    absent = sum(not result.evidence[name] for name in result.needs_review or ())
    return Counter(
        ambiguous=sum(cell.method == "ambiguous" for cell in found),
        review=sum(cell.status == "review" for cell in found) + absent,
        checks=sum(holds is False for holds in result.checks.values()),
    )


def _count_table(document: Input, result: Result) -> Counter[str]:
    """A table has no place for the share that was read."""
    return _count(document, result) + Counter(skimmed=result.share_read < 1)


def _count_pairs(document: Input, result: Result) -> Counter[str]:
    unasked = sum(not is_asked(name, document) for name, value in result.fields.items() if value)
    return _count(document, result) + Counter(unasked=unasked)
