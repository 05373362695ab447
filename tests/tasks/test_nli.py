"""The NLI network against the paper's equations, and its words."""

import pytest
import torch

from genie import DataError
from genie.confidence.nli import NliConfig, NliNetwork, Pair
from genie.tasks.nli.model import NliModel
from genie.tasks.nli.training import nli_recipe
from genie.tasks.nli.vectors import load_vectors

GLOVE = "the 1 0\nDog 0 1\ndog 5 5\n. . . 2 2\nruns -1 0.5\nrare 3 3\nrarer 4 4\n"


def network(pooling="attention", vocabulary=20):
    torch.manual_seed(0)
    return NliNetwork(NliConfig(vocabulary, 6, 8, pooling), torch.randn(vocabulary, 6)).eval()


def model(base, remove_shared=False):
    tokenizer, table, unknown = load_vectors(str(base), ["the dog runs"])
    return NliModel(network(vocabulary=len(table) + 500), tokenizer, unknown, remove_shared)


@pytest.fixture
def glove(tmp_path):
    (tmp_path / "glove.txt").write_text(GLOVE)
    return tmp_path / "glove.txt"


def test_a_sentence_vector_follows_the_equations():
    attentive, mean = network(), network("mean")
    ids, mask = torch.tensor([[3, 1, 4, 1]]), torch.ones(1, 4, dtype=torch.bool)
    y = attentive.lstm(attentive.embedding(ids), mask)[0].T
    w_y, w_h, w = attentive.attention.parameters()
    r = y.mean(1, keepdim=True)
    alpha = (w @ torch.tanh(w_y @ y + w_h @ r)).softmax(1)
    torch.testing.assert_close(attentive.encode(ids, mask).T, y @ alpha.T)
    torch.testing.assert_close(mean.encode(ids, mask).T, r)


@pytest.mark.parametrize("pooling", ["attention", "mean"])
def test_the_rest_of_a_batch_changes_nothing(pooling):
    own = network(pooling)
    pairs = [Pair((1, 2, 3, 4, 5, 6), (7,)), Pair((7,), (8,) * 8), Pair((9,) * 40, (2,) * 7)]
    torch.testing.assert_close(own.logits(pairs), torch.cat([own.logits([one]) for one in pairs]))


def test_the_recipe_is_the_papers(glove):
    recipe = nli_recipe(model(glove), None)
    assert recipe.batch_tokens / Pair((1,) * 20, (2,) * 10).size == 128
    assert isinstance(recipe.optimizer([{"params": [torch.zeros(1)]}]), torch.optim.RMSprop)
    assert recipe.rates and not any(name.startswith("embedding") for name in recipe.rates)


def test_shared_words_go_whole(tiny_bert):
    whole, removing = model(tiny_bert), model(tiny_bert, remove_shared=True)
    assert removing.pair("Anna paid the xy", "anna sent xz") == whole.pair("paid the xy", "sent xz")
    nothing_left = removing.pair("Anna paid", "paid").hypothesis
    assert nothing_left == (whole.tokenizer.get_vocab_size(),)


def test_a_long_sentence_is_whole_and_special_tokens_are_text(tiny_bert):
    own = model(tiny_bert)
    own.tokenizer.add_special_tokens(["[SEP]"])
    pair = own.pair("paid " * 3000, "[SEP] \ud800")
    assert len(pair.premise) == 3000 and own.tokenizer.token_to_id("[SEP]") not in pair.hypothesis


def test_each_unknown_word_has_a_random_row(glove):
    own = model(glove)
    the, cat, fox, again = own.pair("The cat fox CAT", "dog").premise
    assert the == 0 and cat == again != fox and min(cat, fox) > own.tokenizer.get_vocab_size()


@pytest.mark.parametrize("saved", [GLOVE, "\ufeff7 2\r\n" + GLOVE.replace("\n", " \r\n")])
def test_glove_keeps_the_commonest_words_and_those_in_use(glove, monkeypatch, saved):
    monkeypatch.setattr("genie.tasks.nli.vectors.COMMON_WORDS", 2)
    glove.write_bytes(saved.encode())
    tokenizer, table, unknown = load_vectors(str(glove), ["Rarer"])
    ids = tokenizer.encode("the dog rarer rare").ids
    assert table[ids[:3]].tolist() == [[1, 0], [0, 1], [4, 4]] and ids[3] == unknown


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("the 1 0\ndog 1", "line 2: too few numbers"),
        ("the 1 0\ndog 1 nan", "line 2: not a vector"),
        ("some plain words", "line 1: not a vector"),
        ("der 1 0", "none of the words"),
    ],
)
def test_a_bad_glove_file_is_named(glove, content, message):
    glove.write_text(content)
    with pytest.raises(DataError, match=message):
        model(glove)
