"""The grammar, and that drafts and batches change no answer."""

import itertools
import random

import numpy as np
import pytest
import torch
from conftest import from_transformers, tiny_transformer

from genie import Field
from genie.decoding import search
from genie.decoding.grammar import Item, State
from genie.decoding.hypothesis import Hypothesis
from genie.decoding.viterbi import best_tags, tagged_spans
from genie.models.crf import Crf
from genie.models.lstm import LstmConfig, LstmNetwork
from genie.models.protocol import Query, Target
from genie.models.seq2seq import Seq2SeqExtractor
from genie.nn.padding import Ragged
from genie.schema import FieldSpec
from genie.text.passages import Passage

TEXTS = ["pay Anna 12.50 by March", "the total is 7\nthe order is 7 and 12", "Ben", "a, b, c; d"]
SPECS = [
    FieldSpec(Field("name")),
    FieldSpec(Field("total", many=True)),
    FieldSpec(Field("city"), rewrites=True),
    FieldSpec(Field("due", many=True, choices=["paid", "paid by", "sent"])),
    FieldSpec(Field("sent", choices=["paid", "paid by", "due"], required=True)),
    FieldSpec(Field("order", many=True, fields=["name", "total", Field("paid", "boolean")])),
]


@pytest.fixture(params=["t5", "t5-padded", "dot", "additive", "none"])
def extractor(request, vocabulary, monkeypatch):
    size = vocabulary.tokenizer.get_vocab_size()
    torch.manual_seed(0)
    if request.param == "t5-padded":  # as on an accelerator
        monkeypatch.setattr("genie.models.t5.session.READS_APART", ())
    if request.param.startswith("t5"):
        network = from_transformers(tiny_transformer("flan", size))
    else:
        network = LstmNetwork(LstmConfig(size, request.param, 16, 16, 16, 8))
    return Seq2SeqExtractor(network.eval().requires_grad_(False), vocabulary, "read-once", 64)


def passage(vocabulary, text):
    return Passage(text, vocabulary.words(text))


def jobs_of(extractor, texts=TEXTS, specs=SPECS):
    requests = (Query(passage(extractor.vocabulary, text), specs) for text in texts)
    return [job for request in requests for _, job in extractor.jobs(request)]


@pytest.mark.parametrize("kind", ["t5", "flan", "mt5"])
def test_logits_match_transformers(kind):
    reference = tiny_transformer(kind, 50)
    network = from_transformers(reference)
    source, fed = torch.randint(50, (1, 150)), torch.randint(50, (1, 140))
    packed = torch.tensor([(token, 0, n) for n, token in enumerate(fed[0].tolist())])
    with torch.no_grad():
        expected = reference(input_ids=source, decoder_input_ids=fed).logits[0]
        states, _ = network.decode(packed, Ragged([140], "cpu"), network.read(source.tolist()))
        assert torch.allclose(states @ network.output_table.T, expected, atol=1e-4)


def test_a_batch_with_drafts_decodes_as_one_job_token_by_token(extractor, monkeypatch):
    # A random network would stop at once; this one leans to going on, so drafts are put to use.
    write = search._Row._write

    def reluctant(row, candidates, logits):
        ends = np.array(candidates or range(len(logits))) == extractor.markers.end
        return write(row, candidates, logits - 3 * ends)

    monkeypatch.setattr(search._Row, "_write", reluctant)
    jobs = jobs_of(extractor)
    together = search.decode(extractor.network, jobs, noise=0)
    monkeypatch.setattr(search, "FIRST_DRAFT", 0)
    alone = [search.decode(extractor.network, [job], noise=0)[0] for job in jobs]
    together, alone = ([a for one in own for a in one.answers] for own in (together, alone))
    assert max(len(one.tokens) for one in alone) > 8
    for one, other in zip(together, alone, strict=True):
        assert one.tokens == other.tokens and one.items == other.items
        assert one.log_probs == pytest.approx(other.log_probs, abs=1e-4)


@pytest.mark.parametrize("extractor", ["t5"], indirect=True)
@pytest.mark.parametrize("gap", [", ", "\n", "\n- "])
def test_a_list_is_drafted_at_the_stride_of_its_first_items(extractor, gap):
    items = ["pay Anna", "pay Ben", "total 12", "order 7", "by March"]
    [job] = jobs_of(extractor, [gap.join(items)], [FieldSpec(Field("a", many=True))])
    grammar, state = job.grammar, State()
    for item in items[:2]:
        for token in (*extractor.vocabulary.encode(item), extractor.markers.next):
            state = grammar.advance(state, token)
    while (guess := grammar.draft(state)) is not None:
        assert guess in grammar.allowed(state)
        state = grammar.advance(state, guess)
    read = grammar.quotes.passage
    assert [read.text[slice(*read.span(*item.words))] for item in state.items] == items


def test_a_near_tie_is_settled_alone(extractor):
    jobs = jobs_of(extractor)
    alone = [search.decode(extractor.network, [job], noise=0)[0] for job in jobs]
    assert search.decode(extractor.network, jobs, noise=1e9) == alone


@pytest.mark.parametrize("extractor", ["t5"], indirect=True)
def test_any_walk_through_the_grammar_ends_with_quotes_that_share_no_word(extractor):
    chance = random.Random(0)
    for job in jobs_of(extractor) * 20:
        state, written = State(), []
        while not state.finished:
            written.append(chance.choice(job.grammar.allowed(state) or range(1, 40)))
            state = job.grammar.advance(state, written[-1])
        words = [n for item in state.items if item.words for n in range(*item.words)]
        assert len(words) == len(set(words))
        assert len(state.items) <= 1 or job.grammar.rules.many


@pytest.mark.parametrize("extractor", ["t5"], indirect=True)
@pytest.mark.parametrize(
    ("text", "spec", "values"),
    [
        ("RM9.50 paid", FieldSpec(Field("a")), [("9.50", None)]),
        ("at 1 MILL\nLANE; Hull", FieldSpec(Field("a")), [("1 MILL\nLANE; Hull", None)]),
        ("nothing", FieldSpec(Field("a", many=True)), []),
        (
            " ".join(f"Q{n}" for n in range(300)),
            FieldSpec(Field("a", many=True)),
            [(f"Q{n}", None) for n in range(300)],
        ),
        (
            "z Łodzi do Пскова i 서울에서 🧾",
            FieldSpec(Field("a", many=True), rewrites=True),
            [("Łodzi", "Łódź"), ("Пскова", "Псков"), ("서울", "서울시"), ("🧾", None)],
        ),
        ("so cold", FieldSpec(Field("a"), generates=True), [(None, "Zima; {ż}")]),
        ("so cold", FieldSpec(Field("a", choices=["LOW", "low", "ж"])), [(None, "low")]),
    ],
)
def test_what_training_teaches_is_allowed_and_reads_back(extractor, text, spec, values):
    whole = passage(extractor.vocabulary, text)
    spans = [quote and (text.index(quote), text.index(quote) + len(quote)) for quote, _ in values]
    targets = [
        Target([whole.locate(span)] if span else [], written)
        for span, (_, written) in zip(spans, values, strict=True)
    ]
    [example] = extractor.examples(whole, {spec: targets})
    [(_, job)] = extractor.jobs(Query(whole, [spec]))
    [pair], state = example.pairs, State()
    for token, free in zip(pair.target, pair.free, strict=True):
        allowed = job.grammar.allowed(state)
        assert allowed is None if free else token in allowed and set(allowed) <= example.offered
        state = job.grammar.advance(state, token)
    count = len(pair.target)
    written = Hypothesis(list(pair.target), [0.0] * count, [-9.0] * count, state)
    written.settle()
    decoded = search.Decoded([written] if written.items else [])
    answers = [a for a in extractor.read(spec, job, decoded, attention=False) if not a.is_absent]
    assert state.finished
    assert [answer.span for answer in answers] == spans
    assert [answer.written for answer in answers] == [written for _, written in values]


@pytest.mark.parametrize(("spelling", "kept", "log_prob"), [(-0.1, (7, 8), -0.7), (-3, (), -1.1)])
def test_a_rewrite_stands_only_if_it_is_likelier_than_its_quote(spelling, kept, log_prob):
    state = State(items=(Item(words=(0, 1), spelling=(7, 8), stop=4),))
    written = Hypothesis([5, 7, 8, 1], [-0.1, -0.5, spelling, 0], [-9, -1, -9, 0], state)
    written.settle()
    [item], [found] = written.items, written.scores
    assert (item.spelling, found) == (kept, pytest.approx(log_prob))


def test_viterbi_and_the_crf_agree_with_trying_every_tagging():
    def well_formed(tags):
        return all(t % 2 or not t or b in (t - 1, t) for b, t in itertools.pairwise((0, *tags)))

    chance = np.random.default_rng(0)
    taggings = list(filter(well_formed, itertools.product(range(5), repeat=4)))
    crf = Crf(5)
    for _ in range(30):
        scores, moves = (chance.normal(size=(n, 5)).astype(np.float32) for n in (4, 5))
        totals = [scores[range(4), t].sum() + moves[(0, *t[:-1]), t].sum() for t in taggings]
        assert tuple(best_tags(scores, moves)) == taggings[np.argmax(totals)]
        crf.transitions.data = torch.tensor(moves)
        padded = torch.cat([torch.tensor(scores), torch.ones(2, 5)])[None]
        total = crf.log_total(padded, torch.arange(6)[None] < 4).item()
        assert total == pytest.approx(np.logaddexp.reduce(totals), abs=1e-4)
    assert list(tagged_spans([1, 2, 1, 0, 3, 4])) == [(0, 0, 2), (0, 2, 3), (1, 4, 6)]
