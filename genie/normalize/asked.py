"""Values that are read only because their kind was asked for: "3/4", "at 7", "the 18th"."""

from genie.normalize import amounts, durations, times
from genie.normalize.asked_dates import read_date
from genie.normalize.date_parts import YEAR
from genie.normalize.document import Document
from genie.normalize.expressions import read_expression
from genie.normalize.page import Mention, Page
from genie.normalize.phrases import pattern

_YEAR_AFTER = pattern(rf",? [ ] (?:(?:of|de)[ ])? {YEAR} \b")


def read_asked(
    page: Page, start: int, end: int, kind: str, touched: list[Mention], document: Document
) -> Mention | None:
    """A value that a search passes over, and that the quote is the whole of."""
    if kind in ("number", "amount"):
        return (
            amounts.with_rest(page, start, end, touched)
            or amounts.with_scaled_code(page, start, end, document)
            or read_expression(page, start, end, document)
        )
    if kind == "time":
        return times.bare_hour(page, start, end)
    if kind == "duration":
        return durations.share_of_unit(page, start, end, document)
    quote = page.text[start:end]
    start, end = end - len(quote.lstrip()), start + len(quote.rstrip())
    year = _YEAR_AFTER.match(page.folded, end)
    for stop in [year.end(), end] if year else [end]:
        readings = read_date(page.text[start:stop], document)
        if readings and page.is_whole(start, stop):
            return Mention(start, stop, readings)
    return None
