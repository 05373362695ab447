"""The look of the command line's tables."""

from rich import box
from rich.table import Table
from rich.text import Text

from genie.cli.terminal import inert


def plain(text: str) -> Text:
    """Users' text for a cell: brackets are not markup, and control characters do nothing."""
    return Text(inert(text))


def new_table(*headers: str, figures: bool = False) -> Table:
    """A table that folds long cells instead of cutting them.

    figures: every column but the first holds numbers.
    """
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for number, header in enumerate(headers):
        right = figures and number > 0
        table.add_column(plain(header), justify="right" if right else "left", overflow="fold")
    return table
