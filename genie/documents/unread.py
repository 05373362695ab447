"""A file within a document that is left out is never left out unsaid."""

import logging


def report_unread(name: str, what: str) -> None:
    logging.getLogger("genie").warning(
        "%s: %r was not read. Save it as a file of its own to extract from it.", name, what
    )
