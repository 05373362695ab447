"""Choosing a base, starting from a Genie model, and saying what training gained."""

import pytest
import torch
from conftest import payments
from safetensors.torch import load_file

import genie
from genie import Extractor
from genie.models import folder
from genie.models.folder import Trained
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.t5.checkpoint import Base, load_t5
from genie.models.t5.lora import add_adapter
from genie.rows import Row
from genie.trainer import extraction, loop
from genie.trainer.base_choice import SMALL, Machine, choose_base
from genie.trainer.options import TrainOptions

LAPTOP, SLOW, GPU = Machine(1.7, 16e9), Machine(0.5, 16e9), Machine(30, 20e9, is_cpu=False)


@pytest.mark.parametrize(
    ("rows", "options", "machine", "base"),
    [
        (10, {}, LAPTOP, "fast"),
        (10, {"minutes": 10}, LAPTOP, "default"),
        (10, {"minutes": 10}, LAPTOP._replace(memory=4e9), "fast"),
        (500, {"minutes": 30}, LAPTOP, "fast"),
        (500, {}, GPU, "default"),
        (5000, {"minutes": 30}, SLOW, SMALL),
        (5000, {"minutes": 1}, SLOW, "fast"),
        (10, {"layout": "read-once"}, LAPTOP, SMALL),
    ],
)
def test_the_base_follows_the_rows_the_time_and_the_machine(rows, options, machine, base):
    receipts = [Row("x" * 900, dict.fromkeys("abcd", ("x",)))] * rows
    assert choose_base(TrainOptions(**options), receipts, machine)[0] == base


@pytest.fixture(scope="module")
def packaged(tmp_path_factory, tiny_base):
    """An adapter in the joint layout, as the packaged models are."""
    network, vocabulary = load_t5(str(tiny_base))
    add_adapter(network, {"encoder|decoder": 16}, torch.float32)
    model = Seq2SeqExtractor(network, vocabulary, "joint", 256)
    out = tmp_path_factory.mktemp("packaged") / "model"
    folder.save(Trained("t5", model, base=Base(str(tiny_base), None)), out, "")
    return out


def test_an_adapter_goes_on_learning_and_stays_open(tmp_path, packaged, capsys):
    done = genie.train(payments(60), tmp_path / "m", base=packaged, epochs=40, learning_rate=0.01)
    assert done.f1 > max(done.start_f1 + 30, 80)
    said = capsys.readouterr().err
    assert f"F1 {done.f1:.1f} on 6 rows, against {done.start_f1:.1f} before training" in said
    assert "So few rows mean little" in said and "Training LoRA weights" in said
    assert {file.name for file in done.path.glob("*.safetensors")} == {"adapter.safetensors"}
    assert list(Extractor.load(done).read("total 4", ["total", "city"]).fields) == ["total", "city"]


@pytest.mark.parametrize(
    ("last", "is_kept", "said"),
    [(40.0, True, "made it worse"), (68.0, False, "worse than its start")],
)
def test_a_worse_model_is_never_saved_silently(
    last, is_kept, said, tmp_path, packaged, monkeypatch, capsys
):
    scores = iter([70.0, 10.0, 10.0, 10.0, last])
    monkeypatch.setattr(extraction.ExtractionTraining, "_score", lambda *_: (next(scores), 4))
    done = genie.train(payments(40), tmp_path / "m", base=packaged, epochs=6)
    assert said in capsys.readouterr().err and done.f1 == (70 if is_kept else last)
    before, after = (load_file(one / "adapter.safetensors") for one in (packaged, done.path))
    assert all(before[name].equal(after[name]) for name in before) == is_kept


def test_a_resumed_run_keeps_the_base_that_was_chosen(tmp_path, packaged, monkeypatch, capsys):
    choices, step = iter([(str(packaged), "it fits"), ("missing", "")]), loop.Loop._step
    monkeypatch.setattr(extraction, "choose_base", lambda *_: next(choices))

    def stopping(self, *args):
        if self.progress.steps == 1:
            raise KeyboardInterrupt
        return step(self, *args)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop.Loop, "_step", stopping)
        genie.train(payments(40), tmp_path / "m", epochs=2)
    assert genie.train(payments(40), tmp_path / "m", epochs=2).start_f1 is not None
    assert f"Starting from {packaged}, since the unfinished run did" in capsys.readouterr().err
