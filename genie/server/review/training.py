"""Training from the page, and the new model's proposals for what is still open.

`genie train` runs as a process of its own, so that no failure of it can end the server.
"""

import asyncio
import json
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import TYPE_CHECKING, Literal

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from genie.errors import DataError, GenieError, TrainingError
from genie.files import WorkFolder
from genie.schema import Field, name_key
from genie.server.access import unexpected
from genie.server.admission import Limits
from genie.server.bodies import Options
from genie.server.review.session import ReviewSession
from genie.server.service import Service

if TYPE_CHECKING:
    from genie.extractor import Extractor


@dataclass(frozen=True)
class Status:
    """done: the share of the stage, where that is known."""

    stage: Literal["none", "training", "proposing", "done", "failed"] = "none"
    message: str = ""
    done: float | None = None


class Training:
    """load: a model, from its folder. arguments: more of them for `genie train`."""

    def __init__(
        self,
        session: ReviewSession,
        load: Callable[[Path], "Extractor"],
        limits: Limits,
        arguments: Sequence[str] = (),
    ) -> None:
        self._session, self._load, self._limits, self._arguments = session, load, limits, arguments
        self._task: asyncio.Task[None] | None = None
        self._service: Service | None = None
        self.status = Status()

    def service_for(self, fields: Sequence[Field]) -> Service | None:
        """That of the model that was trained here, if it has learnt all of these fields."""
        if not self._service or not fields:
            return None
        learnt = {Field(name_key(field.name)) for field in self._service.model().fields}
        is_learnt = all(replace(one, name=name_key(one.name)) in learnt for one in fields)
        return self._service if is_learnt else None

    def start(self, minutes: float) -> None:
        if self._task and not self._task.done():
            raise HTTPException(409, "a model is being trained. Wait for it, or stop it.")
        if not (fields := self._session.labelled_fields()):
            raise DataError("there is nothing to train on yet. Confirm some values first.")
        self.status = Status("training", "Starting…")
        self._task = asyncio.create_task(self._run(fields, minutes))

    async def stop(self) -> None:
        if self._task and self._task.cancel():
            with suppress(asyncio.CancelledError):
                await self._task
            self.status = Status("none", "Stopped.")

    async def close(self) -> None:
        await self.stop()
        if self._service:
            self._service.close()

    async def _run(self, fields: Sequence[Field], minutes: float) -> None:
        labels = self._session.labels.path
        folders = (labels.with_name(f"{labels.stem}-model-{number}") for number in count(1))
        out = next(one for one in folders if not one.exists() and not _work_folder(one).exists())
        try:
            await self._train(fields, minutes, out)
            verdict = self.status.message  # where the model is, and whether it is any better
            self.status = Status("proposing", f"Loading {out}…")
            proposed = await self._propose(await self._serve(out))
            self.status = Status("done", f"Proposed {proposed}. {verdict}")
        except Exception as error:
            is_told = isinstance(error, GenieError | HTTPException | OSError)
            self.status = Status("failed", str(error) if is_told else unexpected(error))

    async def _train(self, fields: Sequence[Field], minutes: float, out: Path) -> None:
        session = self._session
        schema = session.store.write("schema.json", json.dumps([*map(asdict, fields)]).encode())
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "genie", "train", session.labels.path.absolute()),
            *(f"--out={out}", f"--schema={schema}", f"--minutes={minutes}", *self._arguments),
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=PIPE,
            limit=1 << 24,
        )
        try:
            while child.stderr and (line := await child.stderr.readline()):
                said = line.decode(errors="replace").strip()
                if share := re.match(r"(\d+)%\s*(.*)", said):
                    self.status = Status("training", share[2], int(share[1]) / 100)
                elif said:
                    self.status = replace(self.status, message=said[:500])
            if code := await child.wait():
                last = self.status.message
                ended = f"training ended with the status {code}. Its last line was: {last}"
                raise TrainingError(last[7:] if last.startswith("genie: ") else ended)
        finally:
            if child.returncode is None:
                child.kill()
                await child.wait()
            # The labels go on changing, so no run is ever resumed.
            shutil.rmtree(_work_folder(out), ignore_errors=True)

    async def _serve(self, folder: Path) -> Service:
        model = await run_in_threadpool(self._load, folder)
        if self._service:
            await run_in_threadpool(self._service.close)
        self._service = Service(lambda: model, self._limits, checks=self._session.checks)
        # Choices that were inferred from a few labels must not limit the next ones.
        forms, learnt = self._session.forms, model.task().specs.values()
        forms.learnt = [*(spec for spec in learnt if not spec.options), *forms.learnt]
        return self._service

    async def _propose(self, service: Service) -> str:
        session, proposed = self._session, 0
        remaining = await run_in_threadpool(session.open_fields)
        for number, (key, fields) in enumerate(remaining.items()):
            message = f"Proposing {number + 1} of {len(remaining)}…"
            self.status = Status("proposing", message, number / len(remaining))
            known = [field for field in fields if self.service_for([Field(field.name)])]
            # A document that cannot be read says so when it is opened.
            with suppress(DataError):
                if known:
                    options = Options(fields=[field.name for field in known])
                    asked = await run_in_threadpool(session.again, key, options)
                    [row] = await service.rows(*asked)
                    row = replace(row, schema=tuple(known))
                    await run_in_threadpool(session.add, row, key=key)
                    proposed += 1
        return f"{proposed} document{'s' * (proposed != 1)} anew"


def _work_folder(out: Path) -> Path:
    return WorkFolder(out, (), TrainingError).path
