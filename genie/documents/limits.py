"""How large a document may be."""

from genie.errors import DataError

MAX_BYTES = 200_000_000
MAX_CHARACTERS = 20_000_000
MAX_PAGES = 5_000
MAX_PIXELS = 80_000_000  # of a picture: A3 at 600 dpi has 70 million
MAX_UNPACKED = 100_000_000  # bytes of a DOCX, pictures aside
MAX_UNPACKED_PDF = 250_000_000  # bytes, pictures aside
MAX_XML_DEPTH = 256  # set by libxml2
MAX_HTML_DEPTH = 2_000  # every tag that a page leaves open adds one
MAX_PARTS = 1_000  # of a message
MAX_ENCLOSED = 20  # parts within parts, and files within files
MAX_HEADER = 100_000  # characters


def past(name: str, limit: int, unit: str, remedy: str = "Split it.") -> DataError:
    return DataError(f"{name}: past the limit of {limit:,} {unit}. {remedy}")


def too_deep(name: str, limit: int) -> DataError:
    return past(name, limit, "levels of nesting", "Save it as PDF or plain text.")


def too_many_pixels(name: str) -> DataError:
    return past(name, MAX_PIXELS, "pixels", "Scan or save it at 300 dpi.")


def check_page(name: str, page: int, pages: int) -> None:
    if not 1 <= page <= pages:
        raise DataError(f"{name}: there is no page {page}. Ask for one from 1 to {pages}.")
