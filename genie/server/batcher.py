"""One thread runs the model, on as many of the waiting texts as make a batch."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from typing import NamedTuple

from genie.pipeline.request import Request
from genie.result import Result
from genie.server.admission import Limits, busy

BATCH_TEXTS, BATCH_CHARACTERS = 32, 50_000
# Clients that were just answered are about to ask again. They are given this share of the last
# batch's time, and no more than this many seconds, so that they do not split into two batches.
LINGER_SHARE, LINGER_MOST = 0.25, 0.05
# A text of so many characters pauses for those of up to this share of its length. They may pause
# in turn, so the share bounds how many batches are open at once.
LONG_CHARACTERS, PASSING_SHARE = 4_000, 0.25


class Waiting(NamedTuple):
    """answer: stays pending while the text is read, so that it can still be cancelled."""

    request: Request
    answer: Future[Result]

    @property
    def size(self) -> int:
        return len(self.request.text)


def _one_passes(*sizes: int) -> bool:
    """In one batch, the shorter text would wait for the longer."""
    return max(sizes) >= LONG_CHARACTERS and min(sizes) <= PASSING_SHARE * max(sizes)


class Batcher:
    """Requests take turns, text by text, and short texts are read in the pauses of a long one."""

    def __init__(
        self, read_each: Callable[[Iterable[Request]], Iterator[Result]], limits: Limits
    ) -> None:
        self._read_each, self._limits = read_each, limits
        self._queues: deque[deque[Waiting]] = deque()
        self._texts = self._characters = 0
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="genie-model", daemon=True)
        self._thread.start()

    @property
    def waiting(self) -> int:
        return self._texts

    def submit(self, requests: Sequence[Request]) -> list[Future[Result]]:
        """Queue all of a client's texts, or none. One whose future is cancelled is not read on."""
        texts, limits = [Waiting(one, Future()) for one in requests], self._limits
        characters = sum(one.size for one in texts)
        with self._changed:
            if self._texts + len(texts) > limits.texts:
                raise busy(f"its queue holds {limits.texts:,} texts")
            if self._characters + characters > limits.characters:
                raise busy(f"its queue holds {limits.characters:,} characters")
            self._queues.extend([deque(texts)] if texts else [])
            self._texts += len(texts)
            self._characters += characters
            self._changed.notify()
        return [one.answer for one in texts]

    def close(self) -> None:
        """Stop after the batch in hand, which is given a moment to finish."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(timeout=5)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._queues or self._closed)
                if self._closed:
                    return
            self._run_batch()

    def _run_batch(self) -> None:
        started = time.monotonic()
        batch, finished = self._take()
        self._answer(batch)
        linger = min(LINGER_SHARE * (time.monotonic() - started), LINGER_MOST)
        with self._changed:
            expected = min(self._texts + finished, BATCH_TEXTS)
            self._changed.wait_for(lambda: self._texts >= expected, linger)

    def _take(self, longest: float = math.inf) -> tuple[list[Waiting], int]:
        """The next batch, and how many clients it finishes."""
        batch: list[Waiting] = []
        characters = finished = 0
        passed: list[deque[Waiting]] = []
        with self._changed:
            while self._queues and len(batch) < BATCH_TEXTS:
                queue = self._queues.popleft()
                size = queue[0].size
                is_full = batch and characters + size > BATCH_CHARACTERS
                if size > longest or is_full or any(_one_passes(size, o.size) for o in batch):
                    passed.append(queue)
                    continue
                one = queue.popleft()
                self._queues.extend([queue] if queue else [])
                self._texts, self._characters = self._texts - 1, self._characters - size
                if not one.answer.cancelled():
                    batch.append(one)
                    characters += size
                    finished += not queue
            self._queues.extendleft(reversed(passed))
        return batch, finished

    def _answer(self, batch: Sequence[Waiting]) -> None:
        """If a batch fails, its texts are read one by one, so that the error finds its owner."""
        long = [one for one in batch if one.size >= LONG_CHARACTERS]

        def pause() -> None:
            unread = [one for one in long if not one.answer.done()]
            if not unread and any(one.answer.cancelled() for one in long):
                raise CancelledError
            self._answer(self._take(PASSING_SHARE * max(one.size for one in long))[0])

        requests = [one.request._replace(pause=pause if long else None) for one in batch]
        try:
            for one, result in zip(batch, self._read_each(requests) if batch else (), strict=True):
                if one.answer.set_running_or_notify_cancel():
                    one.answer.set_result(result)
        except BaseException as error:  # a panic in a Rust library must not end the one thread
            if not isinstance(error, Exception):
                error = RuntimeError().with_traceback(error.__traceback__)
            for one in (one for one in batch if not one.answer.done()):
                if len(batch) > 1:
                    self._answer([one])
                elif one.answer.set_running_or_notify_cancel():
                    one.answer.set_exception(error)
