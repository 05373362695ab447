"""Batches, and the workers that share them."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from genie.models.batching import BATCH_TOKENS, batches
from genie.models.workers import side_by_side


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(1, 600), max_size=80), st.integers(1, 4))
def test_every_source_is_in_one_batch_beside_its_equals(lengths, workers):
    sources = [(0,) * length for length in lengths]
    found = list(batches(sources, workers))
    assert sorted(index for batch in found for index in batch) == list(range(len(sources)))
    distinct = [{lengths[index] for index in batch} for batch in found]
    assert sum(map(len, distinct)) == len(set(lengths))
    assert all(len(own) * max(own) <= 2 * BATCH_TOKENS for own in distinct)


def test_workers_get_equal_shares_unless_the_work_is_small():
    assert list(map(len, batches([(n,) * 400 for n in range(24)], workers=2))) == [6] * 4
    assert list(map(len, batches([(n,) * 20 for n in range(4)], workers=2))) == [4]


@pytest.fixture
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_workers_run_at_once_and_leave_other_threads_their_cores(two_threads):
    both = threading.Barrier(2, timeout=20)

    def work(item):
        both.wait()
        return item, torch.get_num_threads()

    assert side_by_side(work, "ab", 2) == [("a", 1), ("b", 1)]
    with ThreadPoolExecutor(1) as other:
        assert torch.get_num_threads() == other.submit(torch.get_num_threads).result() == 2


def test_workers_give_the_answers_of_one_thread(flan, two_threads):
    texts = [f"Order {n}1 was sent to Lisbon." + " Thank you." * 20 for n in range(1, 7)]
    together = [result.fields["order number"] for result in flan.read_many(texts, ["order number"])]
    assert together == [flan.extract(text, "order number") for text in texts]
    assert len(set(together)) == 6
