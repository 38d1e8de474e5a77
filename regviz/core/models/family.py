"""What a model must say about itself. A family never sees X.

The scores `z` are `(..., outputs, n)`. The targets `y` are `(outputs, n)`: the number itself,
0 or 1, or one row of indicators for each class.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from regviz.core.arrays import Array
from regviz.core.checks import Refusal
from regviz.core.models.labels import Label, Labels, as_numbers, sorted_classes
from regviz.core.models.noise import Noise, RandomDraws


class Kind(Enum):
    """What a label is, which decides how the data is drawn."""

    NUMBER = "number"
    TWO_CLASSES = "two classes"
    MANY_CLASSES = "many classes"


class Script(NamedTuple):
    """A model's lines of the take-home script, in which `z` and `y` are `(n, outputs)`."""

    loss: str  # an expression
    slope: str  # lines that set `slope`, ∂loss/∂z
    curve: str = ""  # lines that go on to set `curve`, ∂²loss/∂z², as `(n, outputs, outputs)`
    imports: str = ""


class Family(ABC):
    """A way in which scores give labels, and the loss that it implies."""

    key: str
    title: str
    kind = Kind.NUMBER
    outputs = range(1, 2)  # how many rows its weights may have
    rate = 0.05  # the app's learning rate, unless a link names one
    script: Script

    mean_formula: str
    loss_formula: str
    loss_note = ""  # what a reader needs to know to use that formula
    label_formula = ""  # the probability of a label y at the score z, if no noise is added
    slope_formula = "prediction − label"  # ∂loss/∂z, which for most models is the error

    # What the views may show.
    adds_noise = False  # to its score, as a `Latent` family does
    discrete = False  # a label has a probability, and not a density
    variance_is_mean = False  # as for counts, so a fit can test that
    mean_range = (-math.inf, math.inf)  # of its predictions
    log_of = ""  # what the score is the logarithm of, "odds" or "prediction", if either
    valid_labels = "numbers"  # to finish the sentence "It must hold …"
    residual_advice = (
        "If the residuals follow a curve, or their spread changes, the model is missing something."
    )

    # What descent, the solvers and the charts may count on.
    max_curvature = math.inf  # no eigenvalue of ∂²loss/∂z² is larger
    smooth = True  # the loss has no kink
    quadratic = False
    bounded_slope = False  # so the loss alone cannot blow descent up
    straight = False  # the mean is the score itself

    @abstractmethod
    def sample(self, z: Array, draws: RandomDraws) -> tuple[Labels, Array | None]:
        """Random labels `(n,)`, and the hidden values behind them if there are any."""

    @abstractmethod
    def mean(self, z: Array) -> Array:
        """The expected targets: the model's prediction."""

    def score_for(self, mean: Array) -> Array:
        """The inverse of `mean`. With many classes, a class's score against all the rest."""
        return mean

    @abstractmethod
    def loss(self, z: Array, y: Array) -> Array:
        """Each row's −log likelihood, `(..., n)`, less the least that any score could make it."""

    @abstractmethod
    def gradient(self, z: Array, y: Array) -> Array:
        """∂loss/∂z, shaped like z."""

    @abstractmethod
    def curvature(self, z: Array, y: Array) -> Array:
        """∂²loss/∂z² of one model, `(outputs, outputs, n)`."""

    def mean_loss(self, z: Array, y: Array) -> Array:
        """`loss(z, y).mean(-1)`. A faster routine in its place may overwrite z."""
        return np.asarray(self.loss(z, y).mean(axis=-1))

    def log_likelihood(self, z: Array, y: Array, scale: float = 1.0) -> Array:
        """Each row's log density or log probability, constants included.

        `scale` is that of the noise on a number. Classes cannot reveal it, and ignore it.
        """
        return -self.loss(z, y)

    @property
    def noise_title(self) -> str:
        """The name of the distribution that it assumes."""
        return self.title

    def is_valid(self, y: Array) -> bool:
        """Whether these numbers are `valid_labels`."""
        return True

    def classes(self, labels: Labels, name: str) -> list[Label]:
        """The classes that occur in the column `name`, sorted. A number has none."""
        return []

    def targets(self, labels: Labels, classes: Sequence[Label], name: str) -> Array:
        """The labels as `y`. Raises InputError for labels that the model cannot have made."""
        if not self.is_valid(y := as_numbers(labels, name, self.title)):
            raise Refusal(
                f"For {self.title} regression, {name} must hold {self.valid_labels}. Choose "
                "another model or another target.",
                {"Use linear regression": {"model": "linear"}},
            )
        return y[None]

    def usual_weights(self, outputs: int, columns: int) -> Array:
        """The true weights of the app's simulated data, unless a link names others."""
        return np.array([[1.0, 2.0, -1.0][:columns]])


class Latent(Family):
    """Noise is added to the score, and that hidden value, y* = z + ε, decides the label."""

    noise: Noise
    adds_noise = True

    @property
    def noise_title(self) -> str:
        return self.noise.title

    @abstractmethod
    def label(self, hidden: Array) -> Labels:
        """The labels `(n,)` that the hidden values give."""

    def sample(self, z: Array, draws: RandomDraws) -> tuple[Labels, Array]:
        hidden = z + draws.errors(self.noise, z.shape)
        return self.label(hidden), hidden


def latent(family: Family) -> Latent:
    """The family, for a view that is offered only if it `adds_noise`."""
    assert isinstance(family, Latent)
    return family


class Regression(Latent):
    """The label is the hidden value itself."""

    mean_formula, straight = "z", True

    def log_likelihood(self, z: Array, y: Array, scale: float = 1.0) -> Array:
        return self.noise.log_density((y - z)[..., 0, :] / scale) - math.log(scale)

    @abstractmethod
    def scale(self, residuals: Array) -> float:
        """The maximum-likelihood estimate of the noise's scale."""

    @abstractmethod
    def variance(self, residuals: Array, spare_rows: int) -> float:
        """The factor v in cov(weights) = v (XᵀX)⁻¹, with `spare_rows` = n − d − 1."""


def interval_near_zero(residuals: Array, spare_rows: int) -> tuple[float, float]:
    """A small width h, and an estimate of P(|noise| ≤ h), from the residuals nearest to 0.

    A robust fit draws one residual for each weight close to 0, however wide the noise is, so those
    are left out. The width passes any other residuals that are 0, as in rounded data.
    """
    sizes = np.sort(np.abs(residuals))[-spare_rows:]
    zeros = int(np.sum(sizes <= 1e-9 * sizes.mean()))
    count = min(spare_rows, max(math.ceil(spare_rows ** (2 / 3)), zeros + 1))
    return float(sizes[count - 1]), count / (spare_rows + 1)


class Binary(Latent):
    """The label is one of two classes, and y is 1 for the second."""

    kind, rate, discrete, mean_range = Kind.TWO_CLASSES, 0.5, True, (0, 1)

    def score_for(self, mean: Array) -> Array:
        return -self.noise.quantile(1 - mean)

    def classes(self, labels: Labels, name: str) -> list[Label]:
        return sorted_classes(labels, name, self.title, only_two=True)

    def targets(self, labels: Labels, classes: Sequence[Label], name: str) -> Array:
        return np.array([labels == classes[1]], dtype=float)

    def usual_weights(self, outputs: int, columns: int) -> Array:
        return np.array([[0.5, 2.0, -1.0][:columns]])


class LogSumExp(Family):
    """A loss of the form log Σ exp(leads): exact at any score, and quick on a grid of weights."""

    log_of = "odds"

    @abstractmethod
    def leads(self, z: Array, y: Array) -> Array:
        """Each class's score less that of the row's own class, `(..., classes, n)`."""

    def loss(self, z: Array, y: Array) -> Array:
        return np.asarray(np.logaddexp.reduce(self.leads(z, y), axis=-2))
