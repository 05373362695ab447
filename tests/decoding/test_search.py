"""The decisions of the search, on a network whose probabilities are given."""

import numpy as np
import pytest

from genie import Extractor, Field
from genie.decoding.grammar import State
from genie.models.folder import Trained
from genie.models.protocol import Query, Target
from genie.models.seq2seq import Seq2SeqExtractor
from genie.normalize import Conventions
from genie.schema import FieldSpec
from genie.text.passages import Passage
from genie.text.vocabulary import Vocabulary


class Scripted:
    """chances: the probability of each whole answer. focus: the token at which it looks."""

    bf16 = int8 = is_heavy = False
    batch_tokens = 4096

    def __init__(self, chances, focus):
        self.chances, self.focus = chances, focus

    def parameters(self):
        yield np.zeros(1)

    def open(self, inputs, readers):
        self.inputs, self.fed = inputs, {}
        return self

    def step(self, feeds):
        scores = []
        for row, position, tokens, candidates in feeds:
            self.fed[row] = fed = [*self.fed.get(row, [])[:position], *tokens]
            ends = range(len(fed) - len(candidates) + 1, len(fed) + 1)
            scores.append(
                [self.logits(fed[1:end], own) for end, own in zip(ends, candidates, strict=True)]
            )
        return scores

    def logits(self, written, candidates):
        starts = [(*written, token) for token in candidates]
        masses = [sum(p for one, p in self.chances.items() if one[: len(s)] == s) for s in starts]
        return np.log(np.array(masses, dtype=np.float32) + 1e-12)

    def attention(self, source, rows):
        look = 1 / (1 + abs(np.arange(len(self.inputs[source])) - self.focus))
        return [np.tile(look, (len(row), 1)) for row in rows]


@pytest.fixture
def read(vocabulary):
    def read(text, field, chances, focus=0, null_bias=0, **options):
        cells = Vocabulary(vocabulary.tokenizer, cells=True)
        model = Seq2SeqExtractor(None, cells, "per-field", 512, null_bias=null_bias)
        end = model.markers.end
        answers = {
            (*(cells.encode(one) if isinstance(one, str) else one), end): p
            for one, p in chances.items()
        }
        model.network = Scripted(answers, len(cells.encode(text[:focus])))
        return Extractor(Trained("t5", model), "", Conventions()).read(text, [field], **options)

    return read


def test_absent_is_weighed_against_all_the_values_together(read):
    text, chances = "Anna and Ben", {"": 0.4, "Anna": 0.35, "Ben": 0.25}
    assert read(text, "name", chances).fields["name"] == "Anna"
    assert read(text, "name", chances, null_bias=1).fields["name"] is None
    assert read(text, "name", {"": 0.6, "Anna": 0.4}).absent == {"name": 0.6}


def test_a_required_field_gets_its_likeliest_value(read):
    chances = {"": 0.9, "paid": 0.02, "due": 0.08}
    [chosen] = read(
        "the order", Field("a", choices=["paid", "due"], required=True), chances
    ).evidence["a"]
    [quoted] = read("paid or due", Field("a", required=True), chances).evidence["a"]
    assert (chosen.value, chosen.confidence, quoted.value, quoted.confidence) == (
        "due",
        0.8,
        "due",
        0.08,
    )


def test_a_choice_is_its_likeliest_option_and_not_the_one_with_the_likeliest_start(read):
    chances = {"paid by Anna": 0.3, "paid by Ben": 0.3, "due": 0.4}
    assert read("the order", Field("a", choices=list(chances)), chances).fields["a"] == "due"


def test_a_quote_of_another_type_gives_way_to_the_next_that_fits(read):
    text, field = "Rm total 9.50", Field("total", "amount")
    [found] = read(text, field, {"Rm": 0.6, "total": 0.2, "9.50": 0.15, "": 0.05}).evidence["total"]
    assert (found.value, found.confidence) == ("9.50", 0.75)
    assert read(text, field, {"Rm": 0.8, "9.50": 0.05, "": 0.15}).fields["total"] is None


def test_a_check_is_offered_the_next_likeliest_quotes(read):
    chances = {"2.00": 0.7, "3.00": 0.2, "12.00": 0.1}
    result = read("2.00 3.00 12.00", Field("total", "amount"), chances, checks=["total > 10"])
    assert result.fields["total"] == "12.00"


@pytest.mark.parametrize("place", [6, 18])
def test_repeated_words_are_placed_where_the_model_looked(read, place):
    result = read("order 19.90\ntotal 19.90", "total", {"19.90": 1}, focus=place)
    assert result.evidence["total"][0].start == place


def test_records_read_back_as_taught_with_each_cell_on_its_own_row(read, vocabulary):
    text = "order 1\nthe city\n1\tpay Anna\t1\n1\tpay Anna\t1\n\tBen\t7"
    field = Field("rows", many=True, fields=["total", "name", "due"])
    spans = [
        {"due": (17, 18), "name": (19, 27), "total": (28, 29)},
        {"due": (30, 31), "name": (32, 40), "total": (41, 42)},
        {"name": (44, 47), "total": (48, 49)},
    ]
    cells = Vocabulary(vocabulary.tokenizer, cells=True)
    passage = Passage(text, cells.words(text))
    rows = [
        Target((), cells={n: Target([passage.locate(at)]) for n, at in row.items()})
        for row in spans
    ]
    [example] = Seq2SeqExtractor(None, cells, "joint", 512).examples(
        passage, {FieldSpec(field): rows}
    )
    found = read(text, field, {example.pairs[0].target[:-1]: 1}, focus=25).evidence["rows"]
    assert [{n: (c.start, c.end) for n, c in row.items() if c} for row in found] == spans


@pytest.mark.parametrize("count", [3, 40])
def test_the_joint_layout_reads_the_same_whatever_the_order_of_the_fields(vocabulary, count):
    model = Seq2SeqExtractor(None, vocabulary, "joint", 512)
    passage = Passage("pay Anna", vocabulary.words("pay Anna"))
    specs = [FieldSpec(Field(f"name {n}")) for n in range(count)]
    one, other = (
        {spec: job.source for spec, job in model.jobs(Query(passage, own))}
        for own in (specs, specs[::-1])
    )
    assert one == other and len(set(one.values())) == (1 if count == 3 else 3)


def test_a_cell_cannot_be_taken_from_a_far_row(vocabulary):
    model = Seq2SeqExtractor(None, vocabulary, "joint", 512)
    text = "Ben total\nsent Anna paid\n" + "the city\n" * 7 + "due"
    spec = FieldSpec(Field("rows", many=True, fields=["name", "order"]))
    [(_, job)] = model.jobs(Query(Passage(text, vocabulary.words(text)), [spec]))
    state = State()
    for token in (
        *vocabulary.encode("name: Anna"),
        model.markers.next,
        *vocabulary.encode("order:"),
    ):
        state = job.grammar.advance(state, token)
    offered = set(job.grammar.allowed(state))
    words = ("sent", "paid", "total", "due")
    assert [word for word in words if vocabulary.encode(word)[0] in offered] == ["sent", "paid"]


def test_a_long_regular_list_goes_on_to_its_end_and_no_further(read, vocabulary):
    codes, field = [f"Q{n}x" for n in range(10, 22)], Field("code", many=True)

    def written(items):
        return tuple(t for one in items for t in (*vocabulary.encode(one), vocabulary.id(";")))[:-1]

    chances = {written(codes[:8]): 0.9, written(codes): 0.02, written([*codes, "Ben"]): 0.001}
    assert read(", ".join([*codes, "Ben"]), field, chances).fields["code"] == codes


def test_a_regular_table_goes_on_but_its_last_line_is_left_to_the_model(read, vocabulary):
    names = ["Anna", "Ben", "Cara", "Dev", "March", "total"]
    text = "\n".join(f"{name}\t{n}\t{n}.50" for n, name in enumerate(names))
    rows = [(*vocabulary.encode(f"name: {name}"), vocabulary.id(";")) for name in names]

    def written(count):
        return tuple(t for row in rows[:count] for t in (vocabulary.id("|"), *row))[1:-1]

    chances = {written(3): 0.9, written(5): 0.02, written(6): 0.005}
    found = read(text, Field("rows", many=True, fields=["name"]), chances).fields["rows"]
    assert [row["name"] for row in found] == names[:5]
