"""The default adapter: its file, its examples, and its recipe on a tiny base."""

import sys

import pytest
import torch

from genie import Extractor, Field
from genie.models.adapter import ADAPTER, load_adapted, save_adapter
from genie.models.folder import Trained
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.t5.checkpoint import load_t5
from genie.normalize import Conventions
from genie.trainer.recipes import add_adapter, merge_adapter
from training.default import __main__ as recipe
from training.default.mixture import SOURCES, Mixture

OWN = {name: SOURCES[name] for name in ("documents", "requests")}
PUBLIC = list(SOURCES.keys() - OWN.keys())


def test_a_saved_adapter_changes_its_base_as_peft_does(tiny_base, tmp_path):
    network, _ = load_t5(str(tiny_base))
    add_adapter(network, 2, r"encoder\.1\.|decoder")
    for name, weight in network.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weight)
    save_adapter(network, str(tiny_base), tmp_path / "adapter.safetensors")
    merge_adapter(network)
    loaded = load_adapted(tmp_path / "adapter.safetensors")[0].state_dict()
    torch.testing.assert_close(loaded, network.state_dict(), atol=2e-3, rtol=0)
    base = load_t5(str(tiny_base))[0].state_dict()
    assert loaded["encoder.0.own.q.weight"].equal(base["encoder.0.own.q.weight"])
    assert not loaded["encoder.1.own.q.weight"].allclose(base["encoder.1.own.q.weight"], atol=0.01)


def test_the_mixture_asks_for_absent_fields_about_two_times_in_five(tiny_base, tmp_path):
    model = Seq2SeqExtractor(*load_t5(str(tiny_base)), "per-field", 2000)
    mixture = Mixture(model, tmp_path, OWN, lists=0.3)
    examples = [one for _ in range(3) for name in mixture.epoch() for one in mixture.examples(name)]
    absent = [example.pairs[0].target == (model.markers.end,) for example in examples]
    assert len(examples) > 280 and sum(absent) / len(absent) == pytest.approx(0.4, abs=0.08)
    assert sum(model.markers.next in example.pairs[0].target for example in examples) >= 85


def test_each_stage_goes_on_from_the_one_before(tiny_base, tmp_path, monkeypatch):
    out = tmp_path / "stages"
    first, *later = (stage._replace(examples=30) for stage in recipe.STAGES)
    monkeypatch.setattr(recipe, "STAGES", (first, *(s._replace(learning_rate=1e-9) for s in later)))
    options = ["--base", str(tiny_base), "--without", *PUBLIC]
    monkeypatch.setattr(sys, "argv", ["recipe", str(tmp_path), str(out), *options])
    recipe.main()
    networks = [load_adapted(out / f"{stage.name}.safetensors")[0] for stage in recipe.STAGES]
    networks.append(load_t5(str(tiny_base))[0])
    general, _, last, base = (network.decoder[0].feed.up.weight for network in networks)
    assert last.allclose(general, atol=1e-6) and not general.allclose(base, atol=1e-4)


def test_the_package_carries_the_adapter_within_its_limit():
    assert 0 < ADAPTER.stat().st_size <= 20_000_000


def test_the_default_model_quotes_lists_and_says_absent():
    text = "The guests are Mia, Raj and Tom. They arrive on 9 June 2027."
    result = Extractor.load().read(text, [Field("guest", many=True), "arrival date", "iban"])
    assert list(result.fields.values()) == [["Mia", "Raj", "Tom"], "2027-06-09", None]


def test_null_bias_turns_answers_into_absent_ones(tiny_base):
    def values(null_bias):
        model = Seq2SeqExtractor(*load_t5(str(tiny_base)), "per-field", 64, null_bias=null_bias)
        return Extractor(Trained("t5", model), "", Conventions()).extract("pay Anna", "name")

    assert values(-100) is not None and values(100) is None
