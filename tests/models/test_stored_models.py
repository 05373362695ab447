"""Model folders that a release wrote must open in every later one. Never make these again."""

from pathlib import Path

import pytest

from genie import Extractor, Summarizer, Verifier

STORED = Path(__file__).parents[1] / "format1"
FORMAT_2 = STORED.with_name("format2")
FORMAT_3 = STORED.with_name("format3")
TEXT = "pay by 7 March 2026\nfrom Cara's city"


@pytest.mark.parametrize(
    ("folder", "name"),
    [("t5", "Cara_Ł"), ("lstm", "Cara_Ł"), ("tagger", "Cara"), ("tagger-bilstm", "Cara")],
)
def test_format_1_opens_and_answers_as_it_did(folder, name):
    result = Extractor.load(STORED / folder).read(TEXT)
    assert result.fields == {"due": "2026-03-07", "name": name}


@pytest.mark.parametrize("kind", ["tfidf", "summarunner"])
def test_format_2_keeps_its_selector_and_house_style(kind):
    idle = "Keep it dry and cool. "
    text = f"{idle * 20}Then pay OAK & ELM, Limited today. The city is paid for. {idle}"
    result = Extractor.load(FORMAT_2 / f"selector-{kind}").read(text)
    assert result.fields == {"firm": "Oak and Elm Ltd."} and result.share_read < 0.3


@pytest.mark.parametrize("kind", ["summarunner", "bertsumext"])
def test_format_2_summarises_as_it_did(kind):
    text = "Ben sent the name. Anna paid total 7 due. The city is for order."
    assert Summarizer.load(FORMAT_2 / kind).summarize(text).text == "Anna paid total 7 due."


def test_format_3_keeps_its_calibration_and_verifier():
    extractor = Extractor.load(FORMAT_3 / "verified", precision=0.8)
    result = extractor.read("total 4 and order x and from the city")
    assert result.fields == {"name": None, "total": "4"} and result.needs_review == []
    sure = result.evidence["total"][0].confidence, result.absent["name"], extractor.threshold
    assert sure == pytest.approx((0.8556, 0.9995, 0.805), abs=2e-4)


def test_format_3_judges_as_it_did():
    judgement = Verifier.load(FORMAT_3 / "nli").verify("Anna paid", "Anna never paid")
    assert judgement.probabilities["contradiction"] == pytest.approx(0.9797, abs=1e-3)
