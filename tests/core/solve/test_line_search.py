"""The length of a Newton step, against hand calculations."""

import numpy as np
import pytest

from regviz.core.models import FAMILIES
from regviz.core.problem.objective import Objective
from regviz.core.solve.line_search import Line

NO_PENALTY = np.zeros((0, 1))


def logistic_line(scores, change):
    """Every label is 1, so the loss falls as a score rises."""
    loss = Objective(FAMILIES["logistic"], np.ones((len(scores), 1)), np.ones((1, len(scores))))
    zero = np.zeros((1, 1))
    return Line(loss, NO_PENALTY, NO_PENALTY, zero, zero, np.array([scores]), np.array([change]))


def test_a_step_stops_just_before_a_far_row_reaches_the_boundary():
    """The slope is 0 where 10⁹ exp(−score) equals the first row's gradient, of about ½."""
    line = logistic_line([0.0, 1e6], [1.0, -1e9])
    length, value = line.search(line.value(0), -line.slope(0), 1.0)
    assert 1e6 - 1e9 * length == pytest.approx(np.log(2e9), abs=0.3)
    assert value < line.value(0)


def test_the_slope_is_the_derivative_of_the_value_under_both_penalties():
    rows = np.array([[2.0]])
    line = logistic_line([0.5, -1.0], [1.0, 3.0])
    line = line._replace(ridge=rows, lasso=rows, start=-rows, step=rows / 2)
    assert line.slope(0.4) == pytest.approx((line.value(0.401) - line.value(0.399)) / 0.002)


@pytest.mark.parametrize(("far_score", "hides"), [(1e11, True), (100.0, False)])
def test_a_fading_gradient_can_hide_a_descent_only_among_huge_scores(far_score, hides):
    line = logistic_line([30.0, far_score], [1.0, 0.0])
    assert line.may_hide_descent(1e-8) == hides
