from itertools import islice, pairwise
from random import Random

import pytest

from training.synthetic.documents import documents, pick_kind


@pytest.fixture(scope="module")
def samples():
    return list(islice(documents(0), 600))


def test_a_seed_fixes_the_stream(samples):
    assert list(islice(documents(0), 50)) == samples[:50]
    assert list(islice(documents(1), 50)) != samples[:50]


def test_spans_are_in_range_trimmed_and_ordered(samples):
    for sample in samples:
        for slot in sample.slots:
            assert slot.many or len(slot.spans) <= 1
            assert all(left[1] <= right[0] for left, right in pairwise(slot.spans))
            for start, end in slot.spans:
                assert 0 <= start < end <= len(sample.text)
                assert sample.text[start:end] == sample.text[start:end].strip()


def test_a_name_means_one_slot(samples):
    for sample in samples:
        names = [name for slot in sample.slots for name in set(slot.names)]
        assert len(names) == len(set(names)), sample


def test_what_is_chosen_is_on_offer(samples):
    assert all(set(slot.chosen) <= set(slot.choices) for s in samples for slot in s.slots)


def test_about_half_of_the_slots_are_absent(samples):
    present = [slot.present for sample in samples for slot in sample.slots]
    assert 0.4 < sum(present) / len(present) < 0.65


def test_every_kind_appears():
    rng = Random(0)
    kinds = {pick_kind(rng).name for _ in range(300)}
    assert kinds == {"invoice", "receipt", "contract", "email", "ticket", "form", "resume", "log"}
