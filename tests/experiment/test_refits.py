import numpy as np
import pytest

import regviz
from regviz.core.analysis import repeats
from regviz.experiment import budget
from regviz.experiment.refits import Repetition
from tests.opening import open_link


@pytest.mark.parametrize(
    "link",
    [
        "model=probit&n=500",
        "model=logistic&n=12",
        "model=logistic&n=60&offset=50&noise=0.2",
        "model=softmax&n=25&classes=4",
        "model=softmax&n=300&classes=6&noise=0.3",
        "model=huber&n=5&noise=5",
        "model=linear&sample=20",
        "model=huber&n=200&features=2",
    ],
)
def test_the_quick_refits_are_the_fits(link, monkeypatch):
    monkeypatch.setattr(budget, "REPEATS", 30)
    seen = open_link(link)
    for labels, weights in enumerate(Repetition.of(seen).fits):
        best = regviz.fit(seen.variant(labels=labels).data, seen.scenario.model.model)
        if best.status == "no_optimum" or best.weights.shape != weights.shape:
            assert np.isnan(weights).all()
        else:
            assert weights == pytest.approx(repeats.pinned(best.weights), abs=1e-7)
