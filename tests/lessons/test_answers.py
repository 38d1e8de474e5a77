"""Every lesson keeps its answer back, and then gives one that is true in any state."""

import re
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest
from scipy import special

from regviz.experiment.cache import Cache
from regviz.figures.scene import Chart
from regviz.figures.views import settings_for
from regviz.lessons import wording
from regviz.lessons.facts import FACTS
from regviz.scenario import links
from regviz.scenario.course import BUILT_IN
from regviz.scenario.settings import FORMS
from tests.lessons.playing import answer, opened, pressed, staged
from tests.notation import spoken
from tests.opening import Opened


def moved(experiment):
    """The lesson after each button, and at the ends of each control and handle on its stage."""
    scene, now = staged(experiment), experiment.scenario
    reports = []
    for control in (*scene.controls, *(each for panel in scene.panels for each in panel.controls)):
        ends = (
            [0 if control.zero else control.low, control.high] if control.kind == "slider" else []
        )
        values = ends or [value for value, _ in control.options[-2:]] or [control.value]
        reports += [(control.key, str(value)) for value in values if not control.rare]
    for chart in (panel for panel in scene.panels if isinstance(panel, Chart)):
        for handle in chart.handles:
            ranges = [chart.figure["layout"][f"{name}axis"]["range"] for name in handle.moves]
            reports += [(handle.key, ",".join(map(str, at))) for at in product(*ranges)]
    yield experiment
    for key, text in dict.fromkeys(reports):
        changes = settings_for(now, key, text, scene.actions.get(key))
        yield Opened(now.change(**changes), experiment.cache)


@cache
def states(key):
    first = Opened(opened(key).scenario, Cache(10**8))
    starts = [
        first,
        *(pressed(first, label) for label in BUILT_IN.lessons[key].buttons if "New" not in label),
    ]
    seen = {each.scenario: each for start in starts for each in moved(start)}
    return [(each, step, answer(each, step)) for each in seen.values() for step in (0, 2000)]


@pytest.mark.parametrize("key", BUILT_IN.lessons)
def test_a_lesson_asks_and_keeps_its_answer_back(key):
    experiment, lesson = opened(key), BUILT_IN.lessons[key]
    wording.check(lesson)
    scene = staged(experiment)
    assert lesson.title.endswith("?")
    assert 1 <= lesson.right <= len(scene.banner.choices) <= 4
    assert (scene.banner.answer, experiment.notes) == ([], [])
    shown = [*scene.notes, *(each.label for each in scene.readouts)]
    shown += [spoken([*p.lines, p.caption]) for p in scene.panels if not isinstance(p, Chart)]
    assert not re.search("(?i)safe rate|singular|no optimum", " ".join(shown))
    assert links.read(links.write(experiment.scenario))[0] == experiment.scenario
    assert f"correct prediction is “{list(lesson.choices)[lesson.right - 1]}”" in answer(experiment)
    for choice, prediction in enumerate(lesson.choices, 1):
        verdict = "Right" if choice == lesson.right else "Not right"
        assert answer(experiment.variant(choice=choice)).startswith(
            f"You chose “{prediction}”. {verdict}."
        )


@pytest.mark.parametrize("key", BUILT_IN.lessons)
def test_following_a_lesson_always_leads_to_an_answer(key):
    for _, _, words in states(key):
        assert len(words) > 40
        assert not re.search(r"Start again|[{}$]|\b(nan|inf)\b", words)


def rises(seen):
    return np.count_nonzero(np.diff(seen.run.losses) > 1e-9)


def held_out_error(seen):
    return np.mean((seen.fit.predict(seen.held_out.X) - seen.held_out.y) ** 2)


def rank(seen):
    return np.linalg.matrix_rank(seen.objective.hessian(seen.shown_weights), tol=1e-12)


def arrow_length(seen, step):
    (surface,) = (each for each in staged(seen).panels if each.key == "surface")
    arrow = next(mark for mark in surface.marks if mark.label == "−gradient")
    return (
        np.hypot(np.diff(arrow.x), np.diff(arrow.y))[min(step, len(arrow.x) - 1), 0]
        / seen.loss_slice.window.reach
    )


# Wherever these words are in the answer, this holds. Each is said in some state.
CLAIMS = [
    ("one-row", "never rises", lambda seen, _: rises(seen) == 0),
    ("one-row", "The loss rises at", lambda seen, _: rises(seen) > 0),
    ("one-row", "gradient is exact", lambda seen, _: seen.run.batches is None),
    (
        "one-row",
        "reduces the fluctuations",
        lambda e, _: e.run.losses[100:].mean() < e.variant(batch=1).run.losses[100:].mean(),
    ),
    ("conditioning", "steep direction", lambda seen, _: np.linalg.cond(seen.objective.X) ** 2 > 10),
    ("conditioning", "nearly round", lambda seen, _: np.linalg.cond(seen.objective.X) ** 2 < 10),
    (
        "conditioning",
        "momentum is slower",
        lambda e, _: e.runs.kept[0][1].losses[:99][-1] > e.run.losses[:99][-1],
    ),
    (
        "overfitting",
        "does worse",
        lambda e, _: held_out_error(e) > held_out_error(e.variant(degree=1, l2=0.0)),
    ),
    (
        "overfitting",
        "no worse",
        lambda e, _: held_out_error(e) <= held_out_error(e.variant(degree=1, l2=0.0)),
    ),
    ("separable", "has no minimum", lambda seen, _: seen.fit.status == "no_optimum"),
    ("separable", "has a minimum", lambda seen, _: seen.fit.status == "optimum"),
    ("gradient", "the arrow", lambda seen, step: arrow_length(seen, step) > 0.05),
    ("gradient", "almost zero", lambda seen, step: arrow_length(seen, step) < 0.07),
    ("cliff", "this run diverges", lambda seen, _: seen.run.losses[-1] > seen.run.losses[0]),
    ("cliff", "does not grow", lambda seen, _: rises(seen) == 0),
    (
        "cliff",
        "below 1.79.",
        lambda e, _: staged(e.variant(reveal=True)).readouts[-1].value == "< 1.79",
    ),
    ("squares", "badly wrong", lambda seen, _: special.expit(seen.scenario.display.score) < 0.15),
    ("cross-entropy", "confident mistake", lambda e, _: staged(e).losses[0] > 2.3),
    ("reference", "only shifts", lambda seen, _: FACTS["reference_gap"](seen) < 1e-9),
    ("singular", "has no inverse", lambda e, _: rank(e) < e.objective.free.sum()),
    ("singular", "has an inverse", lambda e, _: rank(e) == e.objective.free.sum()),
    ("overflow", "formula fails", lambda e, _: "∞" in staged(e).panels[1].rows[0]),
    ("overflow", "still works", lambda e, _: staged(e).panels[1].rows[-1][-1] == "1.000"),
]


@pytest.mark.parametrize(("key", "words", "holds"), CLAIMS, ids=[each[1] for each in CLAIMS])
def test_an_answer_is_true_of_the_screen(key, words, holds):
    verdicts = {
        (links.query_string(seen.scenario), step): bool(holds(seen, step))
        for seen, step, answer_text in states(key)
        if words in answer_text
    }
    assert verdicts
    assert [state for state, true in verdicts.items() if not true] == []


@pytest.mark.parametrize("key", BUILT_IN.lessons)
def test_a_change_that_the_answer_does_not_cover_withholds_it(key, draw_value):
    assert "does not cover a change of “Outliers”" in answer(opened(key, outliers=0.1))
    random = Random(key)
    for _ in range(3):
        keys = random.sample(["labels", "n", "lr", "steps", *BUILT_IN.lessons[key].free], 3)
        scenario = opened(key).scenario.change(
            **{k: draw_value(FORMS[k], random) for k in keys if k != "reference"}
        )
        scenario = scenario.set(
            n=min(max(scenario["n"], 30), 200), steps=min(scenario["steps"], 50)
        )
        if len(set(Opened(scenario).data.y)) == 1:  # a rare class may be absent
            continue
        assert not re.search(r"cover|\b(nan|inf)\b", answer(Opened(scenario)))
