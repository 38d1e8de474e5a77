"""Every column of each CSV download, read by its heading.

The numbers of the weights' download are in tests/figures/test_standard_errors.py.
"""

import io
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regviz
from regviz.exports import sheets
from regviz.scenario import DEFAULT
from regviz.scenario.course import BUILT_IN
from regviz.visit.polls import Poll
from tests.opening import Opened, open_link

TABLE = pd.DataFrame(
    {
        "hours": [1.5, 2, 3.25, 4, 5, 6, 7, 8.5, 9, 10, 11, 12],
        "town": ["Ayr", "Bath", "Cork"] * 4,
        "mark": [31, 45, 40, 52, 50, 66, 61, 75, 70, 88, 79, 95],
        "result": ["fail", "fail", "pass", "fail", "pass", "fail"] + ["pass", "fail", "pass"] * 2,
    }
)


def uploaded(target, features, **settings):
    data = regviz.read_table(TABLE, target, features)
    return Opened(DEFAULT.set(source="upload", **settings), upload=data)


def read(content):
    return pd.read_csv(io.BytesIO(content))


def test_the_data_has_each_term_each_indicator_and_the_label():
    saved = read(
        sheets.data_csv(uploaded("result", ["log(hours)", "town"], model="logistic", holdout=0))
    )
    assert saved.to_dict("list") == {
        "log(hours)": pytest.approx(np.log(TABLE.hours).tolist(), rel=1e-14),
        "town = Bath": [0, 1, 0] * 4,
        "town = Cork": [0, 0, 1] * 4,
        "result": TABLE.result.tolist(),
    }


@pytest.mark.parametrize("seed", [0, 1, 7])
def test_the_rows_that_are_not_marked_as_held_out_give_the_fit(seed):
    seen = uploaded("mark", ["hours"], holdout=0.25, seed=seed)
    saved = read(sheets.data_csv(seen))
    assert list(saved) == ["hours", "held out", "mark"]
    assert saved["held out"].sum() == 3
    training = saved[saved["held out"] == 0]
    assert_allclose(np.polyfit(training.hours, training.mark, 1)[::-1], seen.fit.weights[0])


@pytest.mark.parametrize(
    ("link", "status", "target", "has_errors"),
    [
        ("model=linear", "optimum", "y", True),
        ("model=linear&l2=1", "optimum", "y", False),
        ("model=logistic", "optimum", "y = 1", True),
        ("model=logistic&noise=0", "no_optimum", "y = 1", False),
    ],
)
def test_the_weights_have_their_status_and_target(link, status, target, has_errors):
    saved = read(sheets.weights_csv(open_link(link)))
    uncertainty = ["standard_error", "low_95", "high_95"]
    assert list(saved) == ["weight", "estimate", *uncertainty, "status", "target"]
    assert (set(saved.status), set(saved.target)) == ({status}, {target})
    assert (saved[uncertainty].notna() == has_errors).all(axis=None)


@pytest.mark.parametrize("standardize", [False, True])
def test_each_steps_loss_is_that_of_its_weights_in_the_units_of_the_table(standardize):
    settings = {"standardize": standardize, "degree": 2, "steps": 10, "lr": 1e-4, "holdout": 0}
    saved = read(sheets.trajectory_csv(uploaded("mark", ["hours"], **settings)))
    assert list(saved) == ["step", "loss", "w₀ (intercept)", "w₁ (hours)", "w₂ (hours²)"]
    assert saved.step.tolist() == list(range(11))
    errors = saved.iloc[:, 2:] @ np.vander(TABLE.hours, 3, increasing=True).T - TABLE.mark
    assert_allclose(saved.loss, (errors**2).mean(axis=1) / 2)


def test_softmaxs_trajectory_names_the_class_of_each_weight():
    seen = uploaded("town", ["hours"], model="softmax", standardize=True, steps=10, holdout=0)
    last = read(sheets.trajectory_csv(seen)).iloc[-1]
    powers = {
        town: np.exp(
            last[f"w₀ (intercept) of {town}"] + last[f"w₁ (hours) of {town}"] * TABLE.hours
        )
        for town in ("Ayr", "Bath", "Cork")
    }
    own = [powers[town][row] for row, town in enumerate(TABLE.town)] / sum(powers.values())
    assert last.loss == pytest.approx(-np.log(own).mean())


def test_a_polls_counts_have_a_row_for_each_choice_in_each_round():
    poll = Poll("BCDFG", "presenter", BUILT_IN, "threshold")
    poll.started = datetime(2027, 2, 3, 14, 5, tzinfo=UTC)
    for lesson, votes in (("threshold", [1, 1, 2]), ("outlier", [2]), ("threshold", [3, 3, 1])):
        poll.ask(lesson)
        for browser, choice in enumerate(votes):
            poll.vote(str(browser), poll.round.number, choice)
    saved = read(poll.csv().encode())
    assert list(saved) == ["lesson", "round", "choice", "right", "count", "poll", "started"]
    assert saved.iloc[:, :5].to_numpy().tolist() == [
        ["threshold", 1, "About 95% of them", 0, 2],
        ["threshold", 1, "About half of them", 0, 1],
        ["threshold", 1, "Very few of them", 1, 0],
        ["outlier", 1, "Yes, they ignore any single point", 0, 0],
        ["outlier", 1, "No, not if its x is extreme", 1, 1],
        ["outlier", 1, "No, not if its y is extreme", 0, 0],
        ["threshold", 2, "About 95% of them", 0, 1],
        ["threshold", 2, "About half of them", 0, 0],
        ["threshold", 2, "Very few of them", 1, 2],
    ]
    assert (set(saved.poll), set(saved.started)) == ({"BCDFG"}, {"2027-02-03 14:05 UTC"})
