"""A document on which the model fails costs its own row, and not its batch or the job."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from genie.documents import Document
from genie.errors import GenieError, ModelError

Answer = TypeVar("Answer")
AnswerMany = Callable[[Iterable[Document]], Iterator[Answer]]
_HARMLESS = Document("The total is 9.00.")


class Fault(NamedTuple):
    reason: str


def reason_for(error: Exception) -> str:
    if isinstance(error, GenieError):
        return str(error)
    return f"Genie failed on it ({_named(error)})."


def isolated(
    answer_many: AnswerMany[Answer], documents: Iterable[Document]
) -> Iterator[Answer | Fault]:
    """An answer or a fault for each, lazily and in order. A batch that fails is tried singly."""
    documents, waiting = iter(documents), deque[Document]()

    def noted() -> Iterator[Document]:
        for document in documents:
            waiting.append(document)
            yield document

    while True:
        try:
            for answer in answer_many(noted()):
                waiting.popleft()
                yield answer
            return
        except Exception:
            if not waiting:
                raise
        while waiting:
            yield _alone(answer_many, waiting.popleft())


def _alone(answer_many: AnswerMany[Answer], document: Document) -> Answer | Fault:
    try:
        return next(answer_many([document]))
    except Exception as error:
        fault = Fault(reason_for(error))
    # If the model itself is broken, a job that went on would record every document as done.
    try:
        next(answer_many([_HARMLESS]))
    except GenieError:
        raise
    except Exception as error:
        raise ModelError(
            f"the model fails on any text ({_named(error)}). Try --device cpu. "
            "With --out, the same command resumes."
        ) from error
    return fault


def _named(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}".removesuffix(": ")
