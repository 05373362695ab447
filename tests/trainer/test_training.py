"""The one loop, with tiny real networks of every kind."""

import json
import socket
import subprocess
import sys

import datasets
import pytest
import torch
from conftest import payments, save_checkpoint
from safetensors.torch import load_file, save_file

import genie
from genie import Extractor, Field, OptionError, TrainingError
from genie.trainer import loop


def score(model):
    return genie.evaluate(payments(40, seed=9), model=model.path).f1


def test_t5_learns_and_its_folder_is_whole(trained):
    assert trained.f1 > 90 and score(trained) > 90
    files = {file.name for file in trained.path.iterdir()}
    assert files == {"genie.json", "model.safetensors", "tokenizer.json", "README.md"}
    assert [file.name for file in trained.path.parent.iterdir()] == ["model"]
    result = Extractor.load(trained).read("order x and total 8 and from the city")
    assert result.fields == {"name": None, "total": "8"}
    assert genie.evaluate(payments(5), model=trained.path).model.trained_on_rows == 5


@pytest.mark.parametrize(
    "options",
    [
        {"arch": "lstm", "epochs": 25, "learning_rate": 0.01},
        {"arch": "lstm", "epochs": 50, "attention": "additive"},
        {"arch": "tagger", "epochs": 25, "base": "bilstm"},
        {"arch": "tagger", "epochs": 30, "base": "tiny_bert", "learning_rate": 0.005},
    ],
    ids=lambda options: options.get("attention") or options.get("base") or "dot",
)
def test_the_baselines_learn(options, tmp_path, tiny_bert):
    if options.get("base") == "tiny_bert":
        options = {**options, "base": tiny_bert}
    model = genie.train(payments(150), tmp_path / "model", quiet=True, **options)
    assert score(model) > 90
    if options.get("base") == "bilstm":
        far = "order x and from the city and " * 100 + "total 8"
        [total] = Extractor.load(model).read(far).evidence["total"]
        assert (total.value, total.end) == ("8", len(far))


def test_the_lstm_rewrites_in_cyrillic_and_shows_its_attention(tmp_path):
    def rows(stems):
        return [{"text": f"Мы живём в {stem}е.", "fields": {"city": f"{stem}а"}} for stem in stems]

    stems = [f"{a}{b}{c}" for a in "БВГДЖЗКЛМ" for b in "аиоуя" for c in "лмнрт"]
    options = {"arch": "lstm", "epochs": 25, "learning_rate": 0.01, "quiet": True}
    model = genie.train(rows(stems[1:]), tmp_path / "model", **options)
    text = rows(stems)[0]["text"]
    [evidence] = Extractor.load(model).read(text, attention=True).evidence["city"]
    assert (evidence.value, evidence.text, evidence.method) == ("Бала", "Бале", "rewritten")
    top = max(evidence.attention, key=lambda weight: weight.weight)
    assert text[top.start : top.end] == "Бале"


def test_mt5_trains_from_a_dataset_and_keeps_every_script(tmp_path):
    base = save_checkpoint(tmp_path / "base", "mt5", extra="ŁódźПсков서울")
    cities = ["Łódź", "Псков", "서울"]
    table = datasets.Dataset.from_dict(
        {"text": [f"sent to {city} by Ben" for city in cities], "city": cities}
    )
    options = {"base": base, "epochs": 80, "learning_rate": 0.04, "layout": "per-field"}
    model = genie.train(table, tmp_path / "model", quiet=True, **options)
    extractor = Extractor.load(model)
    assert model.f1 is None and not model.data.unknown_characters
    assert [extractor.extract(text, "city") for text in table["text"]] == cities
    assert list(extractor.read("sent", ["any other"]).fields) == ["any other"]


def test_choices_and_booleans_are_learnt_from_labels(tmp_path, tiny_base):
    rows = [
        {"text": f"order {n} {word}", "fields": {"done": word == "paid", "mood": mood}}
        for n in range(10)
        for word, mood in (("paid", "Calm"), ("due", "Zły"))
    ]
    options = {"base": tiny_base, "epochs": 60, "learning_rate": 0.04, "quiet": True}
    result = Extractor.load(genie.train(rows, tmp_path / "model", **options)).read("order 4 due")
    assert result.fields == {"done": "false", "mood": "Zły"}
    assert result.evidence["mood"][0].method == "chosen"


def test_lora_is_merged_and_leaves_the_tables_alone(tmp_path, tiny_base, trained):
    options = {"base": tiny_base, "epochs": 40, "learning_rate": 0.01, "quiet": True}
    model = genie.train(payments(150), tmp_path / "model", lora=True, **options)
    assert score(model) > 85
    weights, base = (load_file(f / "model.safetensors") for f in (model.path, tiny_base))
    assert weights.keys() == load_file(trained.path / "model.safetensors").keys()
    assert weights["head.weight"].equal(base["lm_head.weight"])
    assert weights["embedding.weight"].equal(base["shared.weight"])
    assert not weights["head.weight"].equal(weights["embedding.weight"])


def test_training_and_extraction_in_bf16(tmp_path, tiny_base, monkeypatch):
    for module in ("trainer.recipes", "models.t5.freezing"):
        monkeypatch.setattr(f"genie.{module}.has_bf16", lambda device: True)
    options = {"base": tiny_base, "epochs": 30, "learning_rate": 0.04, "quiet": True}
    assert score(genie.train(payments(100), tmp_path / "model", **options)) > 85


def test_rows_with_no_values_train_alone(tmp_path, tiny_base):
    rows = [{"text": f"order {n}", "fields": {"name": None}} for n in range(12)]
    options = {"base": tiny_base, "epochs": 15, "learning_rate": 0.04, "quiet": True}
    model = genie.train(rows, tmp_path / "model", **options)
    assert Extractor.load(model).extract("order 77", Field("name")) is None


@pytest.mark.parametrize("stop", [KeyboardInterrupt, SystemExit])
def test_the_same_command_resumes_and_no_other_does(stop, tmp_path, tiny_base, monkeypatch):
    """Ctrl-C saves as it stops. A kill saves nothing, so the last checkpoint must do."""
    steps, step = [], loop.Loop._step

    def counted(self, *args):
        steps.append(self.progress.steps)
        if len(steps) == 6:
            raise stop
        return step(self, *args)

    monkeypatch.setattr(loop.Loop, "_step", counted)
    if stop is SystemExit:
        monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    out, options = tmp_path / "model", {"base": tiny_base, "epochs": 10, "quiet": True}
    with pytest.raises(stop):
        genie.train(payments(40), out, **options)
    with pytest.raises(genie.ModelError, match="Run the same command to resume"):
        Extractor.load(out)
    with pytest.raises(TrainingError, match="other data or options"):
        genie.train(payments(41), out, **options)
    genie.train(payments(40), out, **options)
    assert steps[:8] == [0, 1, 2, 3, 4, 5, 5, 6]
    assert [file.name for file in tmp_path.iterdir()] == ["model"]


def test_the_best_checkpoint_is_kept(tmp_path, tiny_base, monkeypatch):
    seen, scores = [], iter([10.0, 80.0, 20.0, 30.0])

    def scripted(job, trained, most, seconds):
        seen.append(trained.model.network.decoder_norm.weight.detach().clone())
        return next(scores), 4

    monkeypatch.setattr("genie.trainer.extraction.ExtractionTraining._score", scripted)
    model = genie.train(payments(40), tmp_path / "model", base=tiny_base, epochs=20, quiet=True)
    kept = load_file(model.path / "model.safetensors")["decoder_norm.weight"]
    assert model.f1 == 80 and kept.equal(seen[1]) and not kept.equal(seen[3])


def test_minutes_end_a_plan_that_is_too_long(tmp_path, tiny_base, monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr(loop.Loop, "_clock", lambda self: next(ticks) / 2)
    options = {"base": tiny_base, "epochs": 10**6, "minutes": 1, "quiet": True}
    model = genie.train(payments(40), tmp_path / "model", **options)
    assert model.epochs > 3 and 45 < next(ticks) / 2 <= 60


def test_a_model_is_never_overwritten(trained, tiny_base):
    with pytest.raises(TrainingError, match="never overwritten"):
        genie.train(payments(20), trained.path, base=tiny_base)


def test_nan_stops_with_a_reason(tmp_path):
    base = save_checkpoint(tmp_path / "base", "flan")
    weights = load_file(base / "model.safetensors")
    weights["encoder.final_layer_norm.weight"][0] = torch.nan
    save_file(weights, base / "model.safetensors", {"format": "pt"})
    with pytest.raises(TrainingError, match="NaN or infinite at step 1"):
        genie.train(payments(20), tmp_path / "model", base=base, quiet=True)
    assert [file.name for file in tmp_path.iterdir()] == ["base"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"minuts": 3}, 'Did you mean "minutes"'),
        ({"minutes": 0}, "above 0"),
        ({"arch": "gru"}, "t5, lstm, tagger"),
        ({"arch": "lstm", "lora": True}, "does not apply"),
    ],
)
def test_wrong_options_are_explained(options, message, tmp_path):
    with pytest.raises(OptionError, match=message):
        genie.train(payments(5), tmp_path / "model", **options)


def test_two_processes_train_one_model(tmp_path, tiny_base):
    data = tmp_path / "rows.jsonl"
    data.write_text("".join(json.dumps(row) + "\n" for row in payments(150)))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    # Without MPI, --multi_gpu is how accelerate starts several processes, on a CPU too.
    launch = ["-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    launch += ["--main_process_ip", "127.0.0.1", "--main_process_port", port]
    train = ["train", data, "--out", tmp_path / "model", "--base", tiny_base, "--device", "cpu"]
    train += ["--epochs", "60", "--learning-rate", "0.04"]
    done = subprocess.run(
        [sys.executable, *launch, "-m", "genie", *train],
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Saved") == 1 and "2 processes" in done.stderr
    assert genie.evaluate(payments(40, seed=9), model=tmp_path / "model").f1 > 90
