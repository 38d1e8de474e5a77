"""A lesson has the controls that it names, and advice on no others."""

from collections import Counter
from dataclasses import replace

import pytest

from regviz.figures import pruning
from regviz.figures.scene import Advice, Board, Control, Only, Player, Readout, Scene
from regviz.figures.serverless import with_only
from regviz.lessons.banner import with_lesson
from regviz.lessons.controls import settings_of_view
from regviz.scenario.course import BUILT_IN
from regviz.stage.payload import to_json
from regviz.visit import Visit, events
from tests.lessons.playing import answer, opened, staged
from tests.notation import spoken
from tests.opening import scene_shown

SOFTMAX = "model=softmax&weights=0,1,0,0,0,1,0,-1,-1&steps=3"


def visit_in_lesson(link, controls):
    lesson = replace(
        BUILT_IN.lessons["cliff"], link=link, controls=controls, answer="A", choices={}, right=0
    )
    visit = Visit(replace(BUILT_IN, lessons={"mine": replace(lesson, free=[])}), page="")
    visit.open_lesson("mine")
    return visit


def settings_in(link):
    return settings_of_view("", visit_in_lesson(link, []).scenario)


@pytest.mark.parametrize(
    ("link", "key"),
    [
        *(("steps=3", key) for key in settings_in("")),
        *((SOFTMAX, key) for key in settings_in(SOFTMAX) if key not in settings_in("")),
    ],
)
def test_any_setting_can_be_named_and_moved_and_the_answer_is_still_given(link, key):
    visit = visit_in_lesson(link, [key])
    before, control = visit.scenario, scene_shown(visit).controls[0]
    others = [value for value, _ in control.options if value != control.value]
    text = str(control.high) if control.kind == "slider" else [control.value, *others][-1]
    events.receive(visit, {"id": "1", "changes": {control.key: text}, "final": True})
    assert visit.scenario[key] != before[key]
    assert visit.needs_full_rerun  # so the sidebar shows the new value too
    visit.change(reveal=True)
    assert scene_shown(visit).banner.answered


def test_a_lesson_has_only_the_controls_that_it_names_or_else_those_of_its_view():
    def keys(controls):
        return set(pruning.keys_of(scene_shown(visit_in_lesson("steps=3", controls))))

    assert keys(["noise", "start"]) == {"noise", "start_at"}
    assert {"lr", "start_at"} <= keys(None)


def test_advice_is_dropped_from_every_text_however_deep():
    gone, kept = Advice(" GONE", "noise"), Advice([" kept", Advice(" GONE", "l2")], "lr")
    text = ["Fact.", Only([gone, kept], [True])]
    chart = staged(opened("cliff")).panels[0]
    chart = replace(chart, alt=text, caption=text, marks=[replace(chart.marks[0], text=text)])
    scene = Scene(
        [chart, Board("board", "Board", [text], rows=[[gone, text]], caption=text)],
        summary=text,
        alert=text,
        notes=[gone, [gone], text],
        readouts=[Readout("label", text, "")],
        player=Player(1, caption=text),
        controls=[Control("slider", key, "", "", 1.0) for key in ("lr", "noise")],
    )
    pruned = with_only(scene, [("lr", False)])
    assert "GONE" not in to_json(pruned)
    assert to_json(pruned).count(" kept") == 11
    assert [spoken(cell) for cell in pruned.panels[1].rows[0]] == ["", "Fact. kept"]
    assert len(pruned.notes) == 1


def test_the_app_drops_advice_on_a_control_that_the_lesson_lacks():
    controls = [Control("slider", key, "", "", 1.0) for key in ("lr", "l2")]
    notes = [Advice("Lower the rate.", "lr"), Advice("Add a penalty.", "l2")]
    scene = Scene([Board("board", "Board")], controls=controls, notes=notes)
    assert list(map(spoken, with_lesson(scene, opened("cliff")).notes)) == ["Lower the rate."]


def test_a_hidden_panel_waits_for_reveal():
    def panels(reveal):
        return [each.key for each in staged(opened("threshold", reveal=reveal)).panels]

    assert "confusion" not in panels(False)
    assert "confusion" in panels(True)


def test_right_answers_are_spread_over_the_positions_and_links_keep_their_choice():
    places = Counter(
        (lesson.order or [1, 2, 3]).index(lesson.right) for lesson in BUILT_IN.lessons.values()
    )
    assert max(places.values()) - min(places[place] for place in range(3)) <= 1
    assert staged(opened("gaussian")).banner.order[0] == 3
    assert "”. Right." in answer(opened("gaussian", choice=3))
