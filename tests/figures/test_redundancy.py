"""The numbers on Redundancy's tabs, against statsmodels and identities."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.linalg import null_space

from regviz.core.analysis import curvature
from regviz.figures.redundancy import reference
from tests.browser.tab import as_number
from tests.figures.reading import panel, readout, shown
from tests.notation import spoken


def table(board, step):
    return [[spoken(cell, step) for cell in row[1:]] for row in board.rows]


@pytest.mark.parametrize(("penalty", "zero", "other"), [("l2", -3, -2), ("l1", -2, -3)])
def test_l2_brings_every_start_to_a_mean_of_zero_and_l1_to_a_median(penalty, zero, other):
    _, scene = shown(f"redundancy?tab=valley&{penalty}=0.1")
    ends = np.vectorize(as_number)(table(panel(scene, "ends"), scene.player.last))
    assert np.abs(ends[:, zero]).max() < 0.03 < np.abs(ends[:, other]).min()


@pytest.mark.parametrize(
    ("query", "zeros"),
    [("", 3), ("l2=0.1", 1), ("l2=0.1&penalize_intercept=1", 0), ("reference=2", 0)],
)
def test_newton_reaches_the_optimum_where_no_eigenvalue_is_zero(query, zeros):
    seen, scene = shown(f"redundancy?tab=hessian&{query}")
    assert readout(scene, "zeros") == zeros
    textbook, pseudo = table(panel(scene, "methods"), 8)
    assert pseudo[0] == f"{float(seen.objective.loss(seen.solution.weights)):.5f}"
    assert zeros or textbook[0] == pseudo[0]


@pytest.mark.parametrize(
    ("query", "zeros"),
    [
        ("source=penguins&degree=2&standardize=0&reference=Adelie", 0),
        ("source=penguins&degree=4&standardize=0", 15),  # the weights of one class
        ("stretch=1000&degree=3&l2=0.0001", 1),
        ("degree=5&reference=0", 0),
        ("n=8&degree=3&reference=0", 4),  # 8 points leave 2 of 10 weights free, in 2 classes
    ],
)
def test_small_eigenvalues_are_not_counted_as_zeros(query, zeros):
    _, scene = shown(f"redundancy?tab=hessian&{query}")
    (now,) = [cell for row in panel(scene, "zeros").rows for cell in row if "now" in cell]
    assert (readout(scene, "zeros"), now) == (zeros, f"{zeros} (now)")


@pytest.mark.parametrize("reference_class", [None, 1])
@pytest.mark.parametrize(("l2", "intercepts"), [(0, False), (1, False), (1, True)])
def test_flat_directions_are_the_null_space_of_the_hessian(reference_class, l2, intercepts):
    plain = shown("redundancy?classes=4")[0].objective
    X = np.c_[plain.X, plain.X[:, 1] - 2 * plain.X[:, 2], np.zeros(len(plain.X))]
    objective = replace(plain, X=X, l2=l2, reference=reference_class, penalize_intercept=intercepts)
    null = null_space(objective.hessian(np.zeros(objective.shape)), 1e-10)
    assert curvature.count_flat_directions(objective) == null.shape[1]


@pytest.mark.parametrize(
    "query",
    ["source=penguins", "source=penguins&standardize=0", "noise=0.4", "stretch=30", "l1=0.03"],
)
def test_every_start_reaches_the_lowest_objective(query):
    seen, scene = shown(f"redundancy?tab=valley&{query}")
    ends = np.vectorize(as_number)(table(panel(scene, "ends"), scene.player.last))
    assert ends[:, -1] == pytest.approx(seen.solution.value, abs=2e-4)
    assert not scene.alert


def test_newton_keeps_each_start_at_its_own_shift():
    _, scene = shown("redundancy?tab=valley&source=penguins")
    first, last = (table(panel(scene, "ends"), step) for step in (0, scene.player.last))
    assert "Newton" in scene.notes[0]
    assert [row[-3] for row in first] == [row[-3] for row in last]
    assert len({row[-3] for row in last}) == 4


def test_fits_in_pairs_are_logistic_regressions_and_depend_on_the_reference():
    seen, scene = shown("redundancy?tab=reference&pairs=1")
    rows = seen.data.y != 1
    oracle = sm.Logit(seen.data.y[rows] == 0, sm.add_constant(seen.data.X[rows])).fit(disp=0)
    assert reference.choices(seen).weights[2, 0] == pytest.approx(oracle.params)
    assert readout(scene, "largest gap in probability") > 0.01


def test_a_reference_fit_that_does_not_converge_is_named(monkeypatch):
    link, solve = "redundancy?tab=reference&source=iris&l2=0.1", reference.solve
    assert not any("converge" in note for note in shown(link)[1].notes)

    def failing(problem):
        found = solve(problem)
        return replace(found, status="not_converged") if problem.objective.reference else found

    monkeypatch.setattr(reference, "solve", failing)
    assert "did not converge for versicolor and virginica as" in shown(link)[1].notes[-1]


def test_two_class_softmax_is_logistic_regression_at_half_the_penalty():
    _, scene = shown("redundancy?tab=reference&classes=2&l2=0.2")
    softmax, half, whole = table(panel(scene, "two"), 0)
    assert softmax == half != whole
