"""The sidebar lists a setting on a view exactly if that setting can change the view."""

import pytest

from regviz.scenario.pages import PAGES
from regviz.scenario.settings import SETTINGS
from regviz.stage.payload import encode
from regviz.visit.scenes import composed
from tests.opening import open_link

OTHER = {
    "n": 11,
    "outliers": 0.3,
    "degree": 2,
    "steps": 5,
    "l1": 0.01,
    "labels": 1,
    "seed": 2,
    "reference": "1",
}


def other_value(scenario, key):
    setting, now = SETTINGS[key], scenario.effective(key)
    if key == "model":
        return {"logistic": "probit", "linear": "huber"}.get(now, now)
    if key in ("weights", "start"):
        return tuple((scenario.true_weights.ravel() / 2 + 0.1).tolist())
    values = [*setting.stops[-3:-2], *(setting.options or ()), not now]
    return OTHER.get(key) or next(value for value in values if value != now)


def picture(page, seen):
    scene = composed(page, seen)
    return encode(type(scene)(**vars(scene) | {"notes": ()}))


@pytest.mark.parametrize(("page", "tab"), [(p, t) for p, tabs in PAGES.items() for t in tabs])
def test_a_view_lists_the_settings_that_change_it(page, tab, monkeypatch):
    monkeypatch.setattr("regviz.experiment.budget.REPEATS", 5)
    listed, changing = set(PAGES[page][tab].staged) & PAGES[page][tab].uses, set()
    keys = [key for key, setting in SETTINGS.items() if setting.sidebar]
    for model in ("linear&features=1", "softmax&features=2"):
        query = f"tab={tab}&model={model}&n=60&steps=9&l2=0.2&vary=l1"
        seen = open_link(f"{page}?{query}")
        listed |= set(seen.scenario.sidebar(page))
        before = picture(page, seen)
        for key in keys:
            value = other_value(seen.scenario, key)
            if key not in changing and picture(page, seen.variant(**{key: value})) != before:
                changing.add(key)
    assert (listed - changing - {"model"}, changing - listed - {"model"}) == (set(), set())


@pytest.mark.parametrize(
    ("link", "lacks"),
    [
        ("?model=linear", {"classes", "reference", "correlation"}),
        ("?model=poisson", {"noise", "errors", "outliers"}),
        ("?source=tips", {"n", "labels", "weights"}),
    ],
)
def test_a_setting_that_does_not_apply_is_left_out(link, lacks):
    assert not lacks & set(open_link(link).scenario.sidebar(""))
    assert lacks <= set(open_link("?model=softmax").scenario.sidebar(""))
