"""Each exercise, solved from only the words and tables that a student sees."""

import math
import re

import numpy as np
import pytest
from scipy import optimize, special, stats

from regviz import exercises
from regviz.core.analysis import likelihood
from regviz.exercises import EXERCISES, homework_variants, practice_variants
from regviz.exercises.question import TOLERANCE, number
from regviz.experiment.runs import Runs
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.lessons.facts import FACTS
from regviz.quiz.homework import FEW_VARIANTS, MAX_VARIANTS
from regviz.scenario import links
from regviz.scenario.course import BUILT_IN
from tests.opening import open_link


class Seen:
    """`seen["w_0"]` is a number in the text, or a column of the table."""

    def __init__(self, question):
        self.words = " ".join(each for each in question.text if isinstance(each, str))
        self.values = {
            name: float(text)
            for name, text in re.findall(r"\$\\?(\w+) = ([-+]?[\d.]+)\$", self.words)
        }
        for table in (each for each in question.text if not isinstance(each, str)):
            for heading, cells in table.items():
                if heading != "Class":
                    self.values[heading.split()[-1].strip("$")] = np.array(
                        [float(c.strip("$")) for c in cells]
                    )

    def __getitem__(self, name):
        return self.values[name]

    def class_after(self, words):
        return "ABCD".index(re.search(rf"{words} ([A-D])\b", self.words)[1])


def derivative(function, at):
    return (function(at + 1e-5) - function(at - 1e-5)) / 2e-5


def log_likelihood(q, intercept=1):
    return stats.norm.logpdf(q["y"], intercept * q["w_0"] + q["w_1"] * q["x"], q["sigma"]).sum()


def probability(q, intercept=1):
    return stats.logistic.sf(-(intercept * q["w_0"] + q["w_1"] * q["x"]), scale=q["c"])


def cross_entropy(q):
    return -stats.bernoulli.logpmf(q["y"], q["p"]).mean()


def signed_loss(q, intercept=1):
    passes = stats.logistic.cdf(intercept * q["w_0"] + q["w_1"] * q["x"])
    # The text also says "s = +1" and "s = -1" before it asks, and the last one counts.
    return -math.log(passes if q["s"] == 1 else 1 - passes)


def linear_step(q, intercept=1):
    def loss(w1):
        return np.mean((intercept * q["w_0"] + w1 * q["x"] - q["y"]) ** 2) / 2

    return q["w_1"] - q["eta"] * derivative(loss, q["w_1"])


def logistic_step(q, intercept=1):
    def loss(w1):
        p = special.expit(intercept * q["w_0"] + w1 * q["x_1"] + q["w_2"] * q["x_2"])
        return -np.log(np.where(q["y"], p, 1 - p)).mean()

    return q["w_1"] - q["eta"] * derivative(loss, q["w_1"])


def largest_rate(q):
    """The rate at which one step stops shrinking every distance from the minimum."""
    assert q["x"].sum() == pytest.approx(0, abs=1e-12)
    X = np.column_stack([np.ones(5), q["x"]])
    return optimize.brentq(lambda r: np.linalg.norm(np.eye(2) - r * X.T @ X / 5, 2) - 1, 0.01, 5)


def boundary(q, intercept=1):
    rest = intercept * q["w_0"] + q["w_2"] * q["x_2"]
    return optimize.brentq(lambda x1: special.expit(rest + q["w_1"] * x1) - 0.5, -50, 50)


def softmax(q):
    return special.softmax(q["z"])[q.class_after("probability of class")]


def softmax_gradient(q, intercept=1):
    moved, label = np.eye(3)[q.class_after("slope of class")], q.class_after("true class is")

    def loss(change):
        z = intercept * q["Intercept"] + (q["Slope"] + change * moved) * q["x"]
        return -special.log_softmax(z)[label]

    return derivative(loss, 0)


def reference_class(q):
    """A weight is the log-odds against the reference class, where the feature is 1."""
    assert q["Weight"][q.class_after("regression has class")] == 0
    p = special.softmax(q["Weight"])
    return math.log(p[q.class_after("new weight of class")] / p[q.class_after("make class")])


def best_shift(q):
    return optimize.minimize_scalar(lambda psi: np.sum((q["Weight"] - psi) ** 2)).x


def solver_of(key):
    return globals()[key.replace("-", "_")]


# What a mistake's explanation says, and the answer that follows from the right one.
MISTAKES = {
    "sign is wrong": lambda q, right: -right,
    "base 10": lambda q, right: math.log10(math.exp(right)),
    "This is the mean": lambda q, right: right / 3,
    "dropped the constant": lambda q, right: (
        -np.sum((q["y"] - q["w_0"] - q["w_1"] * q["x"]) ** 2) / (2 * q["sigma"] ** 2)
    ),
    "probability of a fail": lambda q, right: 1 - right,
    "ignored the scale": lambda q, right: special.expit(special.logit(right) * q["c"]),
    "multiplied the score": lambda q, right: special.expit(special.logit(right) * q["c"] ** 2),
    "into the sigmoid": lambda q, right: special.logit(right),
    "not divided by": lambda q, right: (
        4 * right if "p" in q.values else q["w_1"] + 3 * (right - q["w_1"])
    ),
    "for every student": lambda q, right: -np.log(q["p"]).mean(),
    "left out the rows": lambda q, right: -np.log(q["p"][q["y"] == 1]).sum() / 4,
    "the other label": lambda q, right: -math.log(1 - math.exp(-right)),
    "probability of the label": lambda q, right: math.exp(-right),
    "the wrong way": lambda q, right: q["w_1"] - (right - q["w_1"]),
    "This is the gradient": lambda q, right: (q["w_1"] - right) / q["eta"],
    "twice too large": lambda q, right: q["w_1"] + 2 * (right - q["w_1"]),
    "left out the sigmoid": lambda q, right: (
        q["w_1"]
        - q["eta"]
        * np.mean((q["w_0"] + q["w_1"] * q["x_1"] + q["w_2"] * q["x_2"] - q["y"]) * q["x_1"])
    ),
    "twice as large": lambda q, right: 1 / np.mean(q["x"] ** 2),
    "sum of $x^2$": lambda q, right: 2 / np.sum(q["x"] ** 2),
    "smaller curvature": lambda q, right: 2,
    "is the largest curvature": lambda q, right: np.mean(q["x"] ** 2),
    "score to 0.5": lambda q, right: right + 0.5 / q["w_1"],
    "left out the term": lambda q, right: -q["w_0"] / q["w_1"],
    "sigmoid of one score": lambda q, right: special.expit(q["z"][q.class_after("of class")]),
    "the exponentials": lambda q, right: (q["z"] / q["z"].sum())[q.class_after("of class")],
    "$e^{-z}$": lambda q, right: special.softmax(-q["z"])[q.class_after("of class")],
    "out of the sum": lambda q, right: math.exp(special.logit(right)),
    "This is the error": lambda q, right: right / q["x"],
    "Check $y$": lambda q, right: right + q["x"] * (1 if right / q["x"] < 0 else -1),
    "left out softmax": lambda q, right: (
        (
            (q["Intercept"] + q["Slope"] * q["x"])[q.class_after("slope of class")]
            - (right / q["x"] < 0)
        )
        * q["x"]
    ),
    "added the weight": lambda q, right: right + 2 * q["Weight"][q.class_after("make class")],
    "the old weight": lambda q, right: q["Weight"][q.class_after("new weight of class")],
    "is the new weight": lambda q, right: -q["Weight"][q.class_after("make class")],
    "sum of the weights": lambda q, right: q["Weight"].sum(),
    "the median": lambda q, right: np.sort(q["Weight"])[1:3].mean(),
    "divided by 3": lambda q, right: q["Weight"].sum() / 3,
}


@pytest.mark.parametrize("key", EXERCISES)
def test_the_answer_and_each_mistake_follow_from_what_the_student_sees(key):
    solve = solver_of(key)
    for question in (
        each for seed in range(4) for each in homework_variants(EXERCISES[key], seed, 25)
    ):
        seen = Seen(question)
        right = solve(seen)
        assert question.answer == pytest.approx(right, abs=1e-6)
        assert number(question.answer) in question.solution[-1]
        assert abs(right) > 2 * TOLERANCE
        for why, value in question.mistakes.items():
            if "left the intercept" in why:
                expected = solve(seen, intercept=0)
            else:
                (expected,) = (
                    made(seen, right) for words, made in MISTAKES.items() if words in why
                )
            assert value == pytest.approx(expected, abs=1e-5), why
            assert abs(value - right) > 2 * TOLERANCE


@pytest.mark.parametrize("key", EXERCISES)
def test_variants_differ_from_practice_and_a_copied_answer_is_rarely_right(key):
    questions = homework_variants(EXERCISES[key], 1, MAX_VARIANTS)
    texts = [str(each.text) for each in (*questions, *practice_variants(EXERCISES[key]))]
    assert len(set(texts)) == len(texts)
    answers = np.array([each.answer for each in questions])
    matches = np.abs(answers[:, None] - answers) <= TOLERANCE
    by_chance = matches[~np.eye(len(answers), dtype=bool)].mean()
    assert 1 / FEW_VARIANTS + by_chance < 0.05


def test_homework_skips_a_practice_variant_that_it_would_have_drawn(monkeypatch):
    first, second = homework_variants(EXERCISES["softmax"], 1, 2)
    monkeypatch.setattr(exercises, "practice_variants", lambda _: [first])
    assert homework_variants(EXERCISES["softmax"], 1, 1) == [second]


def test_each_chapter_has_four_exercises_and_a_link_to_them():
    for name in BUILT_IN.chapters:
        assert len(exercises.of_chapter(name)) == 4
        assert open_link(f"lessons?practice={name}").display.practice == name


def likelihood_on_screen(experiment):
    model = ManualModel.of(experiment)
    return likelihood.log_likelihood(model.experiment.objective, model.weights, model.scale)


IN_THE_APP = {
    "log-likelihood": likelihood_on_screen,
    "probability": FACTS["probe_area"],
    "signed-loss": FACTS["row_loss"],
    "linear-step": lambda e: Runs.of(e).run.weights[1, 0, 1],
    "logistic-step": lambda e: Runs.of(e).run.weights[1, 0, 1],
    "softmax": lambda e: math.exp(-FACTS["softmax_loss"](e)),
}


@pytest.mark.parametrize("key", EXERCISES)
def test_a_link_opens_the_same_numbers(key):
    for question in practice_variants(EXERCISES[key]):
        assert bool(question.link) == (key in IN_THE_APP)
        if question.link:
            page, query = links.split(question.link)
            assert links.read(query, page, BUILT_IN)[1] == []
            experiment = open_link(question.link)
            assert IN_THE_APP[key](experiment) == pytest.approx(question.answer)
