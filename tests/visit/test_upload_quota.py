"""All uploads share a bounded room: results leave first, and then a table is refused."""

import numpy as np
import pytest

import regviz
from regviz.visit import upload_quota


@pytest.fixture(autouse=True)
def small_room(monkeypatch):
    monkeypatch.setattr(upload_quota, "TOTAL_BYTES", 10_000_000)
    monkeypatch.setattr(upload_quota, "RESULT_BYTES", 5_000_000)
    monkeypatch.setattr(upload_quota, "_TABLES", type(upload_quota._TABLES)())


def test_results_make_way_and_a_table_is_refused_until_a_visit_ends():
    first, second, third = (
        upload_quota.UploadQuota(),
        upload_quota.UploadQuota(),
        upload_quota.UploadQuota(),
    )
    first.hold(bytes(4_000_000))
    with first.working():
        first.results(np.zeros, 500_000)
    assert first.results.size > 4_000_000
    second.hold(bytes(4_000_000))
    with second.working():
        assert first.results.size == 0
    with pytest.raises(regviz.InputError, match="memory is full"):
        third.hold(bytes(4_000_000))
    second.hold(bytes(5_000_000))  # in place of its own
    del first
    third.hold(bytes(4_000_000))


def test_one_long_label_does_not_pad_the_rest():
    text = "x,y\n" + "".join(f"{i % 7},{'ab'[i % 2]}\n" for i in range(20_000)) + f"3,{'c' * 200}\n"
    data = regviz.read_table(text.encode(), "y")
    assert data.y.nbytes < 20 * len(data.y)
    assert regviz.fit(data, "softmax", l2=0.1).classes == ["a", "b", "c" * 200]
    with pytest.raises(regviz.InputError, match="holds text"):
        regviz.fit(data, "linear")
