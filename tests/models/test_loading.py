"""Getting a model: checkpoints as they are published, the Hub's cache, and the user's."""

import errno
import json
import shutil
import socket
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from conftest import save_checkpoint, tiny_transformer
from safetensors.torch import load_file

from genie import Extractor, ModelError
from genie.models import seq2seq
from genie.models.t5 import freezing
from genie.models.t5.checkpoint import load_t5, renamed
from genie.nn import hub
from genie.nn.hardware import choose_device

STORED = Path(__file__).parents[1] / "format1" / "t5"
TEXT = "pay by 7 March 2026\nfrom Cara's city"


def test_a_checkpoint_laid_out_as_mt5_is_published_loads(tmp_path):
    import sentencepiece

    save_checkpoint(tmp_path, "mt5")
    expected = load_t5(str(tmp_path))[0].state_dict()
    torch.save(load_file(tmp_path / "model.safetensors"), tmp_path / "pytorch_model.bin")
    for name in ("model.safetensors", "tokenizer.json"):
        (tmp_path / name).unlink()
    (tmp_path / "tokenizer_config.json").write_text('{"extra_ids": 0}')
    with (tmp_path / "spiece.model").open("wb") as file:
        ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1, "minloglevel": 2}
        lines = iter(["pay the total; order = due! by | March"] * 9)
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=lines, model_writer=file, vocab_size=24, **ids
        )
    network, vocabulary = load_t5(str(tmp_path))
    torch.testing.assert_close(network.state_dict(), expected)
    assert vocabulary.decode(vocabulary.encode("pay the total")) == "pay the total"


def test_a_bin_file_that_holds_more_than_tensors_is_refused(tiny_base, tmp_path):
    shutil.copytree(tiny_base, tmp_path / "t5", ignore=shutil.ignore_patterns("*.safetensors"))
    torch.save({"shared.weight": SimpleNamespace()}, tmp_path / "t5" / "pytorch_model.bin")
    with pytest.raises(ModelError, match="cannot be loaded"):
        load_t5(str(tmp_path / "t5"))


def test_a_cached_model_opens_no_connection(flan, monkeypatch):
    attempts = []
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    for owner, name in (
        (socket.socket, "connect"),
        (socket, "getaddrinfo"),
        (hub, "hf_hub_download"),
    ):
        monkeypatch.setattr(owner, name, lambda *call, **_: attempts.append(call))
    Extractor.load("google/flan-t5-small", dtype="fp32")
    assert attempts == []


def test_a_hub_id_is_fetched_once_and_a_large_file_is_announced(monkeypatch, capsys):
    fetched = []

    def download(name, file, revision, dry_run=False):
        fetched.extend([file] * (not dry_run))
        return SimpleNamespace(file_size=3.1e9 * ("model" in file)) if dry_run else STORED / file

    monkeypatch.setattr(hub, "hf_hub_download", download)
    monkeypatch.setattr(
        hub,
        "try_to_load_from_cache",
        lambda _, f, revision: str(STORED / f) if f in fetched else None,
    )
    for _ in range(2):
        assert Extractor.load("someone/payments").extract(TEXT, "due") == "2026-03-07"
    assert sorted(fetched) == ["genie.json", "model.safetensors", "tokenizer.json"]
    assert capsys.readouterr().err.count("Downloading someone/payments (3.1 GB)") == 1


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "is full"),
        (PermissionError(errno.EACCES, "denied"), "cannot be written"),
        (type("ProxyError", (Exception,), {})(), r"broke off \(ProxyError\)"),
    ],
)
def test_a_failed_download_names_its_cause(monkeypatch, error, message):
    def download(*_, **__):
        raise error

    monkeypatch.setattr(hub, "hf_hub_download", download)
    with pytest.raises(ModelError, match=message):
        Extractor.load("someone/payments")


def test_fields_that_were_reordered_by_hand_are_refused(trained, tmp_path):
    copy = shutil.copytree(trained, tmp_path / "model")
    manifest = json.loads((copy / "genie.json").read_bytes())
    (copy / "genie.json").write_text(json.dumps(manifest | {"fields": manifest["fields"][::-1]}))
    with pytest.raises(ModelError, match="reordered"):
        Extractor.load(copy)


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="int8 needs AVX2")
def test_int8_weights_are_converted_once_and_again_if_the_cache_is_damaged(tmp_path, monkeypatch):
    model = tiny_transformer("flan", 50, d_model=128, d_kv=32, d_ff=128)
    config, weights = renamed(
        model.config.to_dict(), {k: w.clone for k, w in model.state_dict().items()}
    )
    monkeypatch.setattr(freezing, "user_cache_path", lambda _: tmp_path)
    reads = []

    def encoding(key):
        network = freezing.frozen(
            config, lambda: reads.append(key) or weights, torch.device("cpu"), "int8", key
        )
        return network.encode([[4, 5, 6]])

    first = encoding("a")
    assert encoding("a").equal(first) and reads == ["a"]
    [file] = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert encoding("a").equal(first) and reads == ["a", "a"]
    for key in "bcdef":
        encoding(key)
    assert len(list(tmp_path.iterdir())) == freezing.CACHED_MODELS


def test_a_gpu_that_cannot_multiply_and_a_mac_use_the_cpu(monkeypatch):
    def no_kernel(*_, **__):
        raise RuntimeError("no kernel image is available")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    assert choose_device().type == "cpu"


@pytest.mark.parametrize("room", [1, 0])
def test_a_batch_that_does_not_fit_the_gpu_is_halved(monkeypatch, room):
    def decode(network, jobs, *options, whole=seq2seq.decode):
        if len(jobs) > room:
            raise torch.OutOfMemoryError
        return whole(network, jobs, *options)

    monkeypatch.setattr(seq2seq, "decode", decode)
    results = Extractor.load(STORED).read_many([TEXT] * 3, ["due"])
    if room:
        assert [result.fields["due"] for result in results] == ["2026-03-07"] * 3
    else:
        with pytest.raises(ModelError, match="out of memory"):
            list(results)
