from itertools import islice

import pytest

from training.synthetic.sheets import listings, sheets
from training.synthetic.tills import tills


@pytest.mark.parametrize("generator", [sheets, listings, tills])
def test_a_seed_gives_the_same_samples_with_tight_spans(generator):
    samples = list(islice(generator(5), 60))
    assert samples == list(islice(generator(5), 60))
    quotes = [s.text[a:b] for s in samples for slot in s.slots for a, b in slot.spans]
    assert len(quotes) >= 60 and all(quote and quote == quote.strip() for quote in quotes)
