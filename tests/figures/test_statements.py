"""What a view says, in words or in a mark's label, is true of its state."""

import re

import numpy as np
import pytest
from scipy import special

import regviz
from regviz.experiment import Experiment
from regviz.experiment.loss_slice import surface
from regviz.figures.views import scene_of, settings_for
from regviz.lessons.facts import FACTS
from regviz.scenario import links
from regviz.visit.scenes import composed
from tests.lessons.playing import answer, opened
from tests.notation import spoken
from tests.opening import open_link

RACE = "race=gd:0.05:0:;momentum:0.05:0:;adam:0.05:0:;newton:0.05:0:"


def shown(link):
    seen = open_link(link)
    return seen, scene_of(links.split(link)[0], seen)


def panel(scene, key):
    return next(each for each in scene.panels if each.key == key)


def marks(chart, label):
    return [each for each in chart.marks if each.label == label]


def readouts(scene):
    return {each.label: each.value for each in scene.readouts}


def used(seen, scene, control):
    return seen.variant(
        **settings_for(
            seen.scenario, control.key, str(control.value), scene.actions.get(control.key)
        )
    )


@pytest.mark.parametrize("model", ["logistic&features=2", "softmax", "softmax&reference=1"])
def test_with_no_optimum_the_surface_falls_to_its_edge(model):
    seen, scene = shown(f"?model={model}&n=30&noise=0&lr=10&steps=2000")
    heights = surface(seen, seen.loss_slice.plane, seen.loss_slice.window).values
    assert heights.min(axis=0).argmin() == heights.shape[1] - 1
    assert (scene.alert, "no optimum exists" in scene.notes[0]) == ("", True)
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
    assert marks(panel(scene, "loss"), "C: Adam, rate 0.05")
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


@pytest.mark.parametrize(
    ("link", "advice"),
    [
        ("lr=0.001", "higher learning rate"),
        ("steps=1", "ore steps"),
        ("batch=1&lr=0.2", "larger batch"),
    ],
)
def test_a_run_that_stops_short_says_what_would_help(link, advice):
    assert [advice in note for note in shown(f"?{link}")[1].notes if "short" in note] == [True]


@pytest.mark.parametrize("model", ["linear", "logistic", "softmax"])
def test_a_run_that_arrives_has_no_note(model):
    assert shown(f"?model={model}")[1].notes == []


def test_captions_on_the_start_and_the_held_weights():
    tie = "classes tie"
    assert tie in panel(shown("?model=softmax")[1], "data").caption
    assert tie not in panel(shown("?model=logistic&features=2&start=1,1,1")[1], "data").caption
    assert "other 16 weights" in panel(shown("?model=softmax&degree=2")[1], "surface").caption


def test_the_likelihoods_peak_does_not_move_with_the_prior():
    best = open_link("?model=softmax").fit.weights[0, 1:]
    for l2 in (0, 0.331):
        _, scene = shown(f"likelihood?model=softmax&l2={l2}&tab=prior")
        (peak,) = marks(panel(scene, "posterior"), "likelihood's peak")
        assert [*peak.x, *peak.y] == pytest.approx(best)


def test_weights_over_the_noise_level_are_called_that():
    _, scene = shown("noise?tab=repeats&model=logistic&noise=2")
    assert marks(panel(scene, "cloud"), "true weights ÷ noise level")
    assert readouts(shown("noise?tab=scale&model=logistic&noise=0")[1])["true w₁ / c"] == "∞"


@pytest.mark.parametrize("tab", ["probe", "scale", "repeats", "making"])
def test_the_true_model_has_the_classes_that_a_sample_lacks(tab):
    seen, scene = shown(f"noise?tab={tab}&model=softmax&classes=6&n=10&features=1&seed=3")
    assert len(seen.fit.classes) == 4
    curves = marks(panel(scene, "data"), "true model")
    truth = seen.data.true_weights
    expected = special.softmax(truth[:, :1] + truth[:, 1:] * np.asarray(curves[0].x), axis=0)
    assert np.array([np.ravel(each.y) for each in curves]) == pytest.approx(expected)


def test_the_row_slider_shows_the_rows_own_number_and_skips_held_out_ones():
    seen, scene = shown("likelihood?tab=derivation&holdout=0.3&row=20")
    (slider,) = scene.controls
    assert scene.panels[0].title.startswith(f"Row {slider.value}:")
    assert [
        scene.actions["row"](seen.scenario, str(slider.value + by))["row"] for by in (-1, 1)
    ] == [19, 21]
    assert slider.high == seen.data.row_numbers[-1]


def test_a_click_picks_a_row_that_is_drawn():
    seen, scene = shown("likelihood?tab=point&n=2000")
    drawn = next(each for each in panel(scene, "data").marks if each.kind == "points")
    picked = scene.actions["row_at"](seen.scenario, f"{seen.data.X[1, 0]},{seen.data.y[1]}")["row"]
    assert seen.data.X[picked - 1, 0] in drawn.x


def test_a_sum_that_overflows_shows():
    _, scene = shown("redundancy?tab=overflow&lift=710&scores=-0.5,-0.6,-0.7")
    *classes, total = panel(scene, "softmax").rows
    assert (total[2], {row[3] for row in classes}) == ("∞", {"over ∞: a false 0"})


def test_the_fit_report():
    seen, scene = shown("data?source=penguins&target=body_mass_g&columns=flipper_length_mm")
    dots = panel(scene, "residuals").marks[-1]
    assert dots.y == pytest.approx(seen.data.y - seen.fit.predict(seen.data.X))
    assert "no row is near 0" in panel(scene, "meaning").lines[-1]
    assert "with each number at 0" in panel(shown("data")[1], "meaning").lines[-1]
    assert len(panel(shown("data?features=2&degree=6")[1], "weights").rows) == 28


@pytest.mark.parametrize(
    "link",
    ["model=softmax", "model=logistic&weights=2,1", "model=logistic&tab=threshold&threshold=0.9"],
)
def test_a_lessons_accuracies_are_the_readouts(link):
    seen, scene = shown(f"data?holdout=0.3&{link}")
    given = readouts(scene)
    guessing = next(value for label, value in given.items() if "guessing" in label)
    assert [f"{FACTS[name](seen):.1f}%" for name in ("accuracy", "guess_accuracy")] == [
        given["accuracy"],
        guessing,
    ]


def test_lessons_at_the_ends_of_their_controls():
    assert "on its way down" in answer(opened("one-row", lr=0.01))
    assert "size of that jitter" not in answer(opened("one-row", lr=0.01))
    assert "size of that jitter" in answer(opened("one-row"))
    assert "fitted the noise" not in answer(opened("overfitting", noise=0.0, degree=9))
    scene = composed("noise", opened("sigmoid", noise=0.0))
    assert (scene.banner.key, "noise level" in scene.panels[0].lines[0]) == ("sigmoid", True)


@pytest.mark.parametrize("tab", ["shift", "hessian"])
@pytest.mark.parametrize(("l2", "stands_in"), [(0, True), (0.1, False)])
def test_a_view_says_when_another_fit_stands_in(tab, l2, stands_in):
    _, scene = shown(f"redundancy?tab={tab}&model=softmax&source=iris&l2={l2}")
    assert any("lightly penalised" in note for note in scene.notes) == stands_in


def test_complexity_draws_no_empty_charts_when_every_degree_separates():
    _, scene = shown("data?tab=complexity&model=logistic&noise=0&vary=degree")
    assert len(scene.panels) == 1
    assert scene.notes[0].startswith("There is no curve")


def test_panels_give_large_values_in_thousands():
    table = {"price": np.linspace(2e5, 9e5, 40), "town": list("abcd") * 10}
    data = regviz.Dataset(table, np.arange(40.0))
    scene = scene_of("data", Experiment(links.read({"source": "upload"}, "data")[0], upload=data))
    axis = scene.panels[0].figure["layout"]["xaxis"]
    assert axis["title"]["text"] == "price in 1,000s, for each town"
    assert all(150 < float(text) < 950 for text in axis["ticktext"])


def test_held_out_rows_of_an_unseen_class_are_counted():
    seen = open_link("data?source=penguins&model=softmax&columns=bill_length_mm&split=island:Dream")
    assert "class of 68 of the 124 held-out rows" in " ".join(seen.notes)
