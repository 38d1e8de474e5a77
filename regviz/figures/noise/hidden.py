"""What only a simulation knows: the true scores, and the hidden values y* around them."""

from dataclasses import dataclass

import numpy as np

from regviz.core.analysis.chance import Errors
from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.core.checks import InputError
from regviz.core.models.family import latent
from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.scene import Figure, Mark


@dataclass(frozen=True, eq=False)
class Hidden:
    """`scores` and `values` are `(outputs, n)`.

    Rows are laid out `along` their one feature. With two features and one output they are
    laid out along the score itself, so that the true model is still a line.
    """

    truth: Array
    scores: Array
    values: Array
    along: Array
    name: str
    line: Array  # each output's score is line[:, 0] + line[:, 1] × along

    @classmethod
    def of(cls, task: Task) -> "Hidden":
        """Raises InputError for data that was not simulated."""
        data, truth = task.data, true_weights(task)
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
        """Axes that hold the hidden values, the cut, and the scores give or take `spread`."""
        scores = np.add.outer(self.score(self.ends), [-spread, spread]).ravel()
        return look.flat(
            look.axis(self.name, self.ends),
            look.axis(height, span(np.r_[self.values[0], scores, 0], 0.06)),
        )

    def cut(self) -> Mark:
        """The line at 0 that turns y* into a label."""
        return Mark("line", self.ends, [0, 0], color="muted", width=2.5, label="cut at 0")


def true_weights(task: Task) -> Array:
    """The weights that made the data."""
    latent(task.problem.family)
    if task.data.true_weights is None:
        raise InputError(
            "This view needs the true model, and only simulated data has one. "
            "Choose Simulated on the Data page."
        )
    return task.data.true_weights


def true_model(task: Task) -> Array:
    """The same model as working weights, whose predictions are the labels' true means."""
    true_weights(task)
    assert task.true_model is not None
    return task.true_model


def errors(task: Task) -> Errors:
    """The noise that makes the data, which must not be zero for these views."""
    true_weights(task)
    settings = task.scenario.data
    if settings.noise < 0.01:
        raise InputError("The noise level is too low for any noise to show. Raise it under Data.")
    return Errors(task.scenario.errors, settings.noise, settings.outliers)


def scaled(task: Task, formula: str) -> str:
    """For `typeset`: a formula with the noise's scale c, and what c is, unless that is 1."""
    data = task.scenario.data
    if data.noise == 1 and not data.outliers:
        return f"${formula}$".replace("c ε", "ε").replace(" / c", "")
    wild = ", or ten times that for an outlier" if data.outliers else ""
    return f"${formula}$, where the noise level is $c = {data.noise:g}${wild}"


def mismatch(task: Task, consequence: str) -> list[str]:
    """A note when the data's noise is not what the model assumes."""
    scenario = task.scenario
    assumed = latent(scenario.family).noise
    if scenario.errors.key == assumed.key and not scenario.data.outliers:
        return []
    made = scenario.errors.title + " noise" + (" with outliers" if scenario.data.outliers else "")
    return [
        f"{made} makes this data, but the model assumes plain {assumed.title} noise: {consequence}"
    ]


def set_aside(task: Task) -> list[str]:
    """A note for a view that fits the plain model, when the settings ask for more."""
    if task.objective.has_penalty or task.problem.design.degree > 1 or task.held_out:
        return ["This view fits the plain model: no penalty, degree 1 and no rows held out."]
    return []
