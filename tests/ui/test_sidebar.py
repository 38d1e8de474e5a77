import numpy as np
import pytest

from regviz.experiment.refits import Repetition
from regviz.scenario import links
from tests.ui.widgets import named


def query(app):
    assert not app.exception
    return {key: "".join(value) for key, value in app.query_params.items()}


def click(app, label):
    next(button for button in app.sidebar.button if button.label == label).click().run()
    app.run()  # after a run of the stage alone, AppTest has lost the sidebar


@pytest.mark.parametrize(
    ("widget", "key", "value"),
    [
        ("button_group", "features", 1),
        ("select_slider", "classes", 6),
        ("select_slider", "n", 20),
        ("select_slider", "noise", 0.25),
        ("select_slider", "batch", 8),
        ("select_slider", "steps", 50),
        ("select_slider", "l2", 0.03),
        ("number_input", "seed", 12),
    ],
)
def test_a_control_changes_its_setting_and_the_address(open_app, widget, key, value):
    app = open_app(model="softmax")
    named(getattr(app.sidebar, widget), f"set_{key}").set_value(value).run()
    assert query(app) == {"model": "softmax", key: str(value)}
    assert app.session_state["visit"].scenario == links.read(query(app))[0]


def test_the_controls_show_a_links_values_even_between_their_stops(open_app):
    app = open_app(n=123, noise=0.37, l2=0.5, seed=9, weights="3,-4")
    shown = [named(app.sidebar.select_slider, f"set_{key}").value for key in ("n", "noise", "l2")]
    assert shown == [123, 0.37, 0.5]
    assert [box.value for box in app.sidebar.number_input] == [9, 3, -4]


def test_another_model_keeps_the_data_settings_and_drops_the_weights(open_app):
    app = open_app(n=50, weights="3,-4", start="1,1", lr=0.2, step=7)
    named(app.button_group, "set_model").set_value("softmax").run()
    assert query(app) == {"model": "softmax", "n": "50"}


def test_an_emptied_box_changes_nothing(open_app):
    app = open_app(weights="3,-4", seed=9)
    for key, value in (("set_weight_0_1", -4), ("set_seed", 9)):
        named(app.sidebar.number_input, key).set_value(None).run()
        assert named(app.sidebar.number_input, key).value == value
    assert query(app) == {"weights": "3,-4", "seed": "9"}


def test_new_labels_replaces_every_repeat(open_app):
    app = open_app("noise", tab="repeats", n=10)
    before = Repetition.of(app.session_state["visit"].experiment()).fits
    click(app, "New labels")
    assert not np.isin(Repetition.of(app.session_state["visit"].experiment()).fits, before).any()


def test_the_buttons_draw_again_and_reset_the_start(open_app):
    app = open_app(start="1,1")
    click(app, "New labels")
    assert query(app) == {"labels": "1", "start": "1,1"}
    click(app, "New sample")
    assert query(app) == {"seed": "2", "start": "1,1"}
    click(app, "Start from zero")
    assert query(app) == {"seed": "2"}


def test_one_true_weight_changes_and_the_others_stay(open_app):
    app = open_app(features=2)
    named(app.sidebar.number_input, "set_weight_0_1").set_value(-3.5).run()
    assert query(app) == {"features": "2", "weights": "1,-3.5,-1"}
