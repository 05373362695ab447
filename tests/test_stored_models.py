"""Model folders that a release wrote must open in every later one. Never make these again."""

from pathlib import Path

import pytest

from genie import Extractor

STORED = Path(__file__).parent / "format1"
TEXT = "pay by 7 March 2026\nfrom Cara's city"


@pytest.mark.parametrize(
    ("folder", "name"),
    [("t5", "Cara_Ł"), ("lstm", "Cara_Ł"), ("tagger", "Cara"), ("tagger-bilstm", "Cara")],
)
def test_format_1_opens_and_answers_as_it_did(folder, name):
    result = Extractor.load(STORED / folder).read(TEXT)
    assert result.fields == {"due": "2026-03-07", "name": name}


def test_a_hub_id_is_fetched_once_and_then_read_from_the_cache(monkeypatch):
    online = []

    def download(name, allow_patterns, local_files_only):
        if local_files_only and not online:
            raise FileNotFoundError(name)
        online.extend([] if local_files_only else allow_patterns)
        return STORED / "t5"

    monkeypatch.setattr("genie.store.loading.snapshot_download", download)
    assert Extractor.load("someone/payments").extract(TEXT, "due") == "2026-03-07"
    fetched = list(online)
    Extractor.load("someone/payments")
    assert online == fetched and {"model.safetensors", "tokenizer.json"} <= set(fetched)
