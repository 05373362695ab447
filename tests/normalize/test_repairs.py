import pytest
from quotes import read

from genie.normalize import Normaliser


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("a price of $«2.5» bil-\nlion", "amount", "2500000000"),
        ("a price of «$2.5 bil-\r\n  lion»", "amount", "2500000000"),
        ("a price of «$2.5 bil-»\nlion", "amount", "2500000000"),
        ("> > a price of «$2.5»\n> > billion", "amount", "2500000000"),
        ("> a price of «$2.5 bil-\n> lion»", "amount", "2500000000"),
        ("a price of «$2.5 bil\xadlion»", "amount", "2500000000"),
        ("a price of «$2.5»\tbillion", "amount", "2500000000"),
        ("1,2\u200b34.50", "amount", "1234.50"),
        ("six-\nteen", "number", "16"),
        ("sixty-\nfour", "number", "64"),
        ("on 9 Novem-\nber 2031", "date", "2031-11-09"),
        ("> on «9\n> November» 2031", "date", "2031-11-09"),
        ("9 d´ecembre 2031", "date", "2031-12-09"),
        ("9 de´cembre 2031", "date", "2031-12-09"),
        ("9 aoˆut 2031", "date", "2031-08-09"),
        ("9. M¨arz 2031", "date", "2031-03-09"),
        ("9 de\u0301cembre 2031", "date", "2031-12-09"),
        ("30 di\u0301as", "duration", "30 días"),
        ("5 o´clock in the after-\nnoon", "time", "17:00"),
    ],
)
def test_a_broken_value_is_read_whole(text, kind, expected):
    assert read(text, kind) == expected


def test_offsets_are_those_of_the_broken_text():
    text = "> Cafe\u0301 de\u0301ja\u0300\n> 9 Novem-\n> ber 2031\n> and 4 May\xad"
    found = Normaliser(text).mentions("date")
    assert [text[m.start : m.end] for m in found] == ["9 Novem-\n> ber 2031", "4 May"]
