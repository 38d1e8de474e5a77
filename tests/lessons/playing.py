"""Open a lesson, press its buttons and read its answer, with no browser."""

import regviz
from regviz.figures.views import scene_of
from regviz.lessons.banner import settings_of, with_lesson
from regviz.scenario.curriculum import LESSONS
from tests.notation import spoken


def opened(key, **settings):
    return regviz.from_link(f"?lesson={key}").variant(**settings)


def pressed(experiment, label):
    changes = settings_of(LESSONS[experiment.scenario.view.lesson].buttons[label])
    now = experiment.scenario
    changes = {key: new(now[key]) if callable(new) else new for key, new in changes.items()}
    return regviz.Experiment(now.change(**changes))


def staged(experiment):
    page = LESSONS[experiment.scenario.view.lesson].page
    return with_lesson(scene_of(page, experiment.task), experiment)


def answer(experiment, step=0):
    return " ".join(
        spoken(part, step) for part in staged(experiment.variant(reveal=True)).banner.answer
    )
