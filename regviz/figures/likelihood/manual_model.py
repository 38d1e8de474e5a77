"""The model that the visitor sets by hand. By hand and Derivation both show it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz.core.analysis import likelihood
from regviz.core.arrays import Array
from regviz.core.checks import Refusal
from regviz.experiment import Experiment
from regviz.experiment.loss_slice import Axes
from regviz.figures import look
from regviz.figures.controls import button, slider
from regviz.figures.scene import Control, Readout
from regviz.scenario import Scenario
from regviz.scenario.forms import ONE
from regviz.scenario.settings import WEIGHTS


@dataclass(frozen=True, eq=False)
class ManualModel:
    """Working weights and a noise scale, on the experiment without its penalty."""

    experiment: Experiment
    weights: Array
    scale: float
    best_scale: float
    axes: Axes
    notes: list[str]

    @classmethod
    def of(cls, experiment: Experiment) -> "ManualModel":
        """Until it is moved, the model is a poor guess that leaves room to improve."""
        plain = experiment.variant(l2=0.0, l1=0.0)
        best = plain.solution.weights
        scale = likelihood.best_scale(plain.objective, best)
        chosen = experiment.display.sd if likelihood.has_scale(plain.objective) else None
        weights, misfit = plain.weights("hand", experiment.display.hand, first_guess(best))
        with np.errstate(over="ignore"):
            if not plain.objective.loss(weights) < 1e100:
                offers = {"Reset your model": {"hand": None}}
                raise Refusal("Your model's predictions are too large to compute with.", offers)
        axes, notes = Axes.of(plain)
        return cls(plain, weights, chosen or scale, scale, axes, misfit + notes)

    @property
    def loss(self) -> Array:
        """The mean loss, as an array of one."""
        return self.experiment.objective.loss(self.weights[None])

    @property
    def row(self) -> int:
        """The row that is picked."""
        return min(self.experiment.display.row, len(self.experiment.data.y)) - 1

    def weights_in(self, now: Scenario) -> Array:
        """A copy of the weights as they are now, which other handles may since have changed."""
        return self.experiment.weights("hand", now.display.hand, self.weights)[0].copy()

    def readouts(self) -> list[Readout]:
        """The model's likelihood, log-likelihood and loss."""
        log = float(likelihood.log_likelihood(self.experiment.objective, self.weights, self.scale))
        loss = look.number(self.loss[0], 4)
        return [
            Readout("likelihood", look.from_log(log), "The product over the rows."),
            Readout("log-likelihood", look.number(log, 2), "Its logarithm, which is a sum."),
            Readout("loss", loss, "−log-likelihood per row, with the constants taken out."),
        ]

    def controls(self) -> list[Control]:
        """The button that finds the maximum, and the noise's scale where it has one."""
        about, lacks_optimum = "Move to the likelihood's maximum.", not self.experiment.has_optimum
        controls = [button("best", "Go to the best", about, disabled=lacks_optimum)]
        if likelihood.has_scale(self.experiment.objective):
            name = "Noise sd" if self.experiment.family.quadratic else "Noise scale"
            about, best = "The spread of the noise that the model assumes.", self.best_scale
            controls.append(slider("sd", name, about, self.scale, best / 3, best * 5, log=True))
        return controls

    def row_slider(self) -> Control:
        """A slider that picks the row, for those who cannot tap the chart."""
        about, numbers = "The row whose numbers are shown.", self.experiment.data.row_numbers
        return slider(
            "row", "Row", about, int(numbers[self.row]), int(numbers[0]), int(numbers[-1]), step=1
        )

    def pick_row(self, _: Scenario, text: str) -> Mapping[str, Any]:
        """The slider's action. It skips held-out rows, in the direction of the move."""
        numbers, wanted = self.experiment.data.row_numbers, ONE.read(text)
        place = np.searchsorted(numbers, wanted)
        if wanted < numbers[self.row]:
            place = np.searchsorted(numbers, wanted, "right") - 1
        return {"row": 1 + int(np.clip(place, 0, len(numbers) - 1))}

    def best(self, *_: object) -> Mapping[str, Any]:
        """The action of "Go to the best"."""
        return {**weights_setting(self.experiment.solution.weights, 10), "sd": None}


def first_guess(best: Array) -> Array:
    """The best weights with much flatter slopes."""
    return np.asarray(best * np.r_[1.0, np.full(best.shape[1] - 1, 0.35)])


def weights_setting(weights: Array, digits: int = 5) -> Mapping[str, Any]:
    """The setting that makes these weights the visitor's model."""
    return {"hand": WEIGHTS.read(",".join(f"{w:.{digits}g}" for w in weights.ravel()))}
