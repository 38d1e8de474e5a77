import numpy as np

from regviz.ui.cache import OVERHEAD, Cache


def test_the_least_recently_used_entry_goes_first():
    cache = Cache(2 * (8000 + OVERHEAD))
    first, second = cache(np.zeros, 1000), cache(np.ones, 1000)
    assert cache(np.zeros, 1000) is first
    cache(np.empty, 1000)
    assert cache.size == cache.limit
    assert cache(np.zeros, 1000) is first
    assert cache(np.ones, 1000) is not second


def test_an_array_that_entries_share_counts_once():
    cache, array = Cache(10**6), np.zeros(1000)
    for end in (10, 20):
        cache(lambda end: array[:end], end)
    assert cache.size == 8000 + 2 * OVERHEAD
