"""The model that the visitor sets by hand. Maximum likelihood and Derivation both show it."""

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
                raise Refusal(
                    "Your weights give predictions that are too large to compute.", offers
                )
        axes, notes = Axes.of(plain)
        return cls(plain, weights, chosen or scale, scale, axes, misfit + notes)

    @property
    def loss(self) -> Array:
        """The mean loss, as an array of one."""
        return self.experiment.objective.loss(self.weights[None])

    @property
    def row(self) -> int:
        """The place of the chosen data point."""
        return min(self.experiment.display.row, len(self.experiment.data.y)) - 1

    def weights_in(self, now: Scenario) -> Array:
        """A copy of the weights as they are now, which other handles may since have changed."""
        return self.experiment.weights("hand", now.display.hand, self.weights)[0].copy()

    def readouts(self) -> list[Readout]:
        """The model's likelihood, log-likelihood and loss."""
        log = float(likelihood.log_likelihood(self.experiment.objective, self.weights, self.scale))
        loss = look.number(self.loss[0], 4)
        word = "probabilities" if self.experiment.family.discrete else "densities"
        product = f"The product of the {word} that your model gives to all the labels."
        mean = "The negative log-likelihood per data point, without its constants."
        return [
            Readout("likelihood", look.from_log(log), product, panel="likelihood"),
            Readout("log-likelihood", look.number(log, 2), "The natural log of the likelihood."),
            Readout("loss", loss, mean, panel="loss"),
        ]

    def controls(self) -> list[Control]:
        """The button that finds the maximum, and the noise's scale where it has one."""
        about = "Set your weights to the maximum-likelihood estimate."
        lacks_optimum = not self.experiment.has_optimum
        controls = [button("best", "Go to the maximum", about, disabled=lacks_optimum)]
        if likelihood.has_scale(self.experiment.objective):
            name, size = "Assumed noise scale, c", "scale"
            if self.experiment.family.quadratic:
                name, size = "Assumed noise, σ", "standard deviation"
            about = f"The {size} of the noise that your model assumes. The data does not change."
            best = self.best_scale
            controls.append(slider("sd", name, about, self.scale, best / 3, best * 5, log=True))
        return controls

    def row_slider(self) -> Control:
        """A slider that chooses the data point, for those who cannot tap the chart."""
        about, numbers = "The data point whose numbers are shown.", self.experiment.data.row_numbers
        value, first, last = (int(numbers[place]) for place in (self.row, 0, -1))
        return slider("row", "Data point", about, value, first, last, step=1)

    def pick_row(self, _: Scenario, text: str) -> Mapping[str, Any]:
        """The slider's action. It skips held-out rows, in the direction of the move."""
        numbers, wanted = self.experiment.data.row_numbers, ONE.read(text)
        place = np.searchsorted(numbers, wanted)
        if wanted < numbers[self.row]:
            place = np.searchsorted(numbers, wanted, "right") - 1
        return {"row": 1 + int(np.clip(place, 0, len(numbers) - 1))}

    def best(self, *_: object) -> Mapping[str, Any]:
        """The action of "Go to the maximum"."""
        return {**weights_setting(self.experiment.solution.weights, 10), "sd": None}


def first_guess(best: Array) -> Array:
    """The best weights with much flatter slopes."""
    return np.asarray(best * np.r_[1.0, np.full(best.shape[1] - 1, 0.35)])


def weights_setting(weights: Array, digits: int = 5) -> Mapping[str, Any]:
    """The setting that makes these weights the visitor's model."""
    return {"hand": WEIGHTS.read(",".join(f"{w:.{digits}g}" for w in weights.ravel()))}
