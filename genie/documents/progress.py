"""OCR takes seconds a page, so whoever waits for it can be told how far it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Listener = Callable[[str, int, int], object]

_listeners: list[Listener] = []


@contextmanager
def on_ocr_page(listener: Listener) -> Iterator[None]:
    """Call `listener(file's name, page, pages)` as OCR starts on a page, in any thread."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def report(name: str, page: int, pages: int) -> None:
    for listener in tuple(_listeners):
        listener(name, page, pages)
