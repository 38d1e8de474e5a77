"""The counts that the presenter shows to the room."""

from regviz.visit.poll_panel import poll_panel
from regviz.visit.polls import Polls
from tests.visit.simulated_browser import Browser


def test_the_room_sees_the_present_round_beside_the_one_before():
    presenter = Browser(Polls(), "/?lesson=new-labels&present=1")
    presenter.send(poll="open")
    poll = presenter.visit.seat.poll
    for votes in ([1, 1, 2], [2, 2, 3], [3, 3, 3, 1]):
        poll.ask("new-labels")
        for browser, choice in enumerate(votes):
            poll.vote(str(browser), poll.round.number, choice)
    poll.show()
    panel = poll_panel(presenter.visit)
    assert panel.splits == (("Round 2", [0, 2, 1]), ("Round 3", [1, 0, 3]))
    assert panel.status == "4 students have chosen in round 3."
