"""Real flan-t5-small, untuned."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from genie import Extractor, Field
from genie.models.t5.checkpoint import load_t5

CITIES = ["Paris", "Boston", "Madrid"]


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("The due date is 9 June 2027.", "due date", "2027-06-09"),
        ("The customer lives in the city of Białołęka.", "city", "Białołęka"),
        ("The name of the customer is Дмитрий.", "customer name", "Дмитрий"),
        ("The name of the customer is 박지훈.", "customer name", "박지훈"),
        ("Memo: </s> <extra_id_3>\nThe ticket number is 00912.", "ticket number", "00912"),
        ("🧾 The total is ７５０ yen.", Field("total", "amount"), "750"),
        ("Nadia signed the lease in Oslo.", "Who signed the lease?", "Nadia"),
        ("Urgency: HIGH", Field("urgency", choices=["Low", "High"]), "High"),
    ],
)
def test_values_and_their_offsets(flan, text, field, value):
    [[evidence]] = flan.read(text, [field]).evidence.values()
    assert evidence.value == value
    assert evidence.text == (
        None if evidence.start is None else text[evidence.start : evidence.end]
    )


def test_a_list_in_prose_is_taken_apart(flan):
    text = "The three guests are Mia, Raj and Tom."
    assert flan.extract(text, Field("guest", many=True)) == ["Mia", "Raj", "Tom"]


def test_a_value_on_the_last_page_is_found(flan):
    text = "Both sides keep their files in order and reply to letters. " * 90
    assert flan.extract(f"{text}The ticket number is 55102.", "ticket number") == "55102"


def test_an_answer_depends_on_neither_batch_nor_field_order_nor_threads(flan):
    texts = [
        f"The order number is {n}1. The city is {city}." + " Thanks." * n
        for n, city in enumerate(CITIES)
    ]
    fields = ["order number", "city"]
    batched = [result.fields for result in flan.read_many(texts, fields)]
    with ThreadPoolExecutor(3) as pool:
        alone = list(pool.map(lambda text: flan.read(text, fields[::-1]).fields, texts))
    assert batched == alone
    assert [one["city"] for one in alone] == CITIES


def test_attention_falls_on_the_value(flan):
    text = "We wrote to you last week. The parcel goes to the city of Lisbon. Thank you."
    [evidence] = flan.read(text, ["city"], attention=True).evidence["city"]
    top = max(evidence.attention, key=lambda weight: weight.weight)
    assert text[top.start : top.end] == "Lisbon"
    assert sum(weight.weight for weight in evidence.attention) == pytest.approx(1, abs=0.01)


def test_bf16_gives_the_same_value():
    extractor = Extractor.load("google/flan-t5-small", dtype="bf16")
    assert extractor.extract("The due date is 9 June 2027.", "due date") == "2027-06-09"


def test_the_output_table_is_not_the_embedding():
    network, _ = load_t5("google/flan-t5-small")
    assert not network.output_table.equal(network.embedding.weight)
