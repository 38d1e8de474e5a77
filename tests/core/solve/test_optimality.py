"""Penalised fits of ill-conditioned powers are solved, and only an optimum is called one."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import regviz
from regviz.core.solve import newton, robust
from regviz.core.solve.qr import Columns
from regviz.figures.views import scene_of
from tests.opening import open_link
from tests.precise_solver import lowest_objective

YEARS = Path(__file__).parents[2] / "cases" / "powers_of_year.csv"
MODELS = ["linear", "laplace", "huber", "logistic", "probit", "softmax"]
# `lowest_objective(X, y, model, **settings)` of each `awkward_problem`, for the seeds 0 to 8. They
# are stored because that solver takes up to three seconds over each.
LOWEST_OBJECTIVES = {
    "linear": [
        3.671039146e-07, 0.3482683798, 0.7003349628, 0.2652408411, 0.3997286051,
        3.56034416e-07, 7.204908953e-07, 21606052.79, 32861304.69,
    ],
    "laplace": [
        999.9535788, 5094.234712, 9820.722977, 0.3361824802, 0.7967676919,
        0.4443659924, 0.0003379076321, 0.0004119492769, 6145.497745,
    ],
    "huber": [
        6.365257367e-07, 8.373763545e-07, 2.919667759e-06, 6562.413164, 6917.026744,
        0.3705323329, 0.688621909, 0.3361331838, 7.069481475e-07,
    ],
    "logistic": [
        0.5223361406, 0.5191947618, 0.6931471806, 1.961351085e-06, 0.6931471806,
        0.6931471806, 0.4373820503, 0.6710644323, 0.6931471806,
    ],
    "probit": [
        0.397409093, 0.3805347966, 0.4703613077, 0.6815049318, 0.296466166,
        0.6187272839, 0.6182501459, 0.6931471806, 0.6912260352,
    ],
    "softmax": [
        1.072576354, 0.9057430853, 1.086174488, 0.9844957791, 0.9754696097,
        0.7530150295, 0.9217079614, 0.8939771646, 1.028760627,
    ],
}  # fmt: skip


def awkward_problem(model, seed):
    """Any penalty and degree, on features of any offset and scale."""
    draws = np.random.default_rng([seed, MODELS.index(model)])
    features, n = draws.choice([1, 1, 2]), draws.choice([20, 30])
    degrees = [1, 2, 3, 5, 8, 10] if features == 1 else [1, 2, 3]
    degree = int(min(draws.choice(degrees), 99 if model in MODELS[:3] else 5 // features))
    U = draws.normal(size=(n, features))
    X = (U + draws.choice([0, 3, 100, 1e4], features)) * draws.choice([1, 1e-3, 30, 1e6], features)
    score = np.sin(2 * U[:, 0]) + U[:, -1] / 2 + draws.standard_t(3, n) / 2
    if model in MODELS[:3]:
        y = (score + draws.choice([0, 1000])) * draws.choice([1, 1e-3, 1e4])
    else:
        cuts = [1 / 3, 2 / 3] if model == "softmax" else [0.5]
        score += draws.normal(size=n)
        y = np.digitize(score, np.quantile(score, cuts))
    l2, l1 = [(1, 0), (0, 1), (1, 1)][seed % 3] * draws.choice([1e-6, 1e-3, 0.1, 10], 2)
    settings = {
        "degree": degree,
        "l2": l2,
        "l1": l1,
        "standardize": draws.random() < 0.3,
        "penalize_intercept": draws.random() < 0.2,
        "reference": 1 if model == "softmax" and draws.random() < 0.3 else None,
    }
    return X, y, settings


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.parametrize("model", MODELS)
def test_a_fit_reaches_the_objective_of_a_solver_in_high_precision(model, seed):
    X, y, settings = awkward_problem(model, seed)
    best = regviz.fit(regviz.Dataset(X, y), model, **settings)
    assert best.status == "optimum" or "flat at its minimum" in best.notes[0]
    assert best.loss == pytest.approx(LOWEST_OBJECTIVES[model][seed], rel=1e-7)


@pytest.mark.parametrize(
    ("link", "objective"),
    [
        ("model=linear&degree=10&l1=0.001&n=12&seed=61&stretch=1000", 0.0231089093),
        ("model=linear&source=tips&degree=10&l1=1e-6", 0.4453477617),
        (
            "model=huber&source=penguins&target=body_mass_g&columns=flipper_length_mm&degree=10"
            "&l2=0.001",
            291.7368994,
        ),
        ("model=laplace&degree=8&l1=1e-06&n=30&seed=98&features=2&stretch=1000", 1.999e-8),
    ],
)
def test_links_to_unstandardized_powers(link, objective):
    """The objectives are those of `lowest_objective`, which takes seconds over each."""
    best = regviz.from_link(f"{link}&standardize=0").fit
    assert (best.status, best.loss) == ("optimum", pytest.approx(objective, rel=1e-7, abs=1e-10))


@pytest.mark.parametrize("model", ["linear", "laplace", "huber"])
@pytest.mark.parametrize("penalty", ["l2=0.001", "l1=1e-6", "l2=0.001&l1=1e-6"])
def test_five_rows_and_huge_powers_that_cost_nothing_are_fitted_exactly(model, penalty):
    link = f"model={model}&{penalty}&features=2&n=5&seed=18&degree=8&standardize=0&stretch=1000"
    seen = regviz.from_link(link)
    assert seen.fit.predict(seen.data.X) == pytest.approx(seen.data.y, abs=1e-9)


@pytest.mark.parametrize("model", ["linear", "laplace", "huber"])
def test_an_offset_in_the_labels_takes_no_small_weight_for_zero(model, sample):
    data = sample(model, 61)
    near, far = (regviz.Dataset(data.X + 1e8, data.y / 100 + offset) for offset in (0, 1e9))
    expected, best = (regviz.fit(each, model, l1=1e-3, degree=2) for each in (near, far))
    assert (best.status, best.loss) == ("optimum", pytest.approx(expected.loss, rel=1e-4))


@pytest.mark.parametrize("degree", [3, 7, 9])
@pytest.mark.parametrize("feature", ["times", "incomes"])
def test_powers_that_pass_what_a_float_holds_are_not_called_an_optimum(feature, degree):
    """Some towns have fewer rows than powers, so weights can grow huge and cancel."""
    draws = np.random.default_rng(2)
    x = 1.7e9 + draws.uniform(0, 3e7, 30) if feature == "times" else draws.lognormal(10.5, 1, 30)
    frame = pd.DataFrame({"x": x.round(), "town": draws.choice(list("abc"), 30)})
    data = regviz.Dataset(frame, draws.normal(50, 10, 30).round(1))
    best = regviz.fit(data, "linear", degree=degree, l2=1)
    lowest = lowest_objective(data.X, data.y, "linear", degree, l2=1)
    assert best.status == "optimum" or (best.status == "not_converged" and degree > 3)
    assert best.status != "optimum" or best.loss == pytest.approx(lowest, rel=1e-5)
    assert best.r_squared > 0
    assert not any("perfect" in note for note in best.notes)


def test_a_constant_label_is_fitted_under_both_penalties():
    data = regviz.Dataset(np.random.default_rng(0).lognormal(10, 1, 300), np.full(300, 1e6))
    best = regviz.fit(data, "linear", degree=2, l2=1e-6, l1=1)
    assert (best.status, best.weights[0].tolist()) == ("optimum", pytest.approx([1e6, 0, 0]))


@pytest.mark.parametrize("penalty", ["l2=0.1", "l2=0.001", "l1=0.05"])
@pytest.mark.parametrize("source", ["penguins", "iris"])
def test_a_higher_degree_of_nearly_separable_classes_has_a_lower_optimum(source, penalty):
    link = f"source={source}&{penalty}&standardize=0&steps=1&degree="
    fits = [regviz.from_link(f"{link}{degree}").fit for degree in (3, 5, 7)]
    assert [each.status for each in fits] == ["optimum"] * 3
    assert fits[0].loss > fits[1].loss > fits[2].loss


@pytest.mark.parametrize(
    ("target", "model", "settings", "objective"),
    [
        ("y", "linear", {"degree": 8, "l2": 0.01, "l1": 0.01}, 0.0353916),
        ("y", "linear", {"degree": 8, "l1": 0.01}, 0.0353913),
        ("event", "logistic", {"degree": 6, "l2": 0.01}, 0.5168578),
    ],
)
def test_powers_of_a_year(target, model, settings, objective):
    data = regviz.read_table(YEARS, target, ["year"])
    best = regviz.fit(data, model, **settings)
    assert (best.status, best.notes) == ("optimum", [])
    assert best.loss == pytest.approx(objective, abs=5e-8)
    # The terms cancel to one part in 10¹¹, so the weights themselves give the objective less well.
    assert regviz.loss(data, model, best.weights, **settings) == pytest.approx(objective, rel=1e-3)
    assert (best.weights[0, 1:4] == 0).all() == ("l1" in settings)


@pytest.mark.parametrize("penalty", [{}, {"l2": 0.01}, {"l1": 0.01}, {"l2": 0.01, "l1": 0.01}])
def test_a_solver_that_ends_a_little_off_is_found_out(model, penalty, sample, monkeypatch):
    def nudged(solver):
        def solve(*arguments):
            result = solver(*arguments)
            if isinstance(result, np.ndarray):
                return 1.001 * result
            return replace(result, coordinates=1.001 * result.coordinates)

        return solve

    data = sample(model, 61)
    assert regviz.fit(data, model, degree=2, **penalty).status == "optimum"
    for owner, name in ((newton, "minimize"), (robust, "minimize"), (Columns, "least_squares")):
        monkeypatch.setattr(owner, name, nudged(getattr(owner, name)))
    best = regviz.fit(data, model, degree=2, **penalty)
    assert (best.status, best.standard_errors) == ("not_converged", None)
    assert best.notes[0].startswith("The fit did not converge")


def test_the_interior_point_method_does_not_cycle_in_a_step_under_l1():
    """With Mehrotra's second-order term at full size, it does on this sample."""
    data = regviz.simulate("probit", [0.3, 12.0], n=300, seed=4)
    assert regviz.fit(data, "probit", degree=2, l1=1e-4).status == "optimum"


def test_a_fit_that_did_not_converge_has_no_star(monkeypatch):
    def stars(experiment):
        marks = [mark for chart in scene_of("", experiment).panels[:3] for mark in chart.marks]
        return [mark for mark in marks if mark.symbol == "star"]

    link = "model=probit&optimizer=newton"
    assert len(stars(open_link(link))) == 2
    monkeypatch.setattr(newton, "_step_limit", lambda objective: 2)
    seen = open_link(link)
    assert (seen.fit.status, seen.run.status, stars(seen)) == (
        "not_converged",
        "step_limit",
        [],
    )
    assert any("did not converge" in note for note in scene_of("", seen).notes)
