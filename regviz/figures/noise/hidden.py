"""What only a simulation knows: the true scores, and the hidden values y* around them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz.core.analysis.chance import Errors
from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.core.checks import InputError
from regviz.core.models.family import latent
from regviz.core.models.noise import Gaussian
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.noise.names import noise_name
from regviz.figures.scene import Figure, Mark, Text


@dataclass(frozen=True, eq=False)
class HiddenValues:
    """The true scores, and those with noise added. `scores` and `values` are `(outputs, n)`.

    Data points are laid out `along` their one feature. With two features and one output they are
    laid out along the score itself, so that the true model is still a line.
    """

    truth: Array
    scores: Array
    values: Array
    along: Array
    name: str
    line: Array  # each output's score is line[:, 0] + line[:, 1] × along

    @classmethod
    def of(cls, experiment: Experiment) -> "HiddenValues":
        """Raises InputError for data that was not simulated."""
        data, truth = experiment.data, true_weights(experiment)
        scores = truth[:, :1] + truth[:, 1:] @ data.X.T
        values = np.reshape(data.y_star if data.y_star is not None else [], (len(data.y), -1)).T
        if truth.shape == (1, 3):
            return cls(truth, scores, values, scores[0], "true score z", np.array([[0.0, 1.0]]))
        return cls(truth, scores, values, data.X[:, 0], data.feature_names[0], truth[:, :2])

    def score(self, along: Array) -> Array:
        """The first output's true score."""
        return np.asarray(self.line[0, 0] + self.line[0, 1] * along)

    @property
    def ends(self) -> Array:
        """The range of the horizontal axis."""
        return np.array(span(self.along))

    def figure(self, height: str, spread: float = 0.0) -> Figure:
        """Axes that hold the hidden values, 0, and the scores give or take `spread`."""
        scores = np.add.outer(self.score(self.ends), [-spread, spread]).ravel()
        return look.flat(
            look.axis(self.name, self.ends),
            look.axis(height, span(np.r_[self.values[0], scores, 0], 0.06)),
        )

    def true_line(self, **style: Any) -> Mark:
        """The true score, dashed."""
        ends = self.ends
        style |= {"dashed": True, "terms": ["z"], "on_chart": True, "key": "true score"}
        return look.line(ends, self.score(ends), "true score z", **style)

    def threshold(self) -> Mark:
        """The line at 0 that turns y* into a label."""
        return look.line(
            self.ends, [0, 0], "threshold", "muted", width=2.5, on_chart=True, key="cut at 0"
        )


def true_weights(experiment: Experiment) -> Array:
    """The weights that made the data."""
    if experiment.data.true_weights is None:
        raise InputError(
            "This view needs the true weights, and they are known only for simulated data. "
            "Choose simulated data in the sidebar."
        )
    return experiment.data.true_weights


def true_model(experiment: Experiment) -> Array:
    """The same model as working weights."""
    true_weights(experiment)
    assert experiment.true_model is not None
    return experiment.true_model


def errors(experiment: Experiment) -> Errors:
    """The noise that makes the data, which must not be zero for these views."""
    true_weights(experiment)
    settings = experiment.scenario.data
    if settings.noise < 0.01:
        raise InputError(
            f"The noise scale is {settings.noise:g}, so there is no noise to show. "
            "Raise Noise scale in the sidebar."
        )
    return Errors(experiment.scenario.errors, settings.noise, settings.outliers)


def noise_in_words(experiment: Experiment) -> str:
    """For `typeset`: what the ε that is added to each score is, to follow "ε is"."""
    noise, data = experiment.scenario.errors, experiment.scenario.data
    words = noise_name(noise)
    if isinstance(noise, Gaussian):
        words += f", $N(0, σ²)$, with $σ = {data.noise:g}$"
    elif data.noise != 1:
        words += f" multiplied by the noise scale $c = {data.noise:g}$"
    return words + (", and ten times as large for an outlier" if data.outliers else "")


def mismatch(experiment: Experiment, consequence: str) -> list[Text]:
    """A note when the data's noise is not what the model assumes."""
    if experiment.noise_as_assumed:
        return []
    scenario, assumed = experiment.scenario, latent(experiment.family).noise
    with_outliers = " and outliers" if scenario.data.outliers else ""
    without = " with no outliers" if scenario.data.outliers else ""
    return [
        f"This data has {noise_name(scenario.errors)}{with_outliers}, but the model assumes "
        f"{noise_name(assumed)}{without}. {consequence}"
    ]
