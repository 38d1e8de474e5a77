from random import Random
from urllib.parse import urlencode

import numpy as np
import pytest

import regviz
from regviz.scenario import DEFAULT, forms, links
from regviz.scenario.course import BUILT_IN
from regviz.scenario.settings import FORMS
from tests.opening import open_link


def read(url):
    page, query = links.split(url)
    return links.read(query, page)


@pytest.mark.parametrize("key", FORMS)
def test_every_setting_survives_a_round_trip(key, draw_value):
    random = Random(key)
    for _ in range(30):
        value = draw_value(BUILT_IN.forms[key], random)
        if key == "weights":  # their count must suit the model
            value = (value * 2)[:2]
        scenario = DEFAULT.set(**{key: value})
        if key == "lesson":
            scenario = scenario.on_page(BUILT_IN.lessons[value].page)
        assert read(f"https://example.org/?{links.query_string(scenario)}") == (scenario, [])


def test_a_link_leaves_out_defaults_and_names_the_model_first():
    assert links.query_string(DEFAULT) == ""
    scenario = DEFAULT.set(n=50, model="logistic", start=(1.0, -0.5), seed=1)
    assert links.query_string(scenario) == "model=logistic&n=50&start=1,-0.5"


@pytest.mark.parametrize("key", FORMS)
def test_a_bad_value_gets_a_notice_and_the_default(key):
    bad = ["9" * 3000]
    may_be_empty = 0 in (getattr(FORMS[key], "least", 1), getattr(FORMS[key], "shortest", 1))
    if not (may_be_empty or isinstance(FORMS[key], forms.Pairs)):
        bad += [""]
    if not isinstance(FORMS[key], forms.Name | forms.Names):
        bad += ["inf", "-inf", "nan", "1e300", "-1e300", "many", "1,,2", "1," * 9999 + "1"]
    if isinstance(FORMS[key], forms.Whole):
        bad += ["1.5", str(FORMS[key].low - 1), str(FORMS[key].high + 1)]
    other = "seed" if key != "seed" else "n"
    for text in bad:
        scenario, notices = read(urlencode({key: text, other: 7}))
        assert scenario == DEFAULT.set(**{other: 7}), text
        assert [f"“{key}”" in notice for notice in notices] == [True]


@pytest.mark.parametrize("key", ["weights", "start"])
def test_a_wrong_count_of_weights_gets_a_notice_and_the_default(key):
    seen = regviz.from_link(f"model=softmax&{key}=1,2,3")
    assert [f"“{key}” must be 9 numbers" in note for note in seen.notes] == [True]
    assert np.array_equal(seen.run.losses, open_link("model=softmax").run.losses)


@pytest.mark.parametrize(
    "url",
    ["n=7", "?n=7", " https://example.org/~/+/?n=7#top ", "localhost:8501?n=7&utm_source=slides"],
)
def test_any_form_of_address_is_read(url):
    assert read(url) == (DEFAULT.set(n=7), [])


def test_a_link_to_the_redundancy_page_means_softmax():
    for url in ("https://example.org/redundancy", "https://example.org/redundancy/?model=linear"):
        assert read(url)[0].model.model == "softmax"


@pytest.mark.parametrize(
    ("link", "shape"),
    [
        ("source=penguins", (3, 3)),
        ("source=iris", (3, 3)),
        ("source=tips", (1, 2)),
        ("source=penguins&target=body_mass_g", (1, 3)),
    ],
)
def test_a_real_set_opens_with_a_model_that_suits_its_target(link, shape):
    assert open_link(link).solution.weights.shape == shape


@pytest.mark.parametrize("url", [None, 5, "http://[oops/?n=5"])
def test_what_is_no_address_is_refused(url):
    with pytest.raises(regviz.InputError):
        regviz.from_link(url)


# Stored links depend on these. If one fails, change the code back and not the numbers.
GOLDEN = {
    "seed=0": (
        [-0.5897631019, -0.3280828359, 2053.145711],
        [1.74491763, 1.638371158, 0.3662508524, 0.3662502929],
    ),
    "model=logistic&features=2&seed=7": (
        [-0.03980957025, 0.9728365203, 3251],
        [0.6931471806, 0.638117088, 0.4017335713, 0.4017303447],
    ),
    "model=softmax&classes=4&batch=8&seed=0": (
        [-0.5897631019, -1.113523989, 7396],
        [1.386294361, 1.265467906, 0.6943590178, 0.6930583185],
    ),
    "model=softmax&features=1&classes=5&n=60&noise=0.5&labels=2&l2=0.1&seed=0": (
        [-0.5897631019, -0.6555060211, 3040],
        [1.609437912, 1.446433954, 1.285979462, 1.285979462],
    ),
}


@pytest.mark.parametrize("link", GOLDEN)
def test_a_stored_link_keeps_its_numbers(link):
    seen, (rows, losses) = open_link(link), GOLDEN[link]
    X, y = seen.data.X, seen.data.y
    assert [X[0, 0], X[-1, -1], y @ np.arange(len(y))] == pytest.approx(rows, rel=1e-8)
    assert [*seen.run.losses[[0, 1, 200]], seen.solution.value] == pytest.approx(losses, rel=1e-8)
    assert len(seen.run.losses) == 201


def test_the_defaults_that_links_leave_out_never_change():
    spelled_out = "model=linear&features=1&n=100&seed=1&noise=1&weights=1,2&lr=0.05&steps=200"
    assert np.array_equal(open_link("").run.losses, open_link(spelled_out).run.losses)


def test_an_old_list_of_columns_keeps_its_backslashes():
    assert read("columns=a\\b,c d")[0].data.columns == ("a\\b", "c d")


def test_a_table_that_a_view_cannot_show_gets_a_notice():
    assert regviz.from_link("redundancy?source=tips").notes == [links.SIMULATED_INSTEAD]
