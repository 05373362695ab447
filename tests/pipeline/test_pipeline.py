"""Windows, lists and value forms, around a model that quotes whatever a pattern matches."""

import datetime

import pytest
from conftest import PatternModel

from genie import AmbiguousValueError, Box, DataError, Document, Extractor, Field, SchemaError
from genie.documents.document import Page, WordBox
from genie.models.folder import Trained
from genie.normalize import Conventions
from genie.schema import FieldSpec


def test_no_value_is_lost_or_split_wherever_a_border_falls(reader):
    field = Field("code", description=r"X\w*( X\w*)*")
    value = "X1 X22 X333 X4 X55 X666"
    for before in range(130):
        text = "the " * before + value + " the" * 100
        [evidence] = reader.read(text, [field]).evidence["code"]
        assert (evidence.value, evidence.start) == (value, 4 * before)


def test_a_value_longer_than_a_window_is_joined(reader):
    value = " ".join(f"X{n}" for n in range(90))
    text = f"{'the ' * 50}{value}{' the' * 50}"
    assert reader.extract(text, Field("code", description=r"X\w*( X\w*)*")) == value


def test_a_list_across_many_windows_keeps_its_order_and_its_real_repeats(reader):
    prices = [f"{n % 7}.50" for n in range(400)]
    text = "\n".join(f"order {price}" for price in prices)
    pattern = r"\d\.?\d*"
    assert reader.extract(text, Field("price", "amount", True, description=pattern)) == prices
    once = Field("price", "amount", True, unique=True, description=pattern)
    assert reader.extract(text, once) == prices[:7]
    assert reader.extract(text, Field("code", "text", True, description=pattern)) == prices[:7]


def test_a_list_names_a_name_once_in_any_case_but_keeps_codes_apart(reader):
    text, pattern = "Anna Ben, ANNA BEN, xa, XA", r"\w+( \w+)?"
    once = Field("a", many=True, description=pattern)
    assert reader.extract(text, once) == ["Anna Ben", "xa", "XA"]
    assert len(reader.extract(text, Field("a", many=True, unique=False, description=pattern))) == 4


def test_a_quote_over_several_values_of_a_typed_list_gives_each(reader):
    field = Field("price", "amount", many=True, description="(?s).+")
    assert reader.extract("tea 1.20\nbun 0.90", field) == ["1.20", "0.90"]


def test_the_most_confident_window_wins(reader):
    text = "the " * 200 + "X1 " + "the " * 200 + "X2! " + "the " * 200 + "X3"
    assert reader.extract(text, Field("code", description=r"X\d!?")) == "X2!"


@pytest.mark.parametrize(
    ("text", "name", "kind", "quote", "value", "words", "method"),
    [
        (
            "by the 9th of June, 2027.",
            "due date",
            "auto",
            "9th.*7",
            "2027-06-09",
            "9th of June, 2027",
            None,
        ),
        ("No. 00420", "invoice number", "auto", r"\d+", "00420", "00420", "copied"),
        ("🧾 ７５０ yen", "total", "amount", "７.*", "750", "７５０", "normalised"),
        ("raised $3.2 million", "sum", "amount", r"3\.2", "3200000", "3.2 million", "normalised"),
        ("Suma: 2.345,60 PLN", "sum", "amount", "2.*N", "2345.60", "2.345,60", "normalised"),
        ("for six (6) weeks", "term", "duration", "six.*", "6 weeks", "six (6) weeks", None),
        ("at quarter to 8 pm", "start", "time", "qu.*", "19:45", "quarter to 8 pm", None),
        ("since July 2018", "start", "date", "Ju.*", "2018-07", "July 2018", None),
        ("28/02/2027 to 06/03/2027", "end", "date", "06.*", "2027-03-06", "06/03/2027", None),
        ("on 06/03/2027", "end", "date", "06.*", "06/03/2027", "06/03/2027", "ambiguous"),
        ("on delivery", "end", "date", "on.*", "on delivery", "on delivery", "copied"),
        (
            "at 4 Elm\r\n  Row ?",
            "place",
            "text",
            r"4[^?]*.",
            "4 Elm Row ?",
            "4 Elm\r\n  Row ?",
            "copied",
        ),
    ],
)
def test_value_forms(reader, text, name, kind, quote, value, words, method):
    result = reader.read(text, [Field(name, kind, description=quote)])
    [evidence] = result.evidence[name]
    assert result.fields[name] == evidence.value == value
    assert text[evidence.start : evidence.end] == evidence.text == words
    assert evidence.method == (method or "normalised")


def test_an_ambiguous_number_is_never_guessed(reader):
    field = Field("weight", "number", description=r"[\d.]+")
    with pytest.raises(AmbiguousValueError, match=r"1\.234 or 1234|1234 or 1\.234"):
        reader.extract("1.234", field)
    result = reader.read("1.234", [field])
    assert result.fields == {"weight": None}
    assert result.evidence["weight"][0].method == "ambiguous"
    assert reader.extract("1.234", field, locale="de_DE") == "1234"


def test_tomorrow_needs_a_reference_date(reader):
    field = Field("day", "date", description="tomorrow")
    assert reader.extract("come tomorrow", field) == "tomorrow"
    assert reader.extract("come tomorrow", field, reference_date="2026-12-31") == "2027-01-01"


def test_a_learnt_locale_yields_to_the_document_and_an_explicit_type_to_nothing(vocabulary):
    spec = FieldSpec(Field("day", "date", description=r"0\d/\d+/\d+"), locale="en_US")
    trained = Trained("t5", PatternModel(vocabulary, 64), [spec], fixed=True)
    reader = Extractor(trained, "patterns", Conventions())
    assert reader.read("on 06/03/2027").fields == {"day": "2027-06-03"}
    assert reader.extract("28/02/2027 to 06/03/2027", "Day") == "2027-03-06"
    assert reader.extract("on 06/03/2027", Field("day", "text")) == "06/03/2027"
    with pytest.raises(SchemaError, match=r'not trained on the field "total"\. Its fields are day'):
        reader.extract("text", "total")


@pytest.mark.parametrize("text", ["", " \r\n\t"])
def test_empty_input_has_no_values(reader, text):
    result = reader.read(text, ["total", Field("party", many=True)])
    assert result.fields == {"total": None, "party": []}
    assert result.evidence == {"total": [], "party": []}


def test_a_path_is_a_file_and_a_str_is_the_text(reader, tmp_path):
    file = tmp_path / "note.txt"
    file.write_bytes(b"a\r\nX7")
    field = Field("code", description=r"X7|note")
    assert reader.read(file, [field]).evidence["code"][0].start == 3
    assert reader.extract(file.name, field) == "note"


def test_read_many_is_lazy_in_order_and_answers_the_texts_before_a_bad_one(reader):
    field = Field("code", description=r"X\d+")
    endless = reader.read_many((f"X{n}" for n in range(10**12)), [field])
    assert [next(endless).fields["code"] for _ in range(300)] == [f"X{n}" for n in range(300)]
    results = reader.read_many(["X1", None], [field])
    assert next(results).fields == {"code": "X1"}
    with pytest.raises(DataError, match="str or a Path; got NoneType"):
        next(results)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"type": "dat"}, 'Did you mean "date"'),
        ({"choices": "ab"}, "list of strings"),
        ({"many": "yes"}, "true or false"),
    ],
)
def test_a_wrong_field_is_explained(keys, message):
    with pytest.raises(SchemaError, match=message):
        Field("a", **keys)


def test_the_likeliest_passage_is_read_first_but_absent_needs_them_all(reader):
    text = "the " * 400 + "order X7! " + "the " * 400
    found = reader.read(text, [Field("order", description=r"X\d!")])
    assert found.fields == {"order": "X7!"} and 0 < found.share_read < 0.1
    for unsettled in (r"Y\d", r"X\d"):
        assert reader.read(text, [Field("order", description=unsettled)]).share_read == 1
    assert reader.read(text, [Field("order", many=True, description=r"X\d!")]).share_read == 1


def test_a_date_in_words_is_found_though_another_page_has_one_in_figures(reader):
    field, idle = Field("due", "date", description="on delivery"), "the city " * 300
    result = reader.read(f"sent 9 June 2027 {idle}pay on delivery {idle}", [field])
    assert result.fields == {"due": "on delivery"} and result.needs_review == ["due"]


def test_a_quote_with_nothing_of_its_type_is_no_answer(reader):
    fields = [
        Field("day", "date", description=r"571\.04"),
        Field("sum", "amount", description="RM"),
    ]
    assert reader.read("RM due: 571.04", fields).fields == {"day": None, "sum": None}


def test_a_trained_field_whose_labels_had_one_type_takes_no_other(vocabulary):
    spec = FieldSpec(Field("day", "text", description=r"\S+$"), label_type="date")
    reader = Extractor(Trained("t5", PatternModel(vocabulary, 64), [spec]), "", Conventions())
    assert [reader.extract(text, "day") for text in ("for me", "on 25/12/18")] == [None, "25/12/18"]


def test_an_ambiguous_number_keeps_its_place_in_a_list(reader):
    result = reader.read("7\n1.234\n9", [Field("n", "number", True, description=r"[\d.]+")])
    assert result.fields["n"] == ["7", None, "9"] and result.needs_review == ["n"]
    assert [one.status for one in result.evidence["n"]] == [None, "review", None]


def test_a_message_is_its_own_reference_date_unless_the_caller_gives_one(reader):
    mail = Document("come tomorrow", date=datetime.date(2026, 3, 3))
    field = Field("day", "date", description="tomorrow")
    assert reader.extract(mail, field) == "2026-03-04"
    assert reader.extract(mail, field, reference_date="2020-01-01") == "2020-01-02"


def test_a_field_is_not_surely_absent_from_a_file_with_unread_parts(reader):
    document = Document("X1", unread=("plan.dwg",))
    result = reader.read(document, [Field("a", description="X1"), Field("b", description="Y")])
    assert result.unread == ("plan.dwg",) and result.needs_review == ["b"]
    with pytest.warns(UserWarning, match="plan.dwg"):
        assert reader.extract(document, Field("b", description="Y")) is None


def test_evidence_has_a_box_for_each_line_and_is_no_surer_than_its_ocr(reader):
    boxes = [Box(1, 0.1, 0.1, 0.2, 0.2), Box(1, 0.3, 0.1, 0.4, 0.2), Box(1, 0.1, 0.3, 0.2, 0.4)]
    words = [WordBox(3 * n, 3 * n + 2, box, 1 - n / 4) for n, box in enumerate(boxes)]
    document = Document("X1 X2\nX3", [Page(0, 8)], words)
    [evidence] = reader.read(document, [Field("a", description="(?s)X.*")]).evidence["a"]
    assert evidence.boxes == (Box(1, 0.1, 0.1, 0.4, 0.2), boxes[2])
    assert (evidence.page, evidence.confidence) == (1, 0.25)


def test_a_request_can_be_given_up_between_passages(reader, monkeypatch):
    def give_up():
        raise TimeoutError

    asked, answer = [], reader._trained.model.answer
    monkeypatch.setattr(
        reader._trained.model, "answer", lambda q, a: asked.extend(q) or answer(q, a)
    )
    request = reader.ask("the " * 20_000, [Field("a", many=True, description="X")])
    with pytest.raises(TimeoutError):
        list(reader.read_each([request._replace(pause=give_up)]))
    assert 0 < sum(len(query.passage.ids) for query in asked) < 3000
