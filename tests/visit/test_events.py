"""Sequences of events on a visit, with no browser.

Events that are applied with no `scene` between them arrive before the server has answered.
"""

import shutil
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import pytest
from scipy import special

import regviz
from regviz.figures.scene import Chart
from regviz.scenario import links
from regviz.scenario.course import BUILT_IN
from regviz.scenario.pages import PAGES
from regviz.visit.events import Event, apply, receive
from tests.browser.tab import as_number
from tests.notation import spoken
from tests.opening import scene_shown, visit_at


def controls(shown):
    banner = shown.banner.controls if shown.banner else ()
    return [*shown.controls, *banner, *(each for panel in shown.panels for each in panel.controls)]


def click(shown, label):
    (found,) = [each for each in controls(shown) if each.label == label]
    return Event(found.key, str(found.value))


def after(visit, *events):
    for event in events:
        apply(visit, event)
    return scene_shown(visit)


def opened(link):
    visit = visit_at(link)
    return visit, scene_shown(visit)


def number(shown, label):
    (value,) = [each.value for each in shown.readouts if label in (each.label, each.key)]
    return as_number(spoken(value))


def test_two_quick_removals_both_count():
    visit, shown = opened("?race=gd:0.1:0:;momentum:0.1:0:;adam:0.1:0:")
    after(visit, click(shown, "Remove A"), click(shown, "Remove B"))
    assert visit.new_address() == {"race": ";;adam:0.1:0:"}
    assert [each.label for each in scene_shown(visit).controls] == [
        each.label for each in shown.controls
    ]


def test_a_count_is_drawn_as_a_whole_number_and_a_refusal_offers_a_way_back():
    visit, _ = opened("data?source=drawn&model=poisson&points=")
    after(visit, *(Event("draw", text) for text in ("-2,-0.7", "0,1.3", "2,3.6")))
    assert visit.experiment().data.y.tolist() == [0, 1, 4]
    with pytest.raises(regviz.InputError, match="must hold counts") as refusal:
        opened("?source=tips&model=poisson")
    assert list(refusal.value.offers.values()) == [{"model": "linear"}]


def test_a_double_click_keeps_one_run_at_the_rate_that_was_just_set():
    visit, shown = opened("")
    after(visit, Event("lr", "0.3", False), *[click(shown, "Keep to compare")] * 2)
    assert visit.scenario["race"] == (("gd", 0.3, 0, ()),)


@pytest.mark.parametrize(
    ("link", "moves"),
    [
        ("likelihood", {"end_0_0": "-3", "end_0_1": "5"}),
        ("likelihood?model=softmax", {"tip_0": "1,1", "tip_1": "-1,0", "weight_3": "2"}),
        ("likelihood?features=2", {"weight_0": "3", "hand_at": "1,1"}),
        ("redundancy", {"psi_0": "2", "psi_at": "1,-1"}),
        ("redundancy?tab=scores", {"score_0": "3", "count": "2", "score_1": "-2"}),
        ("data?source=iris&tab=predict", {"case_0": "5", "case_1": "2.5"}),
        ("data?source=drawn&model=logistic", {"point_0": "1,1", "draw": "4,4", "point_3": "2,2"}),
    ],
)
def test_quick_moves_end_where_slow_ones_do(link, moves):
    events = [Event(key, text, click=False) for key, text in moves.items()]
    (quick, _), (slow, _) = opened(link), opened(link)
    after(quick, *events)
    for event in events:
        before = slow.scenario
        after(slow, event)
        assert slow.scenario != before
    assert quick.scenario == slow.scenario


def test_a_report_is_applied_once_after_the_one_that_it_overtakes_and_a_drag_is_one_undo():
    visit, _ = opened("data?source=drawn&model=logistic")
    points = visit.scenario["points"]
    first = {"id": "a", "changes": {"point_0": "1,1"}, "final": False}
    second = {"id": "b", "changes": {"point_0": "2,2", "draw 1": "4,4"}, "final": True}
    for _ in range(2):
        receive(visit, second | {"overtakes": first})
    assert visit.scenario["points"] == ((2, 2, 0), *points[1:], (4, 4, 0))
    after(visit, Event("undo", "1"), Event("undo", "1"))
    assert visit.scenario["points"] == points


@pytest.mark.parametrize("event", [("lr", "-1"), ("gone", "1"), ("source", "x"), ("lesson", "x")])
def test_a_bad_event_changes_nothing(event):
    visit, _ = opened("?n=30")
    after(visit, Event(*event))
    assert links.write(visit.scenario) == {"n": "30"}


def random_event(shown, random):
    events = []
    for each in controls(shown):
        values = [value for value, _ in each.options] or [each.value]
        values = [each.low, each.high] if each.kind == "slider" else values
        events += [Event(each.key, str(random.choice(values)))] * (not each.disabled)
    for chart in (each for each in shown.panels if isinstance(each, Chart)):
        for handle in chart.handles[:4]:
            at = (
                random.uniform(*chart.figure["layout"][f"{n}axis"]["range"]) for n in handle.moves
            )
            events.append(Event(handle.key, ",".join(f"{value:.3g}" for value in at), False))
    return random.choice(events) if events else Event("step", "1")


def test_after_any_events_the_address_reopens_the_same_scenario(model, monkeypatch):
    monkeypatch.setattr("regviz.experiment.budget.REPEATS", 10)
    random = Random(model)
    (visit, shown), drawn = opened(f"?model={model}&n=40&steps=20"), 0
    for _ in range(25):
        if random.random() < 0.3:
            visit.new_address()
            visit.arrive(page := random.choice([each for each in PAGES if each != visit.page]), {})
            visit.turn(page, random.choice(list(visit.scenario.tabs(page))))
        else:
            for _ in range(random.choice([1, 3])):
                apply(visit, random_event(shown, random))
        with suppress(regviz.InputError):
            shown, drawn = scene_shown(visit), drawn + 1
        again = visit_at(f"{visit.page}?{links.query_string(visit.scenario)}")
        assert (again.scenario, again.notices) == (visit.scenario, [])
    assert drawn > 15


@pytest.mark.parametrize("way", ["click", "reload", "back and forward"])
def test_descends_model_and_rate_survive_a_trip_to_redundancy(way):
    own = {"model": "logistic", "l2": "0.3", "lr": "2"}
    visit = visit_at("?model=logistic&l2=0.3&lr=2")
    visit.arrive("redundancy", {})
    visit.turn("redundancy", "valley")
    address = visit.new_address()
    assert (address["model"], "l2" in address) == ("softmax", False)
    if way == "reload":
        visit = type(visit)()
    elif way == "back and forward":
        visit.arrive("", own, moved_in_history=True)
    visit.arrive("redundancy", address, moved_in_history=True)
    visit.arrive("", {})
    assert visit.new_address() == own


def test_a_link_to_redundancy_keeps_its_step():
    assert visit_at("redundancy?tab=valley&step=120").scenario["step"] == 120


def test_bad_values_get_a_notice_and_leave_the_address():
    visit, shown = opened("?model=logistic&seed=inf&n=-4&lr=nan&start=1,2,3&utm_source=slides")
    assert [notice.split("“")[1].split("”")[0] for notice in visit.notices] == ["seed", "n", "lr"]
    assert "“start”" in " ".join(shown.notes)
    assert visit.new_address().keys() == {"model", "start"}


@pytest.mark.parametrize("track", ["loss", "descent", "softmax", "after"])
def test_a_track_is_walked_to_its_end_and_the_visitors_own_scenario_returns(track):
    visit, keys = visit_at("lessons?n=77"), BUILT_IN.track(track)
    visit.open_lesson(keys[0])
    for key in keys:
        assert visit.scenario["lesson"] == key
        visit.arrive(BUILT_IN.lessons[key].page, visit.new_address())
        choice = Event("choice", str(BUILT_IN.lessons[key].right))
        shown = after(visit, choice, click(scene_shown(visit), "Reveal"))
        assert "”. Right." in spoken(shown.banner.replies[visit.scenario["choice"]][0])
        apply(visit, click(shown, "Finish" if key == keys[-1] else "Next"))
    assert visit.finished
    visit.arrive("lessons", {})
    assert links.write(visit.scenario) == {"n": "77"}


def test_a_visit_keeps_the_course_that_it_started_with(tmp_path, monkeypatch):
    folder = shutil.copytree(Path(__file__).parents[2] / "examples/course", tmp_path / "course")
    monkeypatch.setenv("REGVIZ_COURSE", str(folder))
    visit, shown = opened("data?lesson=hours")
    (folder / "exam.csv").rename(folder / "marks.csv")
    (folder / "lessons.toml").write_text("[typo", "utf-8")
    later = visit_at("data?lesson=hours")
    assert ("“lesson”" in later.notices[0], len(later.course.mistakes)) == (True, 2)
    assert after(visit, Event("choice", "1"), click(shown, "Reveal")).banner.answer
    assert len(visit.experiment().data.y) == 40


def test_the_buttons_of_shift_choose_psi_and_leave_the_loss():
    visit, shown = opened("redundancy")
    pinned = after(visit, click(shown, "Set class 1 to zero"))
    assert pinned.panels[2].rows[1][1:] == ["0.000"] * 3
    centred = after(visit, click(shown, "Sum to zero"))
    assert centred.panels[2].rows[-2][1:] == ["0.000"] * 3
    assert [*pinned.losses, *centred.losses] == pytest.approx([*shown.losses] * 2, rel=1e-12)


def test_the_race_of_classes_settles_on_the_softmax():
    visit, _ = opened("noise?model=softmax&tab=probe")
    readouts = {
        each.label: each.value for each in after(visit, Event("probe", "0.4,-0.3")).readouts
    }
    wins = [float(spoken(readouts[f"class {k} wins"], 2000).partition("%")[0]) for k in range(3)]
    expected = special.softmax(visit.scenario.true_weights @ [1, 0.4, -0.3])
    assert wins == pytest.approx(100 * expected, abs=5)


def test_the_fit_recovers_the_weight_over_the_noise_level():
    visit, _ = opened("noise?model=logistic&tab=scale&n=2000")
    assert number(after(visit, Event("noise", "2.5")), "fitted w₁") == pytest.approx(0.8, rel=0.2)


def test_only_least_squares_chases_the_outlier_until_it_has_leverage():
    def slopes(shown):
        return np.array(
            [number(shown, f"{each} slope") for each in ("Gaussian", "Laplace", "Huber")]
        )

    visit, shown = opened("likelihood?tab=outlier")
    (outlier,) = shown.panels[0].handles
    moved = after(visit, Event("outlier", f"{outlier.x},{outlier.y + 3}"))
    squares, *robust = np.abs(slopes(moved) - slopes(shown))
    assert 10 * max(robust) < 0.2 < squares
    assert (slopes(after(visit, Event("outlier", "99,-10"))) < 0.5).all()
