"""The counts of steps that a lesson reports, against a plain loop."""

import re

import numpy as np
import pytest

from tests.lessons.playing import answer, opened


@pytest.mark.parametrize(("title", "memory"), [("Gradient descent", 0), ("Momentum", 0.9)])
def test_the_steps_needed_are_those_to_get_within_the_stated_percentage(title, memory):
    seen = opened("conditioning")
    text, X, y = answer(seen), np.c_[np.ones(100), seen.data.X], seen.data.y
    percentage = float(re.search(r"within (\S+)% of the minimum", text)[1])
    lowest = np.linalg.lstsq(X, y, rcond=None)[1][0]
    weights, velocity, last_too_high = np.zeros(2), np.zeros(2), 0
    for step in range(500):
        errors = X @ weights - y
        if errors @ errors > lowest * (1 + percentage / 100):
            last_too_high = step
        velocity = memory * velocity + X.T @ errors / 100
        weights = weights - 0.015 * velocity
    assert f"{title}, η = 0.015: {last_too_high + 1};" in text
