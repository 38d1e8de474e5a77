"""Each piece of advice on a run is followed, and must help."""

import re
from itertools import product

import numpy as np
import pytest

from regviz.figures.run_notes import alert_and_notes
from regviz.figures.scene import Advice, joined
from tests.figures.reading import shown
from tests.notation import spoken
from tests.opening import open_link

LOWER = "Lower the learning rate, and give the run more steps."
FOLLOWING = {
    LOWER: lambda run: {"lr": run.lr / 4, "steps": run.steps * 5},
    "Raise the learning rate.": lambda run: {"lr": run.lr * 3},
    "Take more steps.": lambda run: {"steps": run.steps * 5},
    "Momentum is another optimizer to try.": lambda _: {"optimizer": "momentum"},
}


def advice(seen):
    parts = joined(*alert_and_notes(seen.runs)[1])
    return [part.text.strip() for part in parts if isinstance(part, Advice)]


def late_gap(seen):
    losses = seen.run.losses
    return losses[-max(1, len(losses) // 5) :].mean() - seen.solution.value


def test_every_piece_of_advice_brings_the_run_nearer_to_the_minimum():
    given = set()
    models = ["linear", "logistic&features=2", "softmax", "poisson", "linear&stretch=10"]
    for model, rate, batch in product(models, [0.01, 0.05, 0.4, 5], [0, 1, 16]):
        seen = open_link(f"model={model}&lr={rate}&batch={batch}&steps=100")
        for words in advice(seen):
            given.add(words)
            followed = seen.variant(**FOLLOWING[words](seen.runs.settings))
            assert late_gap(followed) < late_gap(seen), (model, rate, batch, words)
    assert given == set(FOLLOWING)


def test_a_noisy_run_is_told_to_lower_its_rate():
    assert advice(open_link("model=softmax&batch=32&lr=5"))[0] == LOWER


@pytest.mark.parametrize("weights", ["1,3", "3.4,0.2", "6,0.5"])
def test_large_counts_converge_by_default_and_the_slider_goes_lower(weights):
    seen, scene = shown(f"?model=poisson&weights={weights}")
    assert (seen.run.status != "diverged", scene.alert) == (True, "")
    assert seen.run.losses[-1] < 0.05 * seen.run.losses[0]
    slider = scene.controls[0]
    assert slider.low < slider.value / 10
    assert seen.variant(lr=slider.low).run.status != "diverged"


@pytest.mark.parametrize("optimizer", ["gd", "momentum"])
@pytest.mark.parametrize("rate", [1.7, 2, 3, 3.39, 4])
def test_a_limit_is_named_only_if_the_rate_passes_it_and_holds_when_followed(optimizer, rate):
    seen, scene = shown(f"?optimizer={optimizer}&lr={rate}")
    if found := re.search(r"below (\S+)\.", spoken(scene.alert)):
        assert float(found[1]) < rate
        assert seen.variant(lr=0.9 * float(found[1]), steps=1000).run.status == "converged"
    else:
        assert seen.run.status != "diverged"
        if scene.alert:
            assert np.max(seen.variant(lr=rate / 4).run.losses) <= seen.run.losses.max()
