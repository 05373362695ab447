from itertools import islice, pairwise

from training.synthetic.requests import requests

SAMPLES = list(islice(requests(0), 1500))


def test_a_seed_decides_the_stream():
    assert list(islice(requests(0), 100)) == SAMPLES[:100]
    assert list(islice(requests(1), 100)) != SAMPLES[:100]


def test_spans_are_in_range_trimmed_and_ordered():
    for sample in SAMPLES:
        for slot in sample.slots:
            assert slot.many or len(slot.spans) + len(slot.chosen) <= 1
            assert all(one[1] <= other[0] for one, other in pairwise(slot.spans))
            for start, end in slot.spans:
                assert 0 <= start < end <= len(sample.text)
                assert sample.text[start:end] == sample.text[start:end].strip(" ,")


def test_what_is_chosen_is_an_option():
    assert all(set(slot.chosen) <= set(slot.choices) for s in SAMPLES for slot in s.slots)


def test_a_name_means_one_field_in_a_text():
    for sample in SAMPLES:
        names = [name for slot in sample.slots for name in slot.names]
        assert len(names) == len(set(names)), sample.text


def test_names_are_varied():
    assert len({name for s in SAMPLES for slot in s.slots for name in slot.names}) >= 1000
