"""Int8: near to fp32, and the same to the bit in any batch."""

import random

import pytest
import torch
from conftest import WORDS, from_transformers, tiny_transformer

from genie import Extractor, Field, OptionError
from genie.decoding.search import decode
from genie.models.protocol import Query
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.t5.freezing import freeze
from genie.models.t5.int8 import Int8Linear, quantise
from genie.schema import FieldSpec
from genie.text.passages import Passage

CPU = torch.device("cpu")
# By the processor alone: a torch that has lost its kernels must fail here, and not skip.
pytestmark = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="needs AVX2")


def error(weight, states):
    exact = states @ weight.T
    return (Int8Linear(*quantise(weight))(states) - exact).norm() / exact.norm()


def test_a_huge_channel_does_not_drown_the_others(monkeypatch):
    torch.manual_seed(0)
    weight, states = torch.randn(96, 128), torch.randn(9, 128)
    assert error(weight, states) < 0.02
    states[:, 5], weight[:, 5] = 150, 0.01
    rotated = error(weight, states)
    monkeypatch.setattr("genie.models.t5.int8._ROTATION", torch.eye(32))
    assert rotated < 0.6 * error(weight, states)


def test_the_widest_products_do_not_overflow():
    # After the rotation, every input and every weight is at the end of its range.
    states = torch.zeros(3, 2048).index_fill(1, torch.arange(0, 2048, 32), 1)
    assert error(torch.cat([states, -states]), states) < 1e-5


def test_a_row_of_zeros_gives_zeros():
    assert Int8Linear(*quantise(torch.ones(8, 32)))(torch.zeros(1, 32)).abs().max() < 1e-12


def test_neither_other_texts_nor_other_fields_change_a_probability(vocabulary):
    size = vocabulary.tokenizer.get_vocab_size()
    network = from_transformers(tiny_transformer("flan", size, d_model=128, d_kv=32, d_ff=128))
    network = freeze(network, CPU, "int8")
    model = Seq2SeqExtractor(network, vocabulary, "read-once", 512)
    chance = random.Random(0)
    texts = [" ".join(chance.choices(WORDS.split(), k=k)) for k in (3, 4, 6, 7, 21, 22, 300, 301)]
    specs = [FieldSpec(Field(name, required=True)) for name in ("name", "city")]
    specs.append(FieldSpec(Field("due", required=True), rewrites=True))
    requests = [Query(Passage(text, vocabulary.words(text)), specs) for text in texts]
    jobs = [job for request in requests for _, job in model.jobs(request)]
    together = decode(network, jobs, noise=0)
    assert sum(len(one.answers[0].tokens) for one in together) > 3 * len(jobs)
    for job, one in zip(jobs, together, strict=True):
        [alone] = decode(network, [job], noise=0)
        # Only the last product, which is in fp32, can differ.
        assert alone.answers[0].log_probs == pytest.approx(one.answers[0].log_probs, abs=2e-5)


def test_real_weights_run_in_int8_and_answer_as_in_fp32(flan):
    text, fields = "The city is Oslo. The payment date is 9 June 2027.", ["city", "payment date"]
    quick = flan.read(text, fields)
    exact = Extractor.load("google/flan-t5-small", dtype="fp32").read(text, fields)
    assert quick.fields == exact.fields == {"city": "Oslo", "payment date": "2027-06-09"}
    gaps = [abs(quick.evidence[n][0].confidence - exact.evidence[n][0].confidence) for n in fields]
    assert 0 < max(gaps) < 0.05


@pytest.mark.parametrize(("dtype", "cause"), [("int8", "wide layers"), ("fp16", "one of int8")])
def test_a_dtype_that_cannot_be_had_is_refused(tiny_base, dtype, cause):
    with pytest.raises(OptionError, match=cause):
        Extractor.load(tiny_base, dtype=dtype)
