"""On any scenario, what the words point at is on the chart, and the numbers bear the words out."""

import re
from functools import cache
from random import Random

import numpy as np
import pytest
from scipy import special, stats

import regviz
from regviz.core import formulas
from regviz.figures import look
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.scene import Board, Chart, Live
from regviz.figures.views import scene_of
from regviz.scenario import links
from regviz.scenario.pages import PAGES
from tests.browser.tab import as_number
from tests.notation import spoken
from tests.opening import open_link

CHOICES = {
    "model": ["linear", "logistic", "softmax", "laplace", "huber", "probit"],
    "features": [1, 2],
    "classes": [2, 3, 6],
    "n": [10, 40, 200],
    "noise": [0.1, 0.25, 0.4, 1, 3],
    "seed": range(50),
    "l2": [0, 0, 0.01, 1],
    "optimizer": ["gd", "gd", "momentum", "adam", "newton"],
    "lr": [0.01, 0.3, 2.2, 100],
    "batch": [0, 0, 1],
    "standardize": [0, 0, 1],
    "surface": ["contours", "contours", "3d"],
    "steps": [40],
}
TABLES = {"linear": "tips", "softmax": "penguins"}
REPORTED = [
    "redundancy?model=softmax&tab=valley&noise=0.4",
    "redundancy?source=penguins&tab=valley",
    "redundancy?model=softmax&tab=valley",
    "redundancy?model=softmax&classes=2&psi=0,1.6,1.1",
    "redundancy?model=softmax&classes=6&psi=0,-4,3",
    "redundancy?model=softmax&tab=newton&noise=0",
    "noise?model=logistic&tab=probe&probe=99",
    "noise?model=logistic&tab=probe&noise=3",
    "noise?model=logistic&tab=scale&noise=0.25&l2=1",
    "likelihood?tab=peak&hand=-3,-2",
    "likelihood?tab=peak&model=softmax",
    "redundancy?tab=hessian&reference=1",
    "redundancy?tab=valley&l1=0.03&classes=4",
    "redundancy?tab=binary&classes=4",
    "likelihood?tab=derivation&model=huber",
    "likelihood?tab=derivation&source=tips",
    "likelihood?tab=prior&source=tips&l2=1",
    "likelihood?tab=prior&model=softmax&l2=0.1",
    "?model=logistic&optimizer=momentum&lr=100",
    "?batch=1&lr=1.5",
]


def random_links():
    for page, tabs in PAGES.items():
        for tab in tabs:
            random = Random(tab)
            for _ in range(8 if page else 40):
                query = {key: random.choice(values) for key, values in CHOICES.items()}
                query["model"] = tabs[tab].needs or query["model"]
                if query["model"] in TABLES and page != "noise" and random.random() < 0.25:
                    query["source"] = TABLES[query["model"]]
                yield f"{page}?tab={tab}&" + "&".join(f"{k}={v}" for k, v in query.items())


@cache
def scenes():
    shown = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("regviz.experiment.budget.REPEATS", 10)
        for link in [*REPORTED, *random_links()]:
            try:
                seen = open_link(link)
                shown.append((link, seen, scene_of(links.split(link)[0], seen)))
            except regviz.InputError:  # such as ten rows of one class
                assert link not in REPORTED
    assert len(shown) > 180
    return shown


def charts(scene):
    return [panel for panel in scene.panels if isinstance(panel, Chart)]


@pytest.mark.parametrize(
    "link",
    [
        "data?tab=predict&model=poisson&n=20&degree=6&noise=10&stretch=0.001",
        "data?model=poisson&degree=10&features=2&seed=15&holdout=0.3",
        "?model=poisson&degree=10&stretch=1000&lr=10&seed=12&steps=30",
    ],
)
def test_a_prediction_that_overflows_is_still_drawn_on_the_right_side(link):
    scene = scene_of(links.split(link)[0], open_link(link))
    marks = [mark for chart in charts(scene) for mark in chart.marks]
    assert not any(
        np.isinf(each).any() for m in marks for each in (m.x, m.y, m.z) if each is not None
    )
    assert "inf" not in [spoken(each.value, 30) for each in scene.readouts]
    for band in (mark for mark in marks if mark.label == "95% interval"):
        low, high = np.split(band.y, 2)
        assert (low <= high[::-1]).all()


def words(scene):
    """All that is written, at the last step."""
    parts = [scene.hint, scene.alert, *scene.notes, *(each.label for each in scene.readouts)]
    for panel in scene.panels:
        parts += [panel.title, panel.caption]
        if isinstance(panel, Board):
            parts += [*panel.lines, *panel.columns]
        else:
            parts += [axis["title"]["text"] for axis in axes(panel).values()]
            parts += [mark.label for mark in panel.marks]
    numbers = [line for p in scene.panels if p.key == "numbers" for line in p.lines[1:]]
    return "\n".join(
        spoken(part, 2000) for part in parts if not any(part is each for each in numbers)
    )


def axes(chart):
    layout = chart.figure["layout"]
    return {name[0]: axis for name, axis in layout.get("scene", layout).items()}


def inside(chart, thing):
    """Which of a mark's points, or whether a handle, lies within the chart's first two axes."""
    result = True
    for name in "xy":
        axis, values = axes(chart)[name], np.asarray(getattr(thing, name), dtype=float)
        low, high = 10 ** np.array(axis["range"]) if axis.get("type") == "log" else axis["range"]
        slack = 0.011 * (high - low)
        result = result & (values >= low - slack) & (values <= high + slack)
    return result


def readout(scene, label, step=0):
    (value,) = [each.value for each in scene.readouts if each.label == label]
    return value.values[step] if isinstance(value, Live) else as_number(value.lstrip("< "))


def mark(chart, label):
    return next((each for each in chart.marks if each.label == label), None)


def test_every_named_point_and_shaded_area_is_on_its_chart():
    """What moves with the playhead may leave, and the stage then points to it."""
    lost = []
    for link, _, scene in scenes():
        for chart in charts(scene):
            for each in chart.marks:
                if not each.label or each.head or np.ndim(each.y) > 1 or not np.size(each.x):
                    continue
                there = inside(chart, each)
                if each.kind == "points" and np.size(each.x) == 1 and np.isfinite(each.y).all():
                    fine = there.all()
                else:
                    floor = each.label == "all equally good"
                    fine = there.mean() > 0.6 or not (floor or each.label == "area above the cut")
                if not fine:
                    lost.append((link, chart.key, each.label))
    assert lost == []


def test_a_mark_means_one_thing():
    for link, seen, scene in scenes():
        classes = [look.class_name(label) for label in seen.problem.classes]
        for each in (each for chart in charts(scene) for each in chart.marks if each.label):
            if each.dashed:
                assert each.label.startswith("true"), (link, each.label)
            if each.symbol == "star":
                assert each.label.startswith(("optimum", "its pick", "lowest")), (link, each.label)
            if each.color in look.COLORS or each.symbol in look.SYMBOLS[1:]:
                of_a_class = (
                    *classes,
                    "class ",
                    "true model",
                    "held out",
                    "area above the cut",
                    "95% interval",
                )
                assert each.label.startswith(of_a_class), (link, each.label)


def test_every_function_in_a_formula_is_defined_beside_it():
    for link, _, scene in scenes():
        text = words(scene)
        for name, (call, _, meaning) in formulas.FUNCTIONS.items():
            assert f"{name}(" not in text or (call in text and meaning in text), (link, name)


def test_working_weights_and_their_columns_say_when_they_are_standardized():
    for link, seen, scene in scenes():
        if seen.problem.design.standardized and not link.startswith(("data", "noise")):
            raw = "|".join(map(re.escape, seen.data.feature_names))
            headings = [name for p in scene.panels if isinstance(p, Board) for name in p.columns]
            assert not set(headings) & set(seen.data.feature_names), link
            assert not re.search(rf"w. \(({raw})\)|\d ({raw})( |$)", words(scene), re.MULTILINE), (
                link
            )


# A claim is some words, and what must hold wherever they are on screen.
CLAIMS = {}


def claim(pattern):
    return lambda check: CLAIMS.setdefault(pattern, check)


@claim(r"the same predictions, to within ([\d.]+\d)")
def valley_agrees(seen, scene, gap):
    assert readout(scene, "largest gap in probability", -1) <= float(gap)


@claim(r"unfinished.*differ by up to ([\d.]+\d)")
def valley_is_unfinished(seen, scene, gap):
    assert readout(scene, "largest gap in probability", -1) == pytest.approx(float(gap), abs=0.006)


@claim(r"flat floor|held at the optimum|^optimum|The peak's height is")
def an_optimum_exists(seen, scene):
    assert seen.has_optimum


@claim(r"No eigenvalue is zero")
def newton_can_divide(seen, scene):
    assert np.linalg.matrix_rank(hessian := seen.objective.hessian(seen.shown_weights)) == len(
        hessian
    )


@claim(r"the predictions do not\.")
def the_reference_does_not_matter(seen, scene):
    lines = [each for each in scene.panels[0].marks if each.label.endswith("pinned")][:-1]
    assert not seen.has_optimum or np.allclose(lines[0].y, lines[-1].y, atol=1e-4, equal_nan=True)


@claim(r"P\(y = 1\) = P\((c?ε) ≥ −z\)(?:, where the noise level is c = ([\d.]+\d|\d))?\.$")
def the_probes_formula_gives_its_area(seen, scene, left, c):
    noise = stats.norm if seen.scenario.errors.key == "gaussian" else stats.logistic
    factor = float(c) if "c" in left else 1
    z = scene.panels[0].handles[0].y
    assert noise.sf(-z / factor) == pytest.approx(
        readout(scene, "shaded area = P(y = 1)"), abs=1e-3
    )


@claim(r"^The design matrix X$")
def the_label_column_holds_the_labels(seen, scene):
    board = scene.panels[-1]
    for row in board.rows:
        (i,) = np.flatnonzero(seen.data.row_numbers == int(row[0].split()[0]))
        shown, label = row[board.columns.index("label")], seen.data.y[i]
        assert shown == str(label) if seen.problem.classes else shown == look.number(label, 2)


@claim(r"^What the fit recovers$")
def the_curve_is_the_fit_beside_it(seen, scene):
    line = mark(scene.panels[0], "model")
    if seen.scenario.model.model == "linear" and line.kind == "line":
        slope = (np.diff(line.y[0]) / np.diff(line.x))[0]
        assert readout(scene, "fitted w₁") == pytest.approx(slope, abs=0.006)


@claim(r"^Likelihood: a peak$")
def your_model_is_on_the_star_only_if_it_is_the_best(seen, scene):
    star, custom = (mark(scene.panels[1], label) for label in ("optimum", "your model"))
    hand = ManualModel.of(seen)
    nudged = np.reshape(scene.actions["hand_at"](seen.scenario, "1,2")["hand"], -1)
    others = np.delete(np.c_[nudged, hand.weights.ravel()], hand.axes, axis=0)
    assert others[:, 0] == pytest.approx(others[:, 1])
    assert (custom.x[0], custom.y[0]) == pytest.approx(hand.weights.ravel()[list(hand.axes)])
    if star:
        nudged[list(hand.axes)] = star.x[0], star.y[0]
        there = hand.experiment.objective.loss(nudged.reshape(hand.weights.shape))
        assert there == pytest.approx(hand.experiment.solution.value)


@claim(r"^likeliest along this line$")
def the_priors_dot_is_at_the_curves_peak(seen, scene):
    curves = scene.panels[0]
    curve, (at,) = mark(curves, "likelihood"), mark(curves, "likeliest along this line").x
    assert np.interp(at, curve.x, curve.y) > 0.99


@claim(r"^safe rate$")
def the_safe_rate_is_safe(seen, scene):
    losses = seen.variant(lr=readout(scene, "safe rate")).run.losses
    assert np.diff(losses).max() < 1e-12 * losses[0]


@claim(r"^This step in numbers\n(?!A cond)")
def the_loss_has_no_penalty_and_a_run_that_climbs_says_so(seen, scene):
    assert readout(scene, "loss", -1) == pytest.approx(
        float(np.squeeze(regviz.loss(seen.data, seen.scenario.model.model, seen.run.weights[-1]))),
        rel=1e-6,
    )
    assert (
        seen.run.losses.max() <= 2 * seen.run.losses[0]
        or "overshoot" in scene.alert
        or "kinks" in scene.alert
    )


@pytest.mark.parametrize("pattern", CLAIMS, ids=[check.__name__ for check in CLAIMS.values()])
def test_the_numbers_bear_the_words_out(pattern):
    made = 0
    for link, seen, scene in scenes():
        if found := re.search(pattern, words(scene), re.MULTILINE):
            made += 1
            try:
                CLAIMS[pattern](seen, scene, *found.groups())
            except AssertionError as error:
                error.add_note(link)
                raise
    assert made


def test_every_class_has_handles_that_move_its_own_curve():
    seen = open_link("likelihood?model=softmax&features=1&classes=4")
    scene = scene_of("likelihood", seen)
    handles = scene.panels[0].handles
    assert len({handle.x for handle in handles}) == 8
    for place, handle in enumerate(handles):
        weights = np.reshape(scene.actions[handle.key](seen.scenario, "0.4")["hand"], (4, 2))
        assert special.softmax(weights @ [1, handle.x])[place // 2] == pytest.approx(0.4, abs=1e-3)


def test_a_kept_run_that_l1_does_not_suit_is_hidden_and_the_others_keep_their_letters():
    scene = scene_of("", open_link("l1=0.1&race=momentum:0.1:0:;gd:0.2:0:"))
    assert [each.label for each in scene.readouts if " of " in each.label] == ["objective of B"]
    assert "Kept run A is hidden" in scene.notes[0]
