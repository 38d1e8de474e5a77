"""What the Gradient descent page says is true of its state."""

import re

import numpy as np
import pytest

import regviz
from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.experiment.loss_slice import surface
from regviz.figures import descend
from regviz.figures.scene import Live
from regviz.figures.views import scene_of
from regviz.scenario import links
from tests.figures.reading import (
    claim,
    marks,
    panel,
    readout,
    shown,
    used,
)
from tests.notation import evaluate, spoken
from tests.opening import open_link

RACE = "race=gd:0.05:0:;momentum:0.05:0:;adam:0.05:0:;newton:0.05:0:"


@pytest.mark.parametrize("model", ["logistic&features=2", "softmax", "softmax&reference=1"])
def test_with_no_optimum_the_surface_falls_to_its_edge(model):
    seen, scene = shown(f"?model={model}&n=30&noise=0&lr=10&steps=2000")
    heights = surface(seen, seen.loss_slice.plane, seen.loss_slice.window).values
    assert heights.min(axis=0).argmin() == heights.shape[1] - 1
    assert (scene.alert, "has no minimum" in scene.notes[0]) == ("", True)
    moved = seen.variant(**scene.actions["start_at"](seen.scenario, "3,1"))
    assert seen.loss_slice.plane.project(moved.run.working_weights[0]) == pytest.approx(
        [3, 1], abs=0.1
    )


def test_each_run_has_its_own_colour_and_keeps_its_letter():
    seen, scene = shown(f"?holdout=0.3&{RACE}")
    heads = [each for each in panel(scene, "loss").marks if each.head and each.label]
    assert len({each.color for each in heads}) == len(heads) == 6
    fewer = used(seen, scene, next(c for c in scene.controls if c.label == "Remove B"))
    fewer, scene = shown(f"?{links.query_string(fewer.scenario)}")
    assert marks(panel(scene, "loss"), "C: Adam, η = 0.05")
    refilled = fewer.variant(**scene.actions["keep"](fewer.scenario.set(lr=0.01), "1")).scenario[
        "race"
    ]
    assert [run[0] for run in refilled] == ["gd", "gd", "adam", "newton"]


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam"])
@pytest.mark.parametrize("step", [0, 7])
def test_a_step_can_be_followed_by_hand(optimizer, step):
    _, scene = shown(f"?model=softmax&optimizer={optimizer}&lr=0.1&l2=0.3&batch=8")
    board = panel(scene, "numbers")
    assert board.columns[1:3] == ["p₀", "y₀"]
    known, carried = {}, spoken(board.rows[-1][1], step)
    for line in (spoken(each, step) for each in board.lines[2:]):
        name, *sides = re.split(" [←=] ", line.rpartition(": ")[2])
        sum_ = (sides[0] if len(sides) == 2 else name).replace("−", "-").replace("×", "*")
        sum_ = re.sub(r"\*10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda e: f"e-{'⁰¹²³⁴⁵⁶⁷⁸⁹'.index(e[1][-1])}", sum_)
        result = float(re.sub("[()]", "", sides[-1]).replace("−", "-").replace("×10⁻⁵", "e-5"))
        by_hand = eval(sum_.replace("²", "**2").replace("√", "sqrt"), {"sqrt": np.sqrt, **known})
        assert by_hand == pytest.approx(result, rel=0.03, abs=2e-3), line
        if not known:  # it starts from the table's mean
            assert float(re.search(r"-?[\d.]+", sum_)[0]) == pytest.approx(
                float(carried.replace("−", "-")), abs=1e-3
            )
        known[name] = result


@pytest.mark.parametrize("model", ["linear", "logistic", "softmax"])
def test_a_run_that_arrives_has_no_note(model):
    assert shown(f"?model={model}")[1].notes == []


def test_captions_on_the_start_and_the_held_weights():
    def caption(link, key, step=0):
        return spoken(panel(shown(link)[1], key).caption, step)

    tie = "Every weight is 0"
    assert tie in caption("?model=softmax", "data")
    assert tie not in caption("?model=softmax", "data", 1)
    assert tie not in caption("?model=logistic&features=2&start=1,1,1", "data")
    assert "other 16 weights" in caption("?model=softmax&degree=2", "surface")


def at_step(text, step):
    return "".join(
        f"({part.values[step]:.17g})" if isinstance(part, Live) else part for part in text
    )


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_update_adds_up_to_the_next_weight(model, optimizer):
    seen = open_link(f"model={model}&optimizer={optimizer}&steps=3&lr=0.2")
    lines = next(p for p in descend.scene(seen).panels if p.key == "numbers").lines
    updates = [line for line in lines[1:] if at_step(line, 1).startswith("w")]
    for update, place in zip(updates, seen.loss_slice.axes, strict=True):
        worked, result = at_step(update, 1).split(" ← ")[1].split(" = ")
        expected = seen.run.weights[2].flat[place]
        assert [evaluate(worked), evaluate(result)] == pytest.approx([expected] * 2)


@claim(r"^converges for η$")
def test_the_safe_rate_is_safe(seen, scene):
    losses = seen.variant(lr=readout(scene, "safe rate")).run.losses
    assert np.diff(losses).max() < 1e-12 * losses[0]


@claim(r"^This step in numbers\n(?!A cond)")
def test_the_loss_has_no_penalty_and_a_run_that_climbs_says_so(seen, scene):
    assert readout(scene, "loss", -1) == pytest.approx(
        float(np.squeeze(regviz.loss(seen.data, seen.scenario.model.model, seen.run.weights[-1]))),
        rel=1e-6,
    )
    assert (
        seen.run.losses.max() <= 2 * seen.run.losses[0]
        or "overshoot" in scene.alert
        or "kinks" in scene.alert
    )


def test_a_kept_run_that_l1_does_not_suit_is_hidden_and_the_others_keep_their_letters():
    scene = scene_of("", open_link("l1=0.1&race=momentum:0.1:0:;gd:0.2:0:"))
    assert [each.label for each in scene.readouts if " of " in each.label] == ["objective of B"]
    assert "Kept run A is hidden" in scene.notes[0]
