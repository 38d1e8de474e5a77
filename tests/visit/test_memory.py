"""A visitor's settings come back, and do not reach other views."""

from itertools import permutations

import pytest

from regviz.scenario import links
from regviz.scenario.pages import PAGES
from regviz.visit.memory import Memory


def opened(link):
    return links.read(links.split(link)[1], links.split(link)[0])[0]


def test_typed_weights_stay_when_a_feature_comes_and_goes():
    memory = Memory()
    two = memory.change(opened("weights=3,-4"), features=2)
    assert two.data.weights == (3, -4, -1)
    one = memory.change(memory.change(two, weights=(3, 7, 5)), features=1)
    assert one.data.weights == (3, 7)
    assert memory.change(one, features=2).data.weights == (3, 7, 5)


@pytest.mark.parametrize(
    "away", [{"model": "softmax"}, {"model": "logistic"}, {"degree": 3}, {"source": "tips"}]
)
def test_a_change_and_its_undoing_lose_nothing(away):
    memory, first = Memory(), opened("weights=3,-4&lr=0.2&start=1,1&race=adam:0.1:0:&hand=2,2")
    changed = memory.change(first, **away)
    assert (changed.descent.start, changed.descent.race) == (None, ())
    assert memory.change(changed, **{key: first[key] for key in away}) == first


KEEPERS = [key for key, tab in PAGES["redundancy"].items() if tab.keeps]


@pytest.mark.parametrize(("one", "other"), list(permutations(KEEPERS, 2)))
def test_what_is_set_on_one_view_of_softmax_stays_there(one, other):
    memory, first = Memory(), opened("l2=0.3&start=1,1&step=7")
    here = memory.change(memory.turn(first, "", "redundancy", one), l2=0.1, reference="2")
    changed = memory.turn(here, "redundancy", "redundancy", other)
    assert (changed["l2"], changed["reference"]) == (0, None)
    back = memory.turn(changed, "redundancy", "redundancy", one)
    assert back == here
    assert memory.turn(back, "redundancy", "", None) == first
    assert memory.turn(first, "", "redundancy", "shift")["reference"] is None


def test_each_source_comes_back_with_its_columns_and_its_model():
    memory = Memory()
    tips = opened("data?source=tips&target=sex&columns=size&categorical=size&model=probit")
    drawn = memory.change(tips, source="drawn", model="linear")
    assert (drawn["target"], drawn["categorical"]) == (None, ())
    assert memory.change(drawn, source="tips") == tips
    assert memory.change(tips, source="drawn") == drawn
