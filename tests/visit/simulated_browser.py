"""A visitor's tab, simulated without a browser."""

import json
from secrets import token_hex

from regviz.experiment.cache import Cache
from regviz.scenario import links
from regviz.scenario.course import BUILT_IN
from regviz.visit import Visit, events, lecture, scenes

CACHE = Cache()


class Browser:
    """A tab, which does what the page and the stage would."""

    def __init__(self, server, link, token=None):
        self.visit, self.token = Visit(shared_cache=CACHE, polls=server), token or token_hex(8)
        self.visit.opened_at = "https://regviz.example.edu/"
        self.visit.arrive(*links.split(link))
        if self.seen["poll"]:
            self.send(hello="")

    @property
    def seen(self):
        lecture.keep_in_step(self.visit)
        if (lesson := self.visit.scenario["lesson"]) and not self.visit.follows:
            self.visit.page = BUILT_IN.lessons[lesson].page
        return json.loads(scenes.message_job(self.visit)()[0])

    def send(self, round_number=None, **changes):
        number = round_number or (self.seen["poll"] or {}).get("round", 0)
        report = {"id": token_hex(4), "changes": changes, "final": True, "round": number}
        events.receive(self.visit, report | {"browser": self.token})
        return self.seen


def answer(seen):
    return seen["scene"]["banner"]["answer"]
