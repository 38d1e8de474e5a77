"""The numbers on Redundancy's tabs, against statsmodels and identities."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from regviz.figures.redundancy import reference
from tests.browser.tab import as_number
from tests.figures.reading import panel, readouts, shown
from tests.notation import spoken


def table(board, step):
    return [[spoken(cell, step) for cell in row[1:]] for row in board.rows]


@pytest.mark.parametrize(("penalty", "zero", "other"), [("l2", -3, -2), ("l1", -2, -3)])
def test_l2_brings_every_start_to_a_mean_of_zero_and_l1_to_a_median(penalty, zero, other):
    _, scene = shown(f"redundancy?tab=valley&{penalty}=0.1")
    ends = np.vectorize(as_number)(table(panel(scene, "ends"), 120))
    assert np.abs(ends[:, zero]).max() < 0.03 < np.abs(ends[:, other]).min()


@pytest.mark.parametrize(
    ("query", "zeros"),
    [("", 3), ("l2=0.1", 1), ("l2=0.1&penalize_intercept=1", 0), ("reference=2", 0)],
)
def test_newton_reaches_the_optimum_where_no_eigenvalue_is_zero(query, zeros):
    seen, scene = shown(f"redundancy?tab=hessian&{query}")
    (now,) = [count for case, count in panel(scene, "zeros").rows if "now" in case]
    assert readouts(scene)["zeros"] == now[0] == str(zeros)
    textbook, pseudo = table(panel(scene, "methods"), 8)
    assert pseudo[0] == f"{float(seen.objective.loss(seen.solution.weights)):.5f}"
    assert zeros or textbook[0] == pseudo[0]


def test_fits_in_pairs_are_logistic_regressions_and_depend_on_the_reference():
    seen, scene = shown("redundancy?tab=reference&pairs=1")
    rows = seen.data.y != 1
    oracle = sm.Logit(seen.data.y[rows] == 0, sm.add_constant(seen.data.X[rows])).fit(disp=0)
    assert reference.choices(seen).weights[2, 0] == pytest.approx(oracle.params)
    assert as_number(readouts(scene)["largest gap in probability"]) > 0.01


def test_a_pinned_fit_that_does_not_converge_is_named(monkeypatch):
    link, solve = "redundancy?tab=reference&source=iris&l2=0.1", reference.solve
    assert not any("converge" in note for note in shown(link)[1].notes)

    def failing(problem, start):
        found = solve(problem, start)
        return replace(found, status="not_converged") if problem.objective.reference else found

    monkeypatch.setattr(reference, "solve", failing)
    assert "did not converge for versicolor and virginica as" in shown(link)[1].notes[-1]


def test_two_class_softmax_is_logistic_regression_at_half_the_penalty():
    _, scene = shown("redundancy?tab=reference&classes=2&l2=0.2")
    softmax, half, whole = table(panel(scene, "two"), 0)
    assert softmax == half != whole
