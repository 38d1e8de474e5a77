"""Every table of a worked solution, computed again from the text of its question."""

import re

import numpy as np
import pytest
from scipy import special, stats

from regviz.exercises import EXERCISES, practice_variants


def columns(paragraphs):
    """The columns of numbers in the tables, by their headings without dollar signs."""
    return {
        heading.replace("$", ""): np.array([float(cell.strip("$")) for cell in cells])
        for table in paragraphs
        if not isinstance(table, str)
        for heading, cells in table.items()
        if heading != "Class"
    }


def log_likelihood(given, _):
    z = given["w_0"] + given["w_1"] * given["x"]
    return [z, given["y"] - z, stats.norm(z, given["sigma"]).logpdf(given["y"])]


def cross_entropy(given, _):
    probabilities = stats.bernoulli(given["p"]).pmf(given["y"])
    return [given["y"], probabilities, -np.log(probabilities)]


def linear_step(given, _):
    z = given["w_0"] + given["w_1"] * given["x"]
    return [z, z - given["y"], (z - given["y"]) * given["x"]]


def logistic_step(given, _):
    z = given["w_0"] + given["w_1"] * given["x_1"] + given["w_2"] * given["x_2"]
    p = special.expit(z)
    return [z, p, p - given["y"], (p - given["y"]) * given["x_1"]]


def softmax(given, _):
    return [np.exp(given["Score z"])]


def softmax_gradient(given, _):
    z = given["Intercept"] + given["Slope"] * given["x"]
    return [z, special.softmax(z)]


def reference_class(given, text):
    new = "ABC".index(re.search(r"make class (\w) the reference", text)[1])
    return [given["Weight"], given["Weight"] - given["Weight"][new]]


TABLES = {
    "log-likelihood": log_likelihood,
    "cross-entropy": cross_entropy,
    "linear-step": linear_step,
    "logistic-step": logistic_step,
    "softmax": softmax,
    "softmax-gradient": softmax_gradient,
    "reference-class": reference_class,
}


def test_every_table_of_a_solution_follows_from_its_question():
    for key, exercise in EXERCISES.items():
        for question in practice_variants(exercise):
            text = " ".join(each for each in question.text if isinstance(each, str))
            symbols = re.findall(r"\$\\?(\w+) = (-?[\d.]+)\$", text)
            given = {name: float(value) for name, value in symbols} | columns(question.text)
            expected = np.array(TABLES[key](given, text) if key in TABLES else [])
            found = np.array(list(columns(question.solution).values()))
            assert found == pytest.approx(expected, abs=1e-4), key
