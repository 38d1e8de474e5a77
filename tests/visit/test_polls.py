"""A poll: its votes, its rounds, who leads it and when it ends."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest

from regviz.scenario.course import BUILT_IN
from regviz.visit import polls
from tests.visit.simulated_browser import Browser, answer


@pytest.fixture
def server():
    return polls.Polls()


@pytest.fixture
def presenter(server):
    (made := Browser(server, "/?lesson=new-labels&present=1")).send(poll="open")
    return made


def student(presenter, token=None, more=""):
    return Browser(presenter.visit.polls, f"/?poll={presenter.visit.seat.poll.code}{more}", token)


def counted(seen):
    return list(csv.DictReader(seen["poll"]["csv"].removeprefix("\ufeff").splitlines()))


def test_a_browser_has_one_vote_in_a_round_and_the_split_waits(presenter):
    one = student(presenter)
    one.send(choice="1")
    reloaded = student(presenter, one.token, "&lesson=new-labels&choice=3")
    assert reloaded.seen["choice"] == 1
    assert "cannot change" not in reloaded.send(choice="2")["poll"]["status"]
    panel = presenter.seen["poll"]
    assert (panel["status"], panel["splits"]) == ("1 student has chosen.", [])
    assert panel["invitation"]["joined"] == "1 student has joined"
    assert [row["count"] for row in counted(presenter.seen)] == ["0", "1", "0"]  # to be kept
    assert presenter.send(poll="show")["poll"]["splits"] == [["Round 1", [0, 1, 0]]]
    assert one.send(choice="3")["choice"] == 2
    assert one.seen["poll"]["status"] == f"{polls.TOO_LATE} Your earlier vote is counted."
    assert not any(one.seen["poll"][key] for key in ("splits", "csv", "invitation"))


@pytest.mark.parametrize(("key", "reordered"), [("new-labels", False), ("gaussian", True)])
def test_the_counts_mark_as_right_only_the_choice_that_a_student_is_told_is_right(
    presenter, key, reordered
):
    presenter.send(lesson=key)
    phones = {number: [student(presenter) for _ in range(number)] for number in (1, 2, 3)}
    for number, group in phones.items():  # so a choice's count is also its number
        for phone in group:
            phone.send(choice=str(number))
    seen = presenter.send(reveal="1")
    assert (seen["scene"]["banner"]["order"] != [1, 2, 3]) == reordered
    for row in counted(seen):
        phone = phones[int(row["count"])][0].seen
        reply = json.dumps(
            phone["scene"]["banner"]["replies"][phone["choice"]][0], ensure_ascii=False
        )
        assert row["choice"] == list(BUILT_IN.lessons[key].choices)[int(row["count"]) - 1]
        assert row["right"] == str(int("”. Right." in reply))
    marked = [int(row["count"]) for row in counted(seen) if row["right"] == "1"]
    assert marked == [BUILT_IN.lessons[key].right]


def test_a_student_who_chose_only_in_the_first_round_gets_the_reply_to_that_choice(presenter):
    phone = student(presenter)
    phone.send(choice="2")
    presenter.send(poll="show")
    presenter.send(poll="again")
    assert phone.seen["choice"] is None
    assert presenter.send(reveal="1")["poll"]["splits"][-1][1] == [0, 0, 0]
    assert (phone.seen["choice"], bool(answer(phone.seen))) == (2, True)

    presenter.send(poll="again")
    phone.send(choice="2")
    presenter.send(lesson="cliff")
    presenter.send(reveal="1")
    assert phone.seen["choice"] is None


def test_going_straight_back_to_a_lesson_takes_up_its_round(presenter):
    phone, quick = student(presenter), student(presenter)
    phone.send(choice="2")
    presenter.send(lesson="gaussian")
    quick.send(choice="1")
    assert presenter.send(lesson="new-labels")["poll"]["status"] == "1 student has chosen."
    assert (phone.seen["choice"], quick.seen["choice"]) == (2, None)
    phone.send(choice="3")
    assert presenter.send(poll="show")["poll"]["splits"] == [["Round 1", [0, 0, 1]]]
    presenter.send(lesson="gaussian")
    assert quick.seen["choice"] == 1


@pytest.mark.parametrize("revealed", ["0", "1"])
def test_going_back_shows_a_lessons_last_rounds_and_starts_none(presenter, revealed):
    phone = student(presenter)
    presenter.send(lesson="gaussian")
    for choice, then in (("1", "again"), ("3", "show")):
        phone.send(choice=choice)
        presenter.send(poll="show")
        presenter.send(poll=then)
    presenter.send(reveal=revealed)
    for lesson in ("outlier", "sigmoid"):
        presenter.send(lesson=lesson)
        phone.send(choice="2")
    before, rounds = counted(presenter.seen), [["Round 1", [1, 0, 0]], ["Round 2", [0, 0, 1]]]
    presenter.send(clicker="-1")
    assert presenter.send(clicker="-1")["poll"]["splits"] == rounds
    assert presenter.send(clicker="-1")["scene"]["banner"]["key"] == "new-labels"
    assert presenter.send(lesson="gaussian")["poll"]["splits"] == rounds
    assert sorted(map(str, counted(presenter.seen))) == sorted(map(str, before))
    assert presenter.send(poll="again")["poll"]["status"] == "0 students have chosen in round 3."


def test_a_round_that_has_forgotten_its_voters_takes_no_second_vote(presenter):
    phone = student(presenter)
    for lesson in ("gaussian", "outlier", "sigmoid", "new-labels"):
        phone.send(choice="1")
        presenter.send(lesson=lesson)
    assert polls.TOO_LATE in phone.send(choice="1")["poll"]["status"]
    assert presenter.seen["poll"]["splits"] == [["Round 1", [1, 0, 0]]]


def test_only_the_last_rounds_of_an_open_poll_know_who_chose_what(presenter):
    poll = presenter.visit.seat.poll
    for _ in range(5):
        poll.ask("cliff")
        poll.vote("a", poll.round.number, 1)
    assert [len(each.votes) for each in poll.rounds] == [0, 0, 1, 1, 1]
    poll.close()
    assert [(each.votes, each.counts[0]) for each in poll.rounds] == [({}, 1)] * 5


def test_the_presenter_still_leads_after_exit_and_another_tab_is_a_student(presenter):
    own = student(presenter, presenter.token)
    own.send(choice="2")
    presenter.visit.change(present=False)
    assert presenter.seen["poll"]["status"] == "1 student has chosen."
    assert "poll" not in presenter.visit.query()
    presenter.send(lesson="gaussian")
    assert (own.seen["poll"]["student"], own.seen["scene"]["banner"]["key"]) == (True, "gaussian")
    assert "new-labels" in presenter.send(poll="close")["poll"]["csv"]


def test_a_vote_that_arrives_after_its_round_is_not_put_in_the_next(presenter):
    slow = student(presenter)
    presenter.send(lesson="gaussian")
    seen = slow.send(1, choice="1")
    assert (seen["scene"]["banner"]["key"], seen["choice"]) == ("gaussian", None)
    assert presenter.visit.seat.poll.round.counts == [0, 0, 0]
    assert seen["poll"]["status"] == f"{polls.TOO_LATE} Choose your prediction."
    assert not slow.send(choice="1")["poll"]["refused"]


def test_a_student_is_told_that_the_poll_is_full(presenter, monkeypatch):
    monkeypatch.setattr(polls, "MOST_VOTERS", 1)
    first, second = student(presenter), student(presenter)
    first.send(choice="1")
    seen = second.send(choice="2")
    assert (seen["choice"], polls.FULL in seen["poll"]["status"]) == (None, True)
    assert first.send(choice="2")["choice"] == 2
    presenter.send(poll="again")
    assert not second.seen["poll"]["refused"]


@pytest.mark.parametrize(
    "more", ["", "&present=1", "&lesson=new-labels&present=1&reveal=1&choice=1"]
)
def test_only_the_presenters_browser_leads(presenter, more):
    other, poll = student(presenter, more=more), presenter.visit.seat.poll
    other.send(choice="1")
    for event in (
        "reveal=1",
        "lesson=gaussian",
        "clicker=1",
        "present=1",
        "poll=show",
        "poll=again",
        "poll=close",
        "poll=open",
        "poll=new",
    ):
        assert not answer(other.send(**dict([event.split("=")])))
    assert (poll.is_open, poll.revealed, poll.round.shown, poll.round.number) == (
        True,
        False,
        False,
        1,
    )
    assert presenter.token not in json.dumps(presenter.seen) + str(presenter.visit.query())
    again = student(presenter, presenter.token, "&lesson=new-labels&present=1")
    again.send(reveal="1")
    assert answer(other.seen)
    assert answer(presenter.seen)  # the first tab follows the second


def test_a_vote_wakes_the_presenter_alone_and_the_presenters_move_wakes_everyone(presenter):
    woken, students = [], [student(presenter) for _ in range(3)]
    for name, each in zip("Pabc", (presenter, *students), strict=True):
        each.visit.seat.wake = lambda name=name: woken.append(name)
    students[0].send(choice="1", step="3")
    assert woken == ["P"]
    presenter.send(reveal="1")
    assert sorted(woken[1:]) == list("Pabc")


def test_a_second_click_of_the_clicker_does_not_give_the_answer_away(presenter):
    waiting = student(presenter)
    presenter.send(clicker="1")
    assert not answer(waiting.seen)
    assert waiting.send(choice="1")["choice"] == 1
    presenter.send(clicker="1")
    assert answer(waiting.seen)


@pytest.mark.parametrize("resumes", [False, True])
def test_a_second_class_sees_nothing_of_the_first_unless_it_is_resumed(server, presenter, resumes):
    phone, first = student(presenter), presenter.visit.seat.poll
    phone.send(choice="2")
    presenter.send(reveal="1")
    later = Browser(server, "/?lesson=new-labels&present=1", presenter.token)
    seen = later.send(poll="open")
    assert (answer(seen), seen["poll"]["splits"], seen["poll"]["invitation"]) == ([], [], None)
    assert [each["value"] for each in seen["poll"]["controls"]] == ["new", "resume"]
    assert len(counted(seen)) == 3
    seen = later.send(poll="resume" if resumes else "new")
    kept = answer(seen), seen["poll"]["splits"], seen["poll"]["code"] == first.code, first.is_open
    assert list(map(bool, kept)) == [resumes] * 4
    assert bool(answer(student(later).seen)) == resumes


def test_a_poll_that_nobody_joined_is_replaced_without_a_question(server, presenter):
    presenter.send(reveal="1")
    later = Browser(server, "/?lesson=new-labels&present=1&reveal=1", presenter.token)
    seen = later.send(poll="open")
    assert (bool(seen["poll"]["invitation"]), answer(seen)) == (True, [])


def test_after_a_restart_each_person_is_told_their_own_next_step(presenter):
    phone, restarted = student(presenter), polls.Polls()
    for query, step in (
        (presenter.visit.query(), "press Ask the class"),
        (phone.visit.query(), "scan it to join again"),
        ({"poll": "WRONG"}, "Check the code"),
    ):
        assert step in Browser(restarted, f"/?{urlencode(query)}").visit.poll_notice


def test_the_presenters_address_outlasts_a_mistake_and_a_reload(presenter):
    presenter.send(poll="address=http://10.0.0.7:8501")
    invitation = presenter.send(poll="address=my laptop")["poll"]["invitation"]
    assert "“my laptop” is not an address" in invitation["mistake"]
    student(presenter).send(poll="address=elsewhere.example")
    reloaded = student(presenter, presenter.token, "&lesson=new-labels&present=1")
    for each in (invitation, reloaded.seen["poll"]["invitation"]):
        assert each["link"] == f"http://10.0.0.7:8501/?poll={each['code']}"
    assert reloaded.send(poll="address=")["poll"]["invitation"]["home"] == reloaded.visit.opened_at


def test_a_closed_poll_makes_room_for_a_new_one(server, presenter, monkeypatch):
    monkeypatch.setattr(polls, "MOST_POLLS", 1)
    presenter.send(poll="close")
    assert Browser(server, "/?lesson=cliff&present=1").send(poll="open")["poll"]["code"]


def test_votes_from_many_threads_are_each_counted_once(presenter):
    poll = presenter.visit.seat.poll
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda i: poll.vote(str(i % 3000), 1, 1 + i % 3), range(9000)))
    assert sum(poll.round.counts) == polls.MOST_VOTERS


def test_a_poll_with_a_connected_presenter_stays_however_idle(server, presenter, monkeypatch):
    monkeypatch.setattr(polls, "MOST_POLLS", 1)
    poll = presenter.visit.seat.poll
    poll.used -= 2 * polls.LONGEST_ABANDONED
    (other := Browser(server, "/?lesson=cliff&present=1")).send(poll="open")
    assert "which is its limit" in other.visit.poll_notice
    assert server.find(poll.code) is poll


def test_the_longest_abandoned_poll_makes_room_at_once(server, presenter, monkeypatch):
    monkeypatch.setattr(polls, "MOST_POLLS", 3)
    abandoned = [server.open(owner, BUILT_IN, "cliff") for owner in "ab"]
    assert Browser(server, "/?lesson=cliff&present=1").send(poll="open")["poll"]["code"]
    kept = [each.is_open for each in (presenter.visit.seat.poll, *abandoned)]
    assert kept == [True, False, True]


def test_a_poll_ends_long_after_its_presenter_has_gone(server, presenter):
    waiting, poll = student(presenter), presenter.visit.seat.poll
    presenter.visit.seat.is_connected = lambda: False
    assert poll.is_open
    poll.used -= polls.LONGEST_ABANDONED
    assert "No poll has the code" in Browser(server, f"/?poll={poll.code}").visit.poll_notice
    assert answer(waiting.send(choice="1", reveal="1"))
    assert "has ended" in waiting.visit.poll_notice
