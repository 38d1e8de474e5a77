"""The model switch, and the examples."""

import numpy as np
import pytest

from regviz.core.models import FAMILIES
from regviz.experiment.from_link import read_link
from regviz.lessons.examples import EXAMPLES, picture
from regviz.scenario import links
from regviz.visit import models
from tests.opening import scene_shown, visit_at


def after(link, *chosen):
    visit = visit_at(link)
    for model in chosen:
        models.choose(visit, model)
    return visit


def test_logistic_gets_two_features_in_its_address_and_gives_them_back():
    assert after("", "logistic").query() == {"model": "logistic", "features": "2"}
    assert after("", "logistic", "linear").query() == {}
    assert visit_at("?model=logistic").scenario.effective("features") == 1


@pytest.mark.parametrize("features", [1, 2])
def test_the_visitors_own_choice_of_features_stays(features):
    visit = after("", "logistic")
    visit.change(features=features)
    for model in ("linear", "softmax", "logistic"):
        models.choose(visit, model)
        assert visit.scenario.data.features == features


def test_another_loss_for_the_same_kind_of_label_keeps_the_data():
    before, visit = visit_at("").experiment().data.y, after("", "laplace")
    assert np.array_equal(visit.experiment().data.y, before)
    assert after("", "laplace", "linear").query() == {}


def test_every_model_is_offered_and_no_switch_has_nothing_to_choose():
    usual, others = models.offered(visit_at("").scenario, "")
    assert (list(usual), {*usual, *others}) == (["linear", "logistic", "softmax"], set(FAMILIES))
    assert models.offered(visit_at("?source=digits&model=softmax").scenario, "") == ({}, {})


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_example_is_its_link_whatever_came_before_and_needs_no_warning(key):
    example, visit = EXAMPLES[key], visit_at("?source=tips&l1=3&degree=2&optimizer=adam")
    visit.open_example(example)
    visit.page = visit.destination
    page, query = links.split(example.link)
    assert (visit.scenario, []) == read_link(query, page, visit.course, visit.shared_cache)
    scene = scene_shown(visit)
    assert (scene.alert, list(scene.notes)) == ("", [])
    assert visit.scenario.display.play == bool(scene.player)
    assert picture(example.link, example.panel, example.step).count("%3Cpath") >= 3
    visit.change(step=1)
    assert "play" not in visit.query()
