"""Work ends when nobody waits for it, and only then."""

import threading
from concurrent.futures import wait

import pytest

import regviz
from regviz.core import progress
from regviz.experiment import budget
from regviz.experiment.cache import Cache
from regviz.ui import waiting
from regviz.ui.waiting import Job
from regviz.visit.upload_quota import UploadQuota

PATIENCE = 60  # seconds; only a failing test waits so long


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(waiting, "GRACE", 0)


class Slow:
    """Work that goes on until it is let finish."""

    def __init__(self):
        self.started, self.finish, self.starts = threading.Event(), threading.Event(), 0

    def __call__(self):
        self.starts += 1
        self.started.set()
        while not self.finish.wait(0.001):
            progress.report(0.25)
        return "done"


def stopped(job):
    return isinstance(job.outcome.exception(PATIENCE), progress.StoppedError)


def two_visitors():
    """The first makes a result, and the second waits for it and hears its progress."""
    cache, slow = Cache(10**6), Slow()
    first = Job(lambda: cache(slow))
    assert slow.started.wait(PATIENCE)
    second = Job(lambda: cache(slow))
    while second.fraction != 0.25:
        assert not wait([second.outcome], 0.01).done
    return slow, first, second


def test_work_goes_on_for_a_classmate():
    slow, first, second = two_visitors()
    first.abandon()
    assert not wait([first.outcome], 0.1).done
    slow.finish.set()
    assert (second.outcome.result(PATIENCE), slow.starts) == ("done", 1)


def test_it_ends_once_the_classmate_has_left_too():
    slow, first, second = two_visitors()
    first.abandon()
    second.abandon()
    assert (stopped(first), stopped(second), slow.starts) == (True, True, 1)


def test_a_classmate_who_leaves_does_not_end_it():
    slow, first, second = two_visitors()
    second.abandon()
    assert stopped(second)
    slow.finish.set()
    assert first.outcome.result(PATIENCE) == "done"


def test_waiting_for_a_turn_ends_too_and_a_visit_does_not_wait_for_itself():
    one, other = UploadQuota(), UploadQuota()

    def work(share):
        with share.working(budget.MEMORY):
            return "done"

    with one.working(budget.MEMORY):
        blocked = Job(lambda: work(other))
        assert Job(lambda: work(one)).outcome.result(PATIENCE) == "done"
        blocked.abandon()
        assert stopped(blocked)
    assert work(other) == "done"


@pytest.mark.parametrize("penalty", [{}, {"l1": 1e-4}])
def test_every_solver_reports_its_progress_and_can_be_stopped(model, penalty):
    data, heard = regviz.from_link(f"model={model}&features=2&n=3000&steps=1").data, []
    with progress.listening(heard.append):
        regviz.fit(data, model, degree=5, **penalty)
    assert len(heard) > 2
    assert all(0 <= fraction <= 1 for fraction in heard if fraction is not None)
    left = iter(range(len(heard) // 2))

    def stop_halfway(_):
        if next(left, None) is None:
            raise progress.StoppedError

    with progress.listening(stop_halfway), pytest.raises(progress.StoppedError):
        regviz.fit(data, model, degree=5, **penalty)


@pytest.mark.parametrize(("threads", "pause"), [(5, 0.05), (600, 1.5)])
def test_a_crowd_that_waits_looks_no_more_often_in_all_than_a_few(monkeypatch, threads, pause):
    monkeypatch.setattr(threading, "active_count", lambda: threads)
    assert progress.pause() == pause
