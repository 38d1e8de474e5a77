"""Open a lesson, press its buttons and read its answer, with no browser."""

from regviz.figures.views import scene_of
from regviz.lessons.banner import button_settings, with_lesson
from regviz.scenario.course import BUILT_IN
from tests.notation import spoken
from tests.opening import Opened, open_link


def opened(key, **settings):
    return open_link(f"?lesson={key}").variant(**settings)


def pressed(experiment, label):
    now = experiment.scenario
    query = BUILT_IN.lessons[now.display.lesson].buttons[label]
    return Opened(now.change(**button_settings(BUILT_IN, now, query)))


def staged(experiment):
    page = BUILT_IN.lessons[experiment.scenario.display.lesson].page
    return with_lesson(scene_of(page, experiment), experiment)


def answer(experiment, step=0):
    banner, choice = staged(experiment.variant(reveal=True)).banner, experiment.display.choice
    replies = banner.replies[choice or 0] if banner.answered else []
    return " ".join(spoken(part, step) for part in (*replies, *banner.answer))
