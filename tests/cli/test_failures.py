"""What goes wrong gives one short message and a non-zero exit."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from genie.cli import main


def flip_a_byte(file):
    content = bytearray(file.read_bytes())
    content[-9] ^= 1
    file.write_bytes(content)


def edit_manifest(folder, change):
    manifest = json.loads((folder / "genie.json").read_text())
    change(manifest)
    (folder / "genie.json").write_text(json.dumps(manifest))


DAMAGE = {
    "model.safetensors is missing": lambda f: (f / "model.safetensors").unlink(),
    "model.safetensors is not the file": lambda f: flip_a_byte(f / "model.safetensors"),
    "tokenizer.json is not the file": lambda f: (f / "tokenizer.json").write_text("{"),
    "genie.json is missing": lambda f: (f / "genie.json").unlink(),
    "genie.json cannot be read": lambda f: (f / "genie.json").write_text("[1"),
    "Upgrade Genie": lambda f: edit_manifest(f, lambda m: m.update(format_version=99)),
    "do not fit": lambda f: edit_manifest(f, lambda m: m["settings"]["shape"].update(width=8)),
    "no such model folder": shutil.rmtree,
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_model_folder(message, trained, tmp_path, capsys):
    folder = shutil.copytree(trained.path, tmp_path / "model")
    DAMAGE[message](folder)
    assert main(["extract", "--text", "total 3", "--model", str(folder)]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line and str(folder) in line


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "rows.jsonl"),
        ('{"text": "a", "fields": {"b": "a"}}\n{"text": oops}\n', "rows.jsonl, line 2"),
        ('{"text": "a"}\n', "no labels"),
    ],
)
def test_bad_training_data(content, message, tmp_path, capsys):
    if content:
        (tmp_path / "rows.jsonl").write_text(content)
    assert main(["train", str(tmp_path / "rows.jsonl"), "--out", str(tmp_path / "model")]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_checkpoint_with_no_tokenizer(tiny_base, tmp_path, capsys):
    folder = shutil.copytree(tiny_base, tmp_path / "base", ignore=shutil.ignore_patterns("tok*"))
    assert main(["extract", "--text", "a", "--field", "b", "--model", str(folder)]) == 1
    assert "this checkpoint cannot be loaded" in capsys.readouterr().err


def test_no_network_and_an_empty_cache(tmp_path):
    offline = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-m", "genie", "extract", "--text", "a", "--field", "b"]
    done = subprocess.run(command, env=os.environ | offline, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and 'cannot get the model "google/flan-t5-large"' in line
