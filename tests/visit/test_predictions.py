"""Predicting and revealing in a lesson, without a poll."""

import pytest

from regviz.visit import events, polls
from tests.visit.simulated_browser import Browser, answer


def test_reveal_waits_for_a_choice_and_fixes_it_until_the_lesson_starts_again():
    alone = Browser(polls.Polls(), "/?lesson=new-labels")
    assert not answer(alone.send(reveal="1"))
    assert answer(alone.send(choice="1", reveal="1"))
    assert alone.send(choice="2")["choice"] == 1
    seen = alone.send(lesson="new-labels")
    assert (seen["choice"], answer(seen)) == (None, [])
    assert answer(Browser(polls.Polls(), "/?lesson=new-labels&present=1").send(reveal="1"))


def test_a_lesson_is_not_finished_by_an_answer_that_is_withheld():
    seen = Browser(polls.Polls(), "/?lesson=new-labels&choice=1&reveal=1&degree=3").seen
    assert (bool(answer(seen)), seen["scene"]["banner"]["answered"]) == (True, False)


@pytest.mark.parametrize(
    "changes", [{"lr": "2"}, {"step": "3"}, {"choice": "1"}, {"reveal 1": "1"}]
)
def test_what_was_done_in_one_lesson_changes_nothing_in_the_next(changes):
    def after(changes, done_in):
        visit = Browser(polls.Polls(), "/?lesson=cliff&reveal=1&present=1").visit
        for number, (each, lesson) in enumerate(
            [({"clicker 1": "1"}, "cliff"), (changes, done_in)]
        ):
            events.receive(visit, {"id": number, "changes": each, "final": True, "lesson": lesson})
        return visit.query()

    untouched = {"lesson": "conditioning", "present": "1"}
    assert after(changes, "cliff").items() >= untouched.items()
    assert after(changes, "cliff") == after({}, "cliff") != after(changes, "conditioning")
    assert after({"clicker 2": "1"}, "cliff")["reveal"] == "1"  # a quick second press still counts
