"""All uploads share a bounded room: results leave first, and then a table is refused."""

import numpy as np
import pytest

import regviz
from regviz.core import progress
from regviz.visit import Visit, tables, upload_quota
from tests.opening import scene_shown


@pytest.fixture(autouse=True)
def small_room(monkeypatch):
    monkeypatch.setattr(upload_quota, "TOTAL_BYTES", 10_000_000)
    monkeypatch.setattr(upload_quota, "TABLE_BYTES", 10_000_000)
    monkeypatch.setattr(upload_quota, "SMALL_BYTES", 1_000_000)
    monkeypatch.setattr(upload_quota, "RESULT_BYTES", 5_000_000)
    monkeypatch.setattr(upload_quota, "_TABLES", type(upload_quota._TABLES)())


def test_results_make_way_and_a_table_is_refused_until_a_visit_ends():
    first, second, third = (
        upload_quota.UploadQuota(),
        upload_quota.UploadQuota(),
        upload_quota.UploadQuota(),
    )
    first.hold(bytes(4_000_000))
    with first.working(4_000_000):
        first.results(np.zeros, 500_000)
    assert first.results.size > 4_000_000
    second.hold(bytes(4_000_000))
    with second.working(2_000_000):
        assert first.results.size == 0
    with pytest.raises(regviz.InputError, match="memory is full"):
        third.hold(bytes(4_000_000))
    second.hold(bytes(5_000_000))  # in place of its own
    del first
    third.hold(bytes(4_000_000))


def must_not_wait(_):
    if upload_quota._WORK_ENDED._is_owned():
        raise TimeoutError


def test_work_waits_only_while_other_work_leaves_it_no_room():
    first, second = upload_quota.UploadQuota(), upload_quota.UploadQuota()
    with first.working(6_000_000), progress.listening(must_not_wait):
        with second.working(4_000_000):
            pass
        with pytest.raises(TimeoutError), second.working(5_000_000):
            pass


def test_five_rows_are_read_and_fitted_while_a_large_fit_has_all_the_memory():
    visit = Visit()
    visit.arrive("data", {"source": "upload"})
    with upload_quota.UploadQuota().working(10_000_000), progress.listening(must_not_wait):
        tables.take_file(visit, b"x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.3\n", "five.csv")
        assert scene_shown(visit).panels
    assert len(visit.experiment().fit.residuals) == 5


def test_a_large_fit_of_built_in_data_waits_too():
    visit = Visit()
    visit.arrive("data", {"model": "softmax", "n": "10000"})
    with (
        upload_quota.UploadQuota().working(10_000_000),
        progress.listening(must_not_wait),
        pytest.raises(TimeoutError),
    ):
        scene_shown(visit)


def test_a_fit_that_the_tables_leave_no_room_for_is_refused_with_a_sample_that_fits():
    visit, other = Visit(), upload_quota.UploadQuota()
    visit.arrive("data", {"source": "upload"})
    rows = "".join(f"{i % 97},{i % 89}.5\n" for i in range(20_000))
    tables.take_file(visit, f"x,y\n{rows}", "long.csv")
    other.hold(bytes(upload_quota.free_memory() - 2_000_000))
    with pytest.raises(regviz.InputError, match="Only 2 MB is free now") as refusal:
        scene_shown(visit)
    (offer,) = refusal.value.offers.values()
    visit.change(**offer)
    assert scene_shown(visit).panels


def test_one_long_label_does_not_pad_the_rest():
    text = "x,y\n" + "".join(f"{i % 7},{'ab'[i % 2]}\n" for i in range(20_000)) + f"3,{'c' * 200}\n"
    data = regviz.read_table(text.encode(), "y")
    assert data.y.nbytes < 20 * len(data.y)
    assert regviz.fit(data, "softmax", l2=0.1).classes == ["a", "b", "c" * 200]
    with pytest.raises(regviz.InputError, match="holds text"):
        regviz.fit(data, "linear")
