import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np

from regviz.experiment.cache import OVERHEAD, Cache


def test_the_least_recently_used_entry_goes_first():
    cache = Cache(2 * (8000 + OVERHEAD))
    first, second = cache(np.zeros, 1000), cache(np.ones, 1000)
    assert cache(np.zeros, 1000) is first
    cache(np.empty, 1000)
    assert cache.size == cache.limit
    assert cache(np.zeros, 1000) is first
    assert cache(np.ones, 1000) is not second


def test_an_entry_over_the_limit_outlasts_the_small_ones_that_follow():
    cache = Cache(10**6)
    large = cache(np.zeros, 500_000)
    cache(np.ones, 1000)
    assert cache(np.zeros, 500_000) is large
    cache(np.ones, 500_000)
    assert cache.size < 5 * 10**6


def test_an_array_that_entries_share_counts_once():
    cache, array = Cache(10**6), np.zeros(1000)
    for end in (10, 20):
        cache(lambda end: array[:end], end)
    assert cache.size == 8000 + 2 * OVERHEAD


def test_visitors_who_ask_at_once_share_the_work():
    cache, calls, together = Cache(10**6), [], Barrier(4)

    def slow():
        calls.append(1)
        time.sleep(0.05)
        return object()

    def visitor(_):
        together.wait()
        return cache(slow)

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(visitor, range(4)))) == len(calls) == 1
