"""No work is lost, and no traceback shown, when the machine or the user gets in the way."""

import errno
import re
import tempfile

import pytest
import torch
from accelerate.state import AcceleratorState, PartialState
from conftest import payments

import genie
from genie import Extractor, TrainingError
from genie.models.tagger import TaggerNetwork
from genie.trainer import loop

QUICK = {"arch": "tagger", "base": "bilstm", "epochs": 2, "quiet": True}


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


FULL = failing(OSError(errno.ENOSPC, "No space left on device"))


@pytest.mark.parametrize(
    ("target", "fault", "error"),
    [
        ("genie.trainer.calibration.Calibrator.run", failing(KeyboardInterrupt), KeyboardInterrupt),
        ("genie.models.manifest.save_file", FULL, TrainingError),
    ],
    ids=["Ctrl-C", "full disk"],
)
def test_a_stop_after_the_last_step_loses_nothing(target, fault, error, tmp_path, monkeypatch):
    whole = genie.train(payments(30), tmp_path / "whole", **QUICK)
    with monkeypatch.context() as patch, pytest.raises(error):
        patch.setattr(target, fault)
        genie.train(payments(30), tmp_path / "model", **QUICK)
    monkeypatch.setattr(loop.Loop, "_step", failing(AssertionError("it trains again")))
    done = genie.train(payments(30), tmp_path / "model", **QUICK)
    one, other = ((run.path / "model.safetensors").read_bytes() for run in (whole, done))
    assert one == other and done.f1 == whole.f1


def test_with_no_room_for_a_checkpoint_either_the_model_goes_elsewhere(tmp_path, monkeypatch):
    from genie.models.manifest import save_file

    (spare := tmp_path / "spare").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(spare))
    monkeypatch.setattr("genie.trainer.checkpoint.save_file", FULL)
    monkeypatch.setattr(
        "genie.models.manifest.save_file",
        lambda tensors, file: save_file(tensors, file) if spare in file.parents else FULL(),
    )
    with pytest.raises(TrainingError, match="No space left") as caught:
        genie.train(payments(30), tmp_path / "model", **QUICK)
    assert len(Extractor.load(re.search(r"is in (\S+)", str(caught.value))[1]).fields) == 2


@pytest.mark.parametrize("room", [3, 0])
def test_out_of_memory_gets_smaller_passes_or_a_message(room, tmp_path, monkeypatch):
    forward, taken = TaggerNetwork.forward, []

    def limited(network, examples):
        if len(examples) > room:
            raise torch.OutOfMemoryError
        taken.extend(examples)
        return forward(network, examples)

    monkeypatch.setattr(TaggerNetwork, "forward", limited)
    if room:
        assert (
            genie.train(payments(30), tmp_path / "model", **QUICK).epochs >= 2 and len(taken) > 50
        )
    else:
        with pytest.raises(TrainingError, match="out of memory"):
            genie.train(payments(30), tmp_path / "model", **QUICK)


def test_the_cpu_can_train_after_another_device_has(tmp_path, monkeypatch):
    genie.train(payments(12), tmp_path / "first", **QUICK)
    for state in (PartialState, AcceleratorState):
        monkeypatch.setitem(state._shared_state, "device", torch.device("meta"))
    assert genie.train(payments(12), tmp_path / "second", device="cpu", **QUICK).path.is_dir()


def test_rows_that_are_slow_to_score_do_not_overrun_the_minutes(tmp_path, monkeypatch):
    """By this clock, a step takes a second, and scoring takes ten."""
    now, step = [0], loop.Loop._step

    def taking(seconds, work):
        def timed(*args):
            now[0] += seconds
            return work(*args)

        return timed

    monkeypatch.setattr(loop.Loop, "_clock", lambda _: now[0])
    monkeypatch.setattr(loop.Loop, "_step", taking(1, step))
    slow = taking(10, lambda *_: (50.0, 1))
    monkeypatch.setattr("genie.trainer.extraction.ExtractionTraining._score", slow)
    done = genie.train(payments(30), tmp_path / "m", **QUICK | {"epochs": 10**6, "minutes": 1})
    assert done.epochs > 10 and now[0] + 10 <= 60
