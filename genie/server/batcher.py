"""One thread runs the model, on as many of the waiting texts as make a batch."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, NamedTuple

from genie.result import Result
from genie.server.admission import Limits, busy

if TYPE_CHECKING:
    from genie.pipeline.request import Request

BATCH_TEXTS, BATCH_CHARACTERS = 32, 50_000
# Clients that were just answered are about to ask again. They are given this share of the last
# batch's time, and no more than this many seconds, so that they do not split into two batches.
LINGER_SHARE, LINGER_MOST = 0.25, 0.05


class Waiting(NamedTuple):
    request: "Request"
    answer: Future[Result]


class Batcher:
    """Requests take turns, text by text, so that a large batch does not hold up a small one."""

    def __init__(
        self, read_each: Callable[[Iterable["Request"]], Iterator[Result]], limits: Limits
    ) -> None:
        self._read_each, self._limits = read_each, limits
        self._requests: deque[deque[Waiting]] = deque()
        self._texts = self._characters = 0
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="genie-model", daemon=True)
        self._thread.start()

    @property
    def waiting(self) -> int:
        return self._texts

    def submit(self, requests: Sequence["Request"]) -> list[Future[Result]]:
        """Queue all of a request's texts, or none. One whose future is cancelled is not read."""
        jobs, limits = [Waiting(one, Future()) for one in requests], self._limits
        characters = sum(len(one.text) for one in requests)
        with self._changed:
            if self._texts + len(jobs) > limits.texts:
                raise busy(f"its queue holds {limits.texts:,} texts")
            if self._characters + characters > limits.characters:
                raise busy(f"its queue holds {limits.characters:,} characters")
            self._requests.extend([deque(jobs)] if jobs else [])
            self._texts += len(jobs)
            self._characters += characters
            self._changed.notify()
        return [job.answer for job in jobs]

    def close(self) -> None:
        """Stop after the batch in hand, which is given a moment to finish."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(timeout=5)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._requests or self._closed)
                if self._closed:
                    return
            self._run_batch()

    def _run_batch(self) -> None:
        started = time.monotonic()
        jobs, finished = self._take()
        self._answer(jobs)
        linger = min(LINGER_SHARE * (time.monotonic() - started), LINGER_MOST)
        with self._changed:
            expected = min(self._texts + finished, BATCH_TEXTS)
            self._changed.wait_for(lambda: self._texts >= expected, linger)

    def _take(self) -> tuple[list[Waiting], int]:
        """The next batch, and how many requests it finishes."""
        jobs: list[Waiting] = []
        characters = finished = 0
        with self._changed:
            while self._requests and len(jobs) < BATCH_TEXTS:
                size = len(self._requests[0][0].request.text)
                if jobs and characters + size > BATCH_CHARACTERS:
                    break
                request = self._requests.popleft()
                job = request.popleft()
                self._requests.extend([request] if request else [])
                self._texts, self._characters = self._texts - 1, self._characters - size
                if job.answer.set_running_or_notify_cancel():
                    jobs.append(job)
                    characters += size
                    finished += not request
        return jobs, finished

    def _answer(self, jobs: Sequence[Waiting]) -> None:
        """If a batch fails, its texts are read one by one, so that the error finds its owner."""
        try:
            for job, result in zip(jobs, self._read_each(job.request for job in jobs), strict=True):
                job.answer.set_result(result)
        except BaseException as error:  # a panic in a Rust library must not end the one thread
            if not isinstance(error, Exception):
                error = RuntimeError().with_traceback(error.__traceback__)
            for job in (job for job in jobs if not job.answer.done()):
                if len(jobs) == 1:
                    job.answer.set_exception(error)
                else:
                    self._answer([job])
