"""Each sentence on a weight is read as a student would, and then tried on the fit's predictions."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import regviz
from regviz.figures.views import scene_of
from regviz.scenario import DEFAULT
from tests.browser.tab import as_number
from tests.figures.reading import panel
from tests.notation import spoken
from tests.opening import Opened

FIRST_DAY = pd.Timestamp("2024-03-01")
CASE = {"dose": 3.0, "town": "Ayr", "gain": 500.0, "share": 0.02, "day": FIRST_DAY}


def clinic(model, features):
    """A fit to a table with a column of each kind, and the panels of its report."""
    random, n = np.random.RandomState(0), 201
    table = pd.DataFrame(
        {
            "dose": np.exp(random.normal(size=n)),
            "town": ["Ayr", "Bath", "Cork"] * 67,  # an odd number of each has a single median
            "gain": random.normal(0, 3000, n),
            "share": random.normal(0, 0.03, n),
            "day": FIRST_DAY + pd.to_timedelta(2 * np.arange(n), "D"),
        }
    )
    score = 0.6 * np.log(table.dose) - 0.5 * (table.town == "Bath") - table.gain / 8000
    noisy = score + random.logistic(size=n)
    table["result"] = {
        "logistic": np.where(noisy > 0, "pass", "fail"),
        "probit": np.where(noisy > 0, "pass", "fail"),
        "softmax": np.array(["fail", "pass", "top"])[np.digitize(noisy, [-1, 1])],
        "poisson": random.poisson(np.exp(score)),
    }.get(model, noisy)
    data = regviz.read_table(table, "result", features, baseline={"town": "Cork"})
    return Opened(DEFAULT.set(source="upload", model=model), upload=data)


def sentences(seen):
    return [spoken(line) for line in panel(scene_of("data", seen), "meaning").lines]


def predict(fit, **values):
    """The predicted number, or the probability of each class by name."""
    (prediction,) = fit.predict(pd.DataFrame([CASE | values]))
    if not fit.classes:
        return prediction
    probabilities = prediction if np.ndim(prediction) else [1 - prediction, prediction]
    return dict(zip(fit.classes, probabilities, strict=True))


def read_change(words):
    """The column that a sentence changes, with its value before and after."""
    if found := re.fullmatch(r"Doubling (\w+)", words):
        return found[1], CASE[found[1]], 2 * CASE[found[1]]
    if found := re.fullmatch(r"Increasing (\w+) by (\S+)", words):
        return found[1], CASE[found[1]], CASE[found[1]] + float(found[2].replace(",", ""))
    if found := re.fullmatch(r"Making (\w+) (\d+) days later", words):
        return found[1], CASE[found[1]], CASE[found[1]] + pd.Timedelta(days=int(found[2]))
    return re.fullmatch(r"Changing (\w+) from the baseline (\w+) to (\w+)", words).groups()


def stated_and_true_effects(words, before, after):
    if found := re.fullmatch(
        r"(raises|lowers) the (?:predicted result|score of (\w+)) by (\S+)", words
    ):
        if name := found[2]:  # probit's score
            before, after = stats.norm.ppf([before[name], after[name]])
        return as_number(found[3]), after - before if found[1] == "raises" else before - after
    if found := re.fullmatch(r"multiplies the predicted result by (\S+)", words):
        return as_number(found[1]), after / before
    if found := re.fullmatch(r"multiplies the odds of (\w+) by (\S+)", words):
        old, new = (p[found[1]] / (1 - p[found[1]]) for p in (before, after))
        return as_number(found[2]), new / old
    base = re.fullmatch(r"multiplies the odds by .*, compared with (\w+)", words)[1]
    stated = {name: as_number(factor) for factor, name in re.findall(r"by (\S+) for (\w+)", words)}
    others = before.keys() - {base}
    return stated, {k: (after[k] / after[base]) / (before[k] / before[base]) for k in others}


def check_each_change(seen):
    *lines, _ = sentences(seen)
    columns = []
    for line in lines:
        change, effect = re.fullmatch(r"(.*?) ((?:raises|lowers|multiplies) .*)\.", line).groups()
        column, *values = read_change(change)
        before, after = (predict(seen.fit, **{column: value}) for value in values)
        stated, true = stated_and_true_effects(effect, before, after)
        assert stated == pytest.approx(true, rel=5e-3), line
        columns.append(column)
    return columns


def test_each_change_has_the_effect_that_its_sentence_states(model):
    seen = clinic(model, ["log(dose)", "town", "gain", "share", "day"])
    assert check_each_change(seen) == ["dose", "town", "town", "gain", "share", "day"]


@pytest.mark.parametrize("settings", [{"reference": "top"}, {"l2": 0.1}, {"l1": 0.01}])
def test_softmaxs_sentences_hold_with_a_reference_class_or_a_penalty(settings):
    seen = clinic("softmax", ["log(dose)", "town"]).variant(**settings)
    assert check_each_change(seen) == ["dose", "town", "town"]


def test_the_intercept_is_the_prediction_where_its_sentence_says(model):
    seen = clinic(model, ["town", "gain", "day"])
    where = "each category at its baseline, each numeric feature at 0 and each date at its earliest"
    what = r"the (?:prediction|probability of (\w+)) is (\S+)"
    pattern = rf"The intercept means that with {where}, {what}\."
    name, stated = re.fullmatch(pattern, sentences(seen)[-1]).groups()
    true = predict(seen.fit, town="Cork", gain=0.0, day=FIRST_DAY)
    assert as_number(stated) == pytest.approx(true[name] if name else true, rel=5e-3)


def test_terms_that_share_a_column_get_no_sentence_of_their_own():
    first, shared, _ = sentences(
        clinic("linear", ["gain", "dose", "log(dose)", "town:dose", "town"])
    )
    assert first.startswith("Increasing gain")
    assert shared.startswith("The terms dose, log(dose), town:dose and town change together")


@pytest.mark.parametrize("model", ["logistic", "probit"])
def test_a_higher_score_makes_the_named_class_more_probable(model):
    seen = clinic(model, ["town", "gain"])
    weights = panel(scene_of("data", seen), "weights")
    name = re.search(r"A higher score makes result = (\w+) more probable", weights.caption)[1]
    slope = as_number(next(row[1] for row in weights.rows if row[0] == "gain"))
    assert predict(seen.fit, gain=1000 * np.sign(slope))[name] > predict(seen.fit, gain=0.0)[name]


def test_regularization_changes_the_weights_in_the_way_that_the_caption_says():
    plain = clinic("linear", ["dose", "town"])
    penalized = plain.variant(l2=1.0, standardize=False)
    before, after = (np.linalg.norm(each.fit.weights[:, 1:]) for each in (plain, penalized))
    caption = panel(scene_of("data", penalized), "meaning").caption
    assert f"made the weights {'smaller' if after < before else 'larger'} overall" in caption
