import base64
import json

import numpy as np
import pytest

import regviz
from regviz.scenario.pages import PAGES
from tests.ui.widgets import named

STAGED = [page or "descend" for page in PAGES]


def scene(app):
    """What the stage is sent."""
    stage = app.get("bidi_component")[-1]
    return json.loads(stage.proto.bytes)["scene"]


@pytest.mark.parametrize("page", STAGED)
def test_every_page_shows_every_model(open_app, page, model):
    app = open_app(page, model=model)
    assert app.session_state["visit"].page == page.replace("descend", "")
    assert not app.warning
    assert scene(app)["panels"]


def test_the_stage_is_sent_the_cores_losses(open_app, model):
    sent = scene(open_app(model=model, n=30, steps=50))["losses"]
    run = regviz.from_link(f"model={model}&n=30&steps=50").run
    assert np.array_equal(np.frombuffer(base64.b64decode(sent["bdata"])), run.losses)


@pytest.mark.parametrize("page", STAGED)
def test_a_bad_value_gets_a_notice_until_something_is_changed(open_app, page):
    app = open_app(page, seed="inf", n=40)
    assert ["“seed”" in notice.value for notice in app.warning] == [True]
    assert scene(app)["panels"]
    assert not named(app.number_input, "set_seed").set_value(3).run().warning


def test_data_that_cannot_be_fitted_gets_a_sentence(open_app):
    app = open_app(model="logistic", weights="1000,0")
    assert ["class" in notice.value for notice in app.warning] == [True]
    named(app.number_input, "set_weight_0_0").set_value(0.0).run()
    assert scene(app)["panels"]
