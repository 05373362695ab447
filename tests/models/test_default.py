"""The packaged models, and their recipe on a tiny base."""

import sys
from collections import Counter
from itertools import islice

import pytest
import torch

import genie
from genie import Extractor, Field, OptionError
from genie.decoding.grammar import State
from genie.models import folder
from genie.models.loading import PACKAGED, load_to_train
from genie.models.protocol import Query
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.t5.checkpoint import load_t5
from genie.text.vocabulary import Vocabulary
from training.default import __main__ as recipe
from training.default import mixture
from training.default.package import package
from training.markup import written

SENTENCES = [
    ("Rent is payable on 1 October 2027.", "payment date", "2027-10-01"),
    ("Our quote Q-5512 is valid for 45 days.", "quote number", "Q-5512"),
    ("Our quote Q-5512 is valid for 45 days.", Field("validity", "duration"), "45 days"),
    ("Mirela Ionescu will chair the meeting in room 4B.", "chair", "Mirela Ionescu"),
    ("Mirela Ionescu will chair the meeting in room 4B.", "phone number", None),
    ("The ferry leaves Ystad at 6:45 pm.", Field("departure time", "time"), "18:45"),
    ("The ferry leaves Ystad at 6:45 pm.", "port of departure", "Ystad"),
    ("The ferry leaves Ystad at 6:45 pm.", Field("fare", "amount"), None),
    ("Subtotal 80.00\nTax 6.40\nTotal 86.40", "total", "86.40"),
    ("Subtotal 80.00\nTax 6.40\nTotal 86.40", "tax", "6.40"),
    ("Subtotal 80.00\nTax 6.40\nTotal 86.40", "tip", None),
    ("Rechnungsnummer: R-7710\nKundennummer: 4402", "invoice number", "R-7710"),
    ("Rechnungsnummer: R-7710\nKundennummer: 4402", "customer_id", "4402"),
    ("Montant à payer : 318,20 €", Field("amount due", "amount"), "318.20"),
    ("Montant à payer : 318,20 €", Field("currency", choices=["USD", "EUR", "CHF"]), "EUR"),
    ("Order\tPlaced\tStatus\n66120\t2027-02-11\tpacked", "order date", "2027-02-11"),
    ("Order\tPlaced\tStatus\n66120\t2027-02-11\tpacked", "status", "packed"),
    ("From: Ola Berg <ola@example.org>\nTo: Kim Ray\n\nHello", "sender name", "Ola Berg"),
    ("From: Ola Berg <ola@example.org>\nTo: Kim Ray\n\nHello", "recipient", "Kim Ray"),
    ("From: Ola Berg <ola@example.org>\nTo: Kim Ray\n\nHello", "email", "ola@example.org"),
    ("Tarn Ltd sells the lathe to Wick GmbH.", "buyer", "Wick GmbH"),
    ("Tarn Ltd sells the lathe to Wick GmbH.", "Who is selling?", "Tarn Ltd"),
    ("Tarn Ltd sells the lathe to Wick GmbH.", "delivery date", None),
    ("The laws of Vermont govern this lease.", "governing law", "Vermont"),
    ("The guests are Mia, Raj and Tom.", Field("guest", many=True), ["Mia", "Raj", "Tom"]),
    ("Lovely service, thank you all!", Field("tone", choices=["angry", "pleased"]), "pleased"),
    ("Third broken kettle. I am furious.", Field("tone", choices=["angry", "pleased"]), "angry"),
    ("Breakfast is not included.", Field("breakfast included", "boolean"), "false"),
    ("Take 20 mg of omeprazole daily.", "drug", "omeprazole"),
    ("Take 20 mg of omeprazole daily.", "patient name", None),
    ("Ref 88, mooring C12", Field("x", description="where the boat is moored"), "C12"),
    (
        "Item\tQty\tAmount\nRope\t2\t18.00\nCleat\t4\t12.00\nTotal\t30.00",
        Field("items", many=True, fields=["description", "quantity", "amount"]),
        [
            {"description": "Rope", "quantity": "2", "amount": "18.00"},
            {"description": "Cleat", "quantity": "4", "amount": "12.00"},
        ],
    ),
]


@pytest.mark.parametrize("name", ["default", "fast"])
def test_a_packaged_model_reads_made_sentences(name):
    found = [
        (text, genie.extract(text, field, model=name), value) for text, field, value in SENTENCES
    ]
    # Each misses three or so, and a near tie may fall otherwise on another CPU.
    wrong = [one for one in found if one[1] != one[2]]
    assert len(wrong) <= 5, wrong
    assert 0 < (PACKAGED / name / "adapter.safetensors").stat().st_size <= 30_000_000
    with pytest.raises(OptionError, match="genie eval --precision"):
        genie.extract("", "total", model=name, precision=0.9)


@pytest.fixture
def own_data(monkeypatch):
    """Some of the written corpus alone."""
    samples = written("train")[::12]
    monkeypatch.setattr(mixture, "SOURCES", {"written": mixture.Source(1, "", lambda _: samples)})


def test_the_grammar_allows_all_that_the_mixture_teaches(own_data, tmp_path, monkeypatch):
    model = Seq2SeqExtractor(
        None, Vocabulary(load_t5("google/flan-t5-small")[1].tokenizer, True), "joint", 1280
    )
    asked, teach = [], model.examples
    monkeypatch.setattr(model, "examples", lambda *both: asked.append(both) or teach(*both))
    list(islice(mixture.Mixture(model, tmp_path, Counter(), 0), 60))
    kinds = Counter()
    for passage, targets in asked:
        [example] = teach(passage, targets)
        for pair, (spec, job) in zip(
            example.pairs, model.jobs(Query(passage, list(targets))), strict=True
        ):
            state = State()
            for token in pair.target:
                if token not in job.grammar.allowed(state):
                    kinds["refused"] += 1
                    break
                state = job.grammar.advance(state, token)
            kinds["record" if spec.columns else "value" if targets[spec] else "absent"] += 1
            assert job.source == example.source
    assert kinds["record"] > 5 and 0.15 < kinds["absent"] / kinds.total() < 0.45
    assert kinds["refused"] <= 0.005 * kinds.total()


def test_the_recipe_resumes_and_its_folder_answers_as_a_saved_copy(
    own_data, tiny_base, tmp_path, monkeypatch
):
    def train(out, hours, *options):
        arguments = [tmp_path, tmp_path / out, "--base", tiny_base, "--hours", hours, *options]
        monkeypatch.setattr(sys, "argv", ["recipe", *map(str, arguments)])
        recipe.main()
        package(tmp_path / out / "adapter.safetensors", tmp_path / f"{out}-model")
        return (
            load_to_train(tmp_path / f"{out}-model", None).model.network.decoder[0].feed.up.weight
        )

    first = train("first", 1e-5, "--rate", 0.3)
    second = train("second", 5e-4, "--rate", 0, "--start", tmp_path / "first-model")
    assert not first.allclose(load_t5(str(tiny_base))[0].decoder[0].feed.up.weight, atol=1e-3)
    assert second.allclose(first, atol=1e-4)

    folder.save(load_to_train(tmp_path / "first-model", torch.float32), tmp_path / "copy", "")
    assert not (tmp_path / "copy" / "model.safetensors").exists()
    one, other = (
        Extractor.load(tmp_path / name).read("pay Anna\t7", [Field("name", required=True)])
        for name in ("first-model", "copy")
    )
    assert one.fields == other.fields and one.fields["name"]
    assert one.evidence["name"][0].confidence == pytest.approx(
        other.evidence["name"][0].confidence, abs=1e-3
    )
